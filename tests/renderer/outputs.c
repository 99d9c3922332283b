// Tests what a renderer can show in place of the picture, its linear output, and changes between frames.
#include "tabletop.h"

// The upper sheet covers up to -1, and the sun's shadow of it up to 0. The floor ends at 1.5. Light 1 is a
// lamp that sees all of the floor beyond -1.
static render_frame set_table(scene *s) {
    kit k = tabletop_begin(s);
    tabletop_sheet(&k, -3, -1, 1, paint_grey(0.5));
    tabletop_sheet(&k, -3, 1.5, 0, paint_grey(0.5));
    kit_lamp_at(&k, (dvec3){0, 5, 0}, paint_grey(1), 0, INFINITY);
    return tabletop_finish(&k);
}

static shot show(gnr_output what, uint32_t light, gnr_visibility visibility) {
    scene s;
    render_frame frame = set_table(&s);
    gnr_renderer_desc setup = tabletop_setup(4);
    setup.visibility = visibility;
    show_only(&frame, what);
    frame.shown_light = light;
    shot got = tabletop_draw_once(&s, setup, &frame);
    scene_free(&s);
    return got;
}

TEST(one_lights_visibility) {
    shot sun = show(GNR_OUTPUT_LIGHT, 0, GNR_VISIBILITY_TRACED);
    assert_bytes(sun, -0.5, 0, 0, 0, 255);
    assert_bytes(sun, 0.5, 255, 255, 255, 255);
    assert_grey(sun, 1.75, 1);
    shot lamp = show(GNR_OUTPUT_LIGHT, 1, GNR_VISIBILITY_TRACED);
    assert_grey(lamp, -0.5, 1);
}

TEST(lights_a_pixel) {
    shot got = show(GNR_OUTPUT_LIGHTS, 0, GNR_VISIBILITY_TRACED);
    assert_grey(got, 0.5, 2);
    assert_bytes(got, 1.75, 0, 0, 0, 255);
    assert_true(got.bytes[tabletop_pixel(0.5)][2] > 50);
}

TEST(normals_and_depth) {
    gnr_visibility last =
        render_describe_device(test_device)->has_raster ? GNR_VISIBILITY_RASTER : GNR_VISIBILITY_TRACED;
    for (gnr_visibility visibility = GNR_VISIBILITY_TRACED; visibility <= last; visibility++) {
        shot normals = show(GNR_OUTPUT_NORMALS, 0, visibility), depth = show(GNR_OUTPUT_DEPTH, 0, visibility);
        assert_linear(normals, 0.5, 0, 1, 0, 1);
        assert_bytes(normals, 0.5, 128, 255, 128, 255);
        assert_grey(depth, -1.5, TABLETOP_EYE - 1);
        assert_grey(depth, 0.5, TABLETOP_EYE);
        assert_linear(depth, 1.75, 0, 0, 0, 0);
        assert_bytes(depth, -1.5, 255, 255, 255, 255);
        assert_bytes(depth, 0.5, 26, 26, 26, 255);
    }
}

// The sheet ends in the middle of the pixel at -0.94, and shades the catcher up to 0.06.
TEST(a_background_stands_behind_every_output) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, -0.9375, 1, paint_grey(0.5));
    tabletop_sheet(&k, -3, 1, 0, paint_grey(0.5))->catches_shadows = true;
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    for (uint32_t output = GNR_OUTPUT_LIGHT; output <= GNR_OUTPUT_DEPTH; output <<= 1) {
        show_only(&frame, output);
        if (output == GNR_OUTPUT_COST && is_cpu_chosen())
            continue;
        shot got = tabletop_draw(r, &frame);
        assert_int_equal(got.bytes[tabletop_pixel(-1.5)][3], 255);
        for (int beyond = 0; beyond < 2; beyond++) {
            assert_bytes(got, 0.5 + beyond, 0, 0, 0, 0);
            assert_linear(got, 0.5 + beyond, 0, 0, 0, 0);
        }
        if (output == GNR_OUTPUT_NORMALS)
            assert_bytes(got, -0.94, 128, 255, 128, 128);
        assert_bytes(got, -0.5, 0, 0, 0, output == GNR_OUTPUT_LIGHT ? 255 : 0);
    }
    frame.background = GNR_BACKGROUND_COLOR;
    kit_store(frame.background_color, (dvec3){0, 1, 0.5});
    show_only(&frame, GNR_OUTPUT_LIGHT);
    shot light = tabletop_draw(r, &frame);
    assert_bytes(light, 0.5, 0, 255, 188, 255);
    assert_linear(light, 1.5, 0, 1, 0.5, 1);
    assert_grey(light, -0.5, 0);
    show_only(&frame, GNR_OUTPUT_DEPTH);
    shot depth = tabletop_draw(r, &frame);
    assert_bytes(depth, 1.5, 0, 255, 188, 255);
    assert_linear(depth, 1.5, 0, 0, 0, 0);
    render_destroy(r);
    scene_free(&s);
}

