// Neither an optimisation nor an earlier frame may change a picture.
#include "draw.h"
#include "support/scenes.h"
#include "support/unit.h"

#define WIDTH 160
#define HEIGHT 90
#define EDGE_PIXELS 8 // The order of draws may change this many pixels.

static gnr_renderer_desc raster_setup(void) {
    if (!render_describe_device(test_device)->has_raster)
        skip();
    gnr_renderer_desc setup = plain_setup(WIDTH, HEIGHT, 4);
    setup.visibility = GNR_VISIBILITY_RASTER;
    return setup;
}

// Frees both.
static void assert_same(const char *name, scene_image got, scene_image expected, size_t allowed) {
    bool agree = pictures_agree(name, &got, &expected, 0, allowed);
    free(got.pixels);
    free(expected.pixels);
    assert_true(agree);
}

static void assert_lists_do_not_show(const char *name, scene s, uint32_t samples) {
    gnr_renderer_desc listed = plain_setup(WIDTH, HEIGHT, samples), unlisted = listed;
    unlisted.light_lists = false;
    assert_same(name, draw_once(&s, &listed), draw_once(&s, &unlisted), 0);
    scene_free(&s);
}

TEST(light_lists_do_not_show) {
    assert_lists_do_not_show("lists-town", reference_named("town"), 4);
    assert_lists_do_not_show("lists-orrery", reference_named("orrery"), 1);
}

// The camera takes small steps, cuts to the far side of its path, and cuts back.
TEST(culling_does_not_show) {
    static const double times[] = {0, 0.1, 0.2, 0.5, 21, 21.1, 22, 26, 31, 36, 4, 9, 15};
    gnr_renderer_desc setup = raster_setup();
    scene s = reference_named("town");
    renderer *culled = start_renderer(&s, &setup);
    setup.culling = false;
    renderer *whole = start_renderer(&s, &setup);
    for (uint32_t i = 0; i < COUNT_OF(times); i++) {
        scene_pose(&s, SCENE_NONE, times[i]);
        assert_same("culling", draw_pose(culled, &s), draw_pose(whole, &s), EDGE_PIXELS);
    }
    gnr_stats stats;
    failure why;
    assert_true(render_finish(culled, &stats, &why));
    assert_in_range(stats.instances_culled, s.instance_count / 2, s.instance_count - 1);
    render_destroy(culled);
    render_destroy(whole);
    scene_free(&s);
}

static void assert_playing_equals_jumping(const char *name, const gnr_renderer_desc *setup, size_t allowed) {
    scene s = reference_named(name);
    renderer *player = start_renderer(&s, setup);
    for (int i = 0; i < 5; i++) {
        scene_pose(&s, SCENE_NONE, 3.0 * i);
        render_frame frame = plain_frame(&s, 0);
        submit_frame(player, &frame);
    }
    scene_pose(&s, SCENE_NONE, 12.5);
    assert_same(path_name(name, setup), draw_pose(player, &s), draw_once(&s, setup), allowed);
    render_destroy(player);
    scene_free(&s);
}

TEST(playing_equals_jumping_on_every_path) {
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(WIDTH, HEIGHT, 1), paths);
    for (const gnr_renderer_desc *path = paths; path < paths + count; path++) {
        size_t allowed = path->visibility == GNR_VISIBILITY_RASTER ? EDGE_PIXELS : 0;
        assert_playing_equals_jumping("orrery", path, allowed);
        if (path->tracer == paths->tracer)
            assert_playing_equals_jumping("town", path, allowed);
    }
}

// A rasteriser snaps vertices to 1/256 of a pixel, which moves a few samples across an edge.
TEST(raster_agrees_with_traced) {
    static const char *const names[] = {"shadows", "uv-grid", "far-coplanar", "normal-tangent"};
    gnr_renderer_desc raster = raster_setup(), traced = plain_setup(WIDTH, HEIGHT, 4);
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        scene s = reference_named(names[i]);
        scene_image got = draw_once(&s, &raster), expected = draw_once(&s, &traced);
        assert_true(pictures_agree(path_name(names[i], &raster), &got, &expected, 2, WIDTH * HEIGHT / 200));
        free(got.pixels);
        free(expected.pixels);
        scene_free(&s);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_lists_do_not_show),
        cmocka_unit_test(playing_equals_jumping_on_every_path),
    };
    const struct CMUnitTest raster_tests[] = {
        cmocka_unit_test(culling_does_not_show),
        cmocka_unit_test(raster_agrees_with_traced),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device) +
           run_unless_cpu(raster_tests, open_test_device, close_test_device);
}
