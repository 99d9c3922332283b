// Rays against Embree, and soft shadows against many rays, on the models in the folder that GNOMON_MODELS
// names.
#include "quality.h"
#include "stage/stage.h"
#include "support/scenes.h"
#include "verify.h"

#include <glob.h>
#include <stdio.h>

#define WIDTH 96
#define HEIGHT 54

// The library sees meshes as they are stored, and a file's own lights may be thousands.
static void keep_geometry_alone(scene *s) {
    for (uint32_t i = 0; i < s->instance_count; i++)
        s->instances[i].skin = SCENE_NONE;
    for (uint32_t i = 0; i < s->node_count; i++)
        s->nodes[i].weight_count = 0;
    while (s->light_count)
        free(s->lights[--s->light_count].name);
    while (s->camera_count)
        free(s->cameras[--s->camera_count].name);
}

// On a ground, under a sun, with one lamp near its middle and one beside it.
static void stage(scene *s) {
    failure why;
    dbox bounds;
    stage_view view;
    stage_options options = stage_default_options();
    options.ground = options.framed_ground = STAGE_GROUND_ON;
    assert_true(stage_bounds(s, SCENE_NONE, &bounds, &why) && scene_stage(s, &options, &view, &why));
    double reach = dvec3_length(dvec3_sub(bounds.hi, bounds.lo));
    dvec3 inside = dvec3_add(dbox_centre(bounds), dvec3_scale((dvec3){0.05, 0.04, 0.07}, reach));
    dvec3 beside = dvec3_add(bounds.hi, dvec3_scale((dvec3){0.2, 0.1, 0.3}, reach));
    assert_true(lights_add_lamp(s, inside, 1, reach) && lights_add_lamp(s, beside, 1, INFINITY));
    scene_place(s);
}

static const char *among_models(const char *name) {
    static char path[1024];
    const char *folder = getenv("GNOMON_MODELS");
    if (!folder)
        skip();
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

TEST(real_models_match_embree) {
    const char *pattern = among_models("*/*.gl[bt]*");
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    tally sum = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        print_message("%s\n", found.gl_pathv[i]);
        scene s = load_model(found.gl_pathv[i]);
        keep_geometry_alone(&s);
        stage(&s);
        sight v = sight_of(&s, WIDTH, HEIGHT, i % 4 ? 1 : 4);
        verify_scene(&s, NULL, &v, &sum);
        scene_free(&s);
    }
    globfree(&found);
    assert_mostly_judged(&sum, 0.9);
}

TEST(soft_shadows_in_a_street_are_near_1024_rays) {
    scene s = load_model(among_models("BistroStreet/BistroStreet.glb"));
    failure why;
    stage_view view;
    stage_options options = stage_default_options();
    assert_true(scene_stage(&s, &options, &view, &why));
    assert_near_reference(s, 216, 108);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_models_match_embree),
        cmocka_unit_test(soft_shadows_in_a_street_are_near_1024_rays),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