TEST(cost_is_counted_and_leaves_the_picture_alone) {
    scene s;
    render_frame frame = set_table(&s), costly = frame;
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    shot before = tabletop_draw(r, &frame);
    show_only(&costly, GNR_OUTPUT_COST);
    shot traced = tabletop_draw(r, &costly);
    assert_true(traced.linear[tabletop_pixel(-0.5)][0] >= 1);
    costly.shadows = GNR_SHADOWS_OFF;
    shot untraced = tabletop_draw(r, &costly);
    assert_grey(untraced, -0.5, 0);
    shot after = tabletop_draw(r, &frame);
    assert_memory_equal(after.bytes, before.bytes, sizeof after.bytes);
    render_destroy(r);
    scene_free(&s);
}

TEST(linear_values_pass_white_and_follow_the_look) {
    scene s;
    render_frame frame = set_table(&s);
    s.materials[0].emissive[0] = 1;
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    frame.exposure_ev100 = -3;
    frame.tonemap = GNR_TONEMAP_NEUTRAL;
    s.emissive_luminance = 0;
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, -1.5, 4);
    s.emissive_luminance = 1.2;
    got = tabletop_draw(r, &frame);
    assert_linear(got, -1.5, 12, 4, 4, 1);
    kit_store(s.sky.ground, paint_grey(0.3));
    got = tabletop_draw(r, &frame);
    assert_grey(got, 1.75, 2);
    render_destroy(r);
    scene_free(&s);
}

TEST(wrong_frames_are_refused_and_harm_nothing) {
    scene s;
    render_frame frame = set_table(&s), wrong = frame;
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    wrong.camera.far = wrong.camera.near / 2;
    assert_draw_fails(r, &wrong, "far plane");

    // No view is this large. tests/api checks the ranges of render.h's fields.
    failure why;
    assert_false(render_resize(r, 1 << 20, 1 << 20, &why));
    assert_draw_fails(r, &frame, "resize failed");
    assert_true(render_resize(r, TABLETOP_SIZE, TABLETOP_SIZE, &why));
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, 0.5, 0.5);

    frame.planes = planes_of(GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8);
    submit_frame(r, &frame);
    assert_false(read_floats(r, got.linear[0], &why));
    assert_non_null(strstr(why.message, "does not keep"));
    render_destroy(r);
    scene_free(&s);
}

TEST(a_scene_with_nothing_in_it_shows_nothing) {
    scene s;
    kit k = tabletop_begin(&s);
    render_frame frame = tabletop_finish(&k);
    show_only(&frame, GNR_OUTPUT_DEPTH);
    if (render_describe_device(test_device)->has_raster)
        frame.shadows = GNR_SHADOWS_CASCADES;
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(4), paths); i < count; i++) {
        shot got = tabletop_draw_once(&s, paths[i], &frame);
        assert_linear(got, 0, 0, 0, 0, 0);
    }
    scene_free(&s);
}

TEST(a_resized_renderer_draws_what_a_new_one_does) {
    const uint32_t sizes[][2] = {{150, 70}, {33, 21}, {40, 130}};
    scene s = reference_named("pbr-sweep");
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_visibilities(plain_setup(64, 36, 4), paths);
    for (gnr_renderer_desc *setup = paths; setup < paths + count; setup++) {
        renderer *r = start_renderer(&s, setup);
        render_frame frame = plain_frame(&s, 0);
        frame.forgets_culling = true;
        for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
            failure why;
            submit_frame(r, &frame);
            assert_true(render_resize(r, setup->width = sizes[i][0], setup->height = sizes[i][1], &why));
            scene_image resized = draw_frame(r, &frame), fresh = draw_once(&s, setup);
            assert_true(pictures_agree(path_name("resized", setup), &resized, &fresh, 0, 0));
            free(resized.pixels);
            free(fresh.pixels);
        }
        render_destroy(r);
    }
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_lights_visibility),
        cmocka_unit_test(lights_a_pixel),
        cmocka_unit_test(normals_and_depth),
        cmocka_unit_test(a_background_stands_behind_every_output),
        cmocka_unit_test(linear_values_pass_white_and_follow_the_look),
        cmocka_unit_test(wrong_frames_are_refused_and_harm_nothing),
        cmocka_unit_test(a_scene_with_nothing_in_it_shows_nothing),
        cmocka_unit_test(a_resized_renderer_draws_what_a_new_one_does),
    };
    const struct CMUnitTest cost_tests[] = {cmocka_unit_test(cost_is_counted_and_leaves_the_picture_alone)};
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device) +
           run_unless_cpu(cost_tests, open_test_device, close_test_device);
}
