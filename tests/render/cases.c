// Checks the scenes in cases/ with every tracer and kind of visibility that the device offers.
#include "answer.h"
#include "base/random.h"
#include "support/scenes.h"
#include "support/unit.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

#define FOLDER "tests/render/cases/"

static dquat random_turn(rng *random, double angle) {
    dvec3 axis = {rng_between(random, -1, 1), rng_between(random, -1, 1), rng_between(random, -1, 1)};
    return dquat_from_axis_angle(dvec3_normalize(axis), angle);
}

// Each case's near plane is about a hundredth of the way to its subject, whatever its unit.
static double case_size(const scene *s) {
    return 100 * s->cameras[0].near;
}

static void turn_and_move(scene *s, rng *random) {
    dvec3 step = dvec3_scale((dvec3){5.3, -1.7, 3.9}, case_size(s));
    affine motion = affine_from_trs(step, random_turn(random, rng_between(random, 0.5, 3)), (dvec3){1, 1, 1});
    move_scene(s, &motion);
}

static void nudge_lights(scene *s, rng *random) {
    for (uint32_t i = 0; i < s->light_count; i++) {
        affine nudge = affine_from_trs(dvec3_scale((dvec3){0.004, 0.003, -0.005}, case_size(s)),
                                       random_turn(random, radians(0.7)), (dvec3){1, 1, 1});
        affine *place = &s->nodes[s->lights[i].node].parent_from_node;
        *place = affine_multiply(place, &nudge);
    }
    scene_place(s);
}

static bool holds(const char *name, const char *variant, const scene *s, const gnr_renderer_desc *setup,
                  const scene_image *answer) {
    char label[128];
    snprintf(label, sizeof label, "%s%s", name, variant);
    renderer *r = start_renderer(s, setup);
    bool is_right = meets_answer(label, r, s, answer);
    render_destroy(r);
    return is_right;
}

static bool holds_on_every_path(const char *name, const scene *s, uint32_t samples,
                                const scene_image *answer) {
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(answer->width, answer->height, samples), paths);
    bool is_right = true;
    for (uint32_t i = 0; i < count; i++)
        is_right &= holds(name, "", s, &paths[i], answer);
    return is_right;
}

// This runs every tracer, each with one kind of visibility.
static bool holds_on_some_paths(const char *name, const char *variant, const scene *s, uint32_t samples,
                                const scene_image *answer, rng *random) {
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(answer->width, answer->height, samples), paths);
    uint32_t kinds = render_describe_device(test_device)->has_raster ? 2 : 1;
    bool is_right = true;
    for (uint32_t i = 0; i < count; i += kinds)
        is_right &= holds(name, variant, s, &paths[i + rng_below(random, kinds)], answer);
    return is_right;
}

static bool holds_relit(const char *name, scene *s, rng *random) {
    nudge_lights(s, random);
    uint32_t scale = s->light_count > 10 ? 5 : 10;
    scene_image answer = trace_answer(s, 16 * scale, 9 * scale);
    bool is_right = holds_on_some_paths(name, "-relit", s, 1, &answer, random);
    free(answer.pixels);
    return is_right;
}

// A room that a point light cannot enter is closed to a light with a radius too. The lamps are 5 cm from a
// wall, so the larger ones poke through it, and the last swallow the room.
static bool holds_softened(const char *name, scene *s, const scene_image *answer, rng *random) {
    static const struct { float sun_degrees, lamp; } sizes[] = {{5, 0.04f}, {30, 0.3f}, {89, 100}};
    if (!strstr(name, "sealed-room"))
        return true;
    bool is_right = true;
    for (uint32_t size = 0; size < COUNT_OF(sizes); size++) {
        for (uint32_t i = 0; i < s->light_count; i++)
            s->lights[i].size = s->lights[i].kind == SCENE_LIGHT_SUN ? (float)radians(sizes[size].sun_degrees)
                                                                     : sizes[size].lamp;
        is_right &= holds_on_some_paths(name, "-soft", s, size == 0 ? 4 : 1, answer, random);
    }
    for (uint32_t i = 0; i < s->light_count; i++)
        s->lights[i].size = 0;
    return is_right;
}

static void case_has_no_wrong_pixel(void **state) {
    const char *name = *state;
    char path[256];
    snprintf(path, sizeof path, FOLDER "%s.glb", name);
    scene s = load_model(path);
    snprintf(path, sizeof path, FOLDER "%s.png", name);
    scene_image answer = picture_read(path);
    rng random = {strlen(name) * 256 + (uint8_t)name[0]};

    bool is_right = holds_on_every_path(name, &s, 1, &answer);
    is_right &= holds_on_every_path(name, &s, 4, &answer);
    turn_and_move(&s, &random);
    is_right &= holds_on_some_paths(name, "-moved", &s, 4, &answer, &random);
    is_right &= holds_softened(name, &s, &answer, &random);
    is_right &= holds_relit(name, &s, &random);
    free(answer.pixels);
    scene_free(&s);
    assert_true(is_right);
}

int main(int argc, char **argv) {
    glob_t found;
    if (glob(FOLDER "*.glb", 0, NULL, &found) != 0) {
        print_error("run this from the root of the repository\n");
        return 1;
    }
    struct CMUnitTest *tests = zeroed(found.gl_pathc, sizeof *tests);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *name = found.gl_pathv[i] + strlen(FOLDER);
        name[strlen(name) - strlen(".glb")] = '\0';
        tests[i] = (struct CMUnitTest){name, case_has_no_wrong_pixel, .initial_state = name};
    }
    choose_tests(argc, argv);
    int failed = _cmocka_run_group_tests("cases", tests, found.gl_pathc, open_test_device, close_test_device);
    free(tests);
    globfree(&found);
    return failed;
}
