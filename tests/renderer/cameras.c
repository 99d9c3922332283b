// Tests a camera's aspect ratio, calibrated lens and far plane, in both projections and under both kinds of
// visibility.
#include "tabletop.h"

#define AREA (TABLETOP_SIZE * TABLETOP_SIZE)
#define MIDDLE (AREA / 2 + TABLETOP_SIZE / 2)

typedef void camera_check(renderer *r, render_frame frame);

// In perspective too, the view runs from -2 to 2 at a height of 0.
static void check_each_view(scene *s, render_frame frame, camera_check *check) {
    gnr_renderer_desc paths[MAX_PATHS];
    frame.camera.vertical_fov = 2 * atan(2 / TABLETOP_EYE);
    for (uint32_t i = 0, count = offered_visibilities(tabletop_setup(1), paths); i < count; i++) {
        renderer *r = start_renderer(s, &paths[i]);
        for (int lens = 0; lens < 2; lens++) {
            frame.camera.orthographic = lens;
            check(r, frame);
        }
        render_destroy(r);
    }
    scene_free(s);
}

static void check_width(renderer *r, render_frame frame) {
    frame.camera.aspect = 2;
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, 1.4, 0);
    assert_grey(got, 1.6, 0.5);
    assert_grey(got, 1.9, 0);
    frame.camera.aspect = 0.5;
    got = tabletop_draw(r, &frame);
    assert_grey(got, 1.6, 0);
    assert_grey(got, 0.9, 0.25);
    assert_grey(got, 1.1, 0);
}

TEST(a_wide_view_is_not_cropped) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -1, 1, 0, paint_grey(0.25));
    tabletop_sheet(&k, 3, 3.5, 0, paint_grey(0.5));
    check_each_view(&s, tabletop_finish(&k), check_width);
}

// Returns a window that runs between these places at a height of 0.
static view_window window_over(const render_frame *frame, double x0, double x1, double z0, double z1) {
    double scale = frame->camera.orthographic ? 2 : 2 * TABLETOP_EYE;
    return (view_window){{(x0 + x1) / scale, (z0 + z1) / scale}, {(x1 - x0) / scale, (z1 - z0) / scale}};
}

// The axis lies outside the picture, and a pixel is twice as high as wide. Every edge lies between pixels:
// the shadow's at an x of 3.5 and 4.5, and the floor's at an x of 5.5 and a z of 3.
static void check_window(renderer *r, render_frame frame) {
    frame.camera.window = window_over(&frame, 2, 6, -1, 7);
    bool has_cascades = render_get_setup(r)->visibility == GNR_VISIBILITY_RASTER;
    for (int is_mapped = 0; is_mapped <= has_cascades; is_mapped++) {
        frame.shadows = is_mapped ? GNR_SHADOWS_CASCADES : GNR_SHADOWS_RAYS;
        shot got = tabletop_draw(r, &frame);
        for (size_t i = 0; i < AREA; i++) {
            size_t row = i / TABLETOP_SIZE, column = i % TABLETOP_SIZE;
            double x = 2 + ((double)column + 0.5) / 8, z = -1 + ((double)row + 0.5) / 4;
            assert_near(got.linear[i][0], x < 5.5 && z < 3 && fabs(x - 4) > 0.5 ? 0.5 : 0, 0.004);
        }
    }
}

static render_frame build_shaded_floor(scene *s) {
    kit k = tabletop_begin(s);
    tabletop_sheet(&k, 0, 5.5, 0, paint_grey(0.5));
    tabletop_sheet(&k, -0.5, 0.5, 4, paint_grey(1));
    return tabletop_finish(&k);
}

TEST(a_calibrated_lens_shows_its_window) {
    scene s;
    render_frame frame = build_shaded_floor(&s);
    check_each_view(&s, frame, check_window);
}

TEST(each_crop_of_a_supersampled_picture_shows_its_part_of_the_window) {
    scene s;
    render_frame frame = build_shaded_floor(&s);
    gnr_renderer_desc setup = tabletop_setup(16);
    renderer *r = start_renderer(&s, &setup);
    frame.camera.orthographic = false;
    check_window(r, frame);
    render_destroy(r);
    scene_free(&s);
}

static void check_layers(renderer *r, render_frame frame) {
    static const double fars[] = {8.9, 9.1, 9.6, 9.999, 10.001, 1e30, 1e300, 0};
    static const double greys[] = {0, 0.5, 0.75, 0.75, 1, 1, 1, 1};
    for (uint32_t i = 0; i < COUNT_OF(fars); i++) {
        frame.camera.far = fars[i];
        shot got = tabletop_draw(r, &frame);
        assert_grey(got, 0, greys[i]);
        assert_grey(got, 1.9, greys[i]);
    }
}

TEST(glass_and_solids_end_at_the_far_plane) {
    scene s;
    kit k = tabletop_begin(&s);
    for (int i = 0; i < 3; i++) {
        scene_material *m = tabletop_sheet(&k, -3, 3, 0.5 * i, paint_grey(1));
        m->unlit = true;
        m->alpha = i > 0 ? SCENE_ALPHA_BLEND : SCENE_ALPHA_OPAQUE;
        m->base_color[3] = 0.5f;
    }
    check_each_view(&s, tabletop_finish(&k), check_layers);
}

// The camera is 10.2 from the middle of the floor, and at least 12.5 from what shades it.
static void check_shadow(renderer *r, render_frame frame) {
    show_only(&frame, GNR_OUTPUT_DEPTH);
    shot endless = tabletop_draw(r, &frame);
    frame.camera.far = 1e38;
    shot got = tabletop_draw(r, &frame);
    assert_memory_equal(&got, &endless, sizeof got);
    frame.camera.far = 11.5;
    got = tabletop_draw(r, &frame);
    size_t hidden = 0;
    for (size_t i = 0; i < AREA; i++) {
        bool is_past = endless.linear[i][0] > frame.camera.far;
        hidden += is_past;
        assert_near(got.linear[i][0], is_past ? 0 : endless.linear[i][0], 1e-4);
    }
    assert_in_range(hidden, 20, AREA - 20);
    assert_true(got.bytes[MIDDLE][0] < endless.bytes[MIDDLE][0]);

    show_only(&frame, GNR_OUTPUT_LIGHT);
    bool has_cascades = render_get_setup(r)->visibility == GNR_VISIBILITY_RASTER;
    for (int is_mapped = 0; is_mapped <= has_cascades; is_mapped++) {
        frame.shadows = is_mapped ? GNR_SHADOWS_CASCADES : GNR_SHADOWS_RAYS;
        assert_near(tabletop_draw(r, &frame).linear[MIDDLE][0], 0, 0);
    }
}

TEST(what_is_past_the_far_plane_still_casts_its_shadow) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -9, 3, 0, paint_grey(0.5));
    tabletop_sheet(&k, -5, -3, 4, paint_grey(0.5));
    render_frame frame = tabletop_finish(&k);
    frame.world_from_camera = affine_look_at((dvec3){10, 2, 0}, (dvec3){0, 0, 0});
    check_each_view(&s, frame, check_shadow);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_view_is_not_cropped),
        cmocka_unit_test(a_calibrated_lens_shows_its_window),
        cmocka_unit_test(each_crop_of_a_supersampled_picture_shows_its_part_of_the_window),
        cmocka_unit_test(glass_and_solids_end_at_the_far_plane),
        cmocka_unit_test(what_is_past_the_far_plane_still_casts_its_shadow),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
