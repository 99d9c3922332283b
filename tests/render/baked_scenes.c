// A scene with map coordinates in its vertices draws as the same scene without them.
#include "draw.h"
#include "support/baking.h"

#define WIDTH 128
#define HEIGHT 72

// Rounding may move an edge past a sample here and there.
#define ALLOWED_PIXELS 4

static bool draw_alike(const char *name, const scene *baked, const scene *plain,
                       const gnr_renderer_desc *setup, gnr_shadows shadows) {
    const scene *scenes[] = {baked, plain};
    scene_image pictures[2];
    for (int i = 0; i < 2; i++) {
        renderer *r = start_renderer(scenes[i], setup);
        render_frame frame = plain_frame(scenes[i], 0);
        frame.shadows = shadows;
        pictures[i] = draw_frame(r, &frame);
        render_destroy(r);
    }
    size_t contrasts = 0;
    for (size_t i = 1; i < picture_area(&pictures[1]); i++)
        contrasts += abs(pictures[1].pixels[4 * i] - pictures[1].pixels[4 * i - 4]) > 24;
    assert_in_range(contrasts, HEIGHT, SIZE_MAX);
    bool are_alike = pictures_agree(path_name(name, setup), &pictures[0], &pictures[1], 2, ALLOWED_PIXELS);
    free(pictures[0].pixels);
    free(pictures[1].pixels);
    return are_alike;
}

static scene load_site(const char *path, const affine *map) {
    scene s = load_model(path);
    kit k = {.scene = &s};
    kit_sun(&k, (dvec3){0.7, -0.6, 0.3}, paint_grey(1), 100000);
    finish_with_camera(&k, (dvec3){452715, 145, -5399895}, (dvec3){452695, 122, -5399933});
    kit_daylight(&k, 15);
    move_scene(&s, map);
    return s;
}

// The scene is tried as it is, turned from Z up to Y up, and turned, halved and moved back to zero.
TEST(a_surveyed_site_draws_as_its_reference) {
    affine maps[] = {
        affine_identity(),
        affine_from_trs((dvec3){0, 0, 0}, (dquat){-0.70710677f, 0, 0, 0.70710677f}, (dvec3){1, 1, 1}),
        affine_from_trs((dvec3){0, 0, 0}, (dquat){1, 2, 3, 4}, (dvec3){0.5, 0.5, 0.5})};
    maps[2] =
        affine_multiply(&maps[2], &(affine){{{1, 0, 0, -452600.5}, {0, 1, 0, 0}, {0, 0, 1, 5399900.25}}});
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(WIDTH, HEIGHT, 1), paths);
    for (uint32_t m = 0; m < COUNT_OF(maps); m++) {
        scene baked = load_site("tests/faults/files/baked-map-coordinates.glb", &maps[m]);
        scene plain = load_site("tests/faults/files/baked-map-coordinates.ref.glb", &maps[m]);
        for (uint32_t i = 0; i < count; i++)
            assert_true(draw_alike("site", &baked, &plain, &paths[i], GNR_SHADOWS_RAYS));
        if (render_describe_device(test_device)->has_raster)
            assert_true(draw_alike("site-cascades", &baked, &plain, &paths[0], GNR_SHADOWS_CASCADES));
        scene_free(&baked);
        scene_free(&plain);
    }
}

TEST(normal_maps_and_filtered_textures_look_the_same) {
    static const char *const names[] = {"normal-tangent", "minification"};
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_visibilities(plain_setup(WIDTH, HEIGHT, 1), paths);
    for (uint32_t n = 0; n < COUNT_OF(names); n++) {
        scene baked = reference_named(names[n]), plain = reference_named(names[n]);
        bake_coordinates(&baked, MAP_SITE, 1);
        round_as_baked(&plain);
        for (uint32_t i = 0; i < count; i++)
            assert_true(draw_alike(names[n], &baked, &plain, &paths[i], GNR_SHADOWS_RAYS));
        scene_free(&baked);
        scene_free(&plain);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surveyed_site_draws_as_its_reference),
        cmocka_unit_test(normal_maps_and_filtered_textures_look_the_same),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
