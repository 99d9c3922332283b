// Tests coloured and transparent backgrounds, and the shadow catcher that goes with them.
#include "tabletop.h"

// The red sheet covers up to the middle of the pixel at -0.94, and shades the catcher up to 0.06. The catcher
// ends at 1. The sky gives it a quarter of what the sun does.
static render_frame set_table(scene *s, gnr_background background) {
    kit k = tabletop_begin(s);
    tabletop_sheet(&k, -3, -0.9375, 1, (dvec3){0.8, 0, 0});
    tabletop_sheet(&k, -3, 1, 0, paint_grey(0.4))->catches_shadows = true;
    kit_store(s->sky.zenith, paint_grey(0.3));
    kit_store(s->sky.horizon, paint_grey(0.3));
    kit_store(s->sky.ground, paint_grey(0.3));
    render_frame frame = tabletop_finish(&k);
    frame.background = background;
    kit_store(frame.background_color, (dvec3){0, 1, 0.5});
    return frame;
}

static shot draw_table(gnr_background background, gnr_shadows shadows, gnr_tonemap tonemap) {
    scene s;
    render_frame frame = set_table(&s, background);
    frame.shadows = shadows;
    frame.tonemap = tonemap;
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    scene_free(&s);
    return got;
}

TEST(under_the_sky_a_catcher_is_plain_ground) {
    shot got = draw_table(GNR_BACKGROUND_SKY, GNR_SHADOWS_RAYS, GNR_TONEMAP_NONE);
    assert_grey(got, -0.5, 0.1);
    assert_grey(got, 0.5, 0.5);
    assert_grey(got, 1.5, 0.25);
}

// Over a white page, alpha 131 leaves 124: the sRGB value of the fifth of the light that is left.
TEST(a_shadow_becomes_alpha) {
    shot got = draw_table(GNR_BACKGROUND_TRANSPARENT, GNR_SHADOWS_RAYS, GNR_TONEMAP_NONE);
    assert_bytes(got, -1.5, 255, 0, 0, 255);
    assert_bytes(got, -0.5, 0, 0, 0, 131);
    assert_linear(got, -0.5, 0, 0, 0, 0.8);
    assert_rgba(got.bytes[tabletop_pixel(0.5)], 0, 0, 0, 0, 0);
    assert_rgba(got.bytes[tabletop_pixel(1.5)], 0, 0, 0, 0, 0);
}

// A sheet that is out of view shades all of the catcher.
TEST(a_shadow_fades_out_before_the_edge) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -9, -3, 6, paint_grey(1));
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.4))->catches_shadows = true;
    render_frame frame = tabletop_finish(&k);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    const size_t side = TABLETOP_SIZE;
    for (uint32_t samples = 4; samples <= 64; samples *= 4) {
        shot got = tabletop_draw_once(&s, tabletop_setup(samples), &frame);
        for (size_t i = 0; i < side; i++) {
            const size_t border[] = {i, i * side, i * side + side - 1, (side - 1) * side + i};
            for (int edge = 0; edge < 4; edge++)
                assert_true(got.bytes[border[edge]][3] == 0 && got.linear[border[edge]][3] == 0);
        }
        // It rises along a smooth step that is a tenth of the picture wide.
        for (size_t i = 1; i < side / 2; i++) {
            double t = fmin((double)i / (0.1 * TABLETOP_SIZE), 1), wanted = t * t * (3 - 2 * t);
            assert_near(got.linear[side / 2 * side + i][3], wanted, 0.001);
            assert_near(got.linear[(side - 1 - i) * side + side / 2][3], wanted, 0.001);
        }
    }
    scene_free(&s);
}

TEST(an_edge_keeps_its_own_colour) {
    shot got = draw_table(GNR_BACKGROUND_TRANSPARENT, GNR_SHADOWS_OFF, GNR_TONEMAP_NONE);
    assert_bytes(got, -0.94, 255, 0, 0, 128);
    assert_linear(got, -0.94, 0.5, 0, 0, 0.5);
    assert_bytes(got, -0.5, 0, 0, 0, 0);
}

TEST(a_colour_is_shadowed_but_not_tone_mapped) {
    shot got = draw_table(GNR_BACKGROUND_COLOR, GNR_SHADOWS_RAYS, GNR_TONEMAP_NEUTRAL);
    assert_bytes(got, 1.5, 0, 255, 188, 255);
    assert_bytes(got, 0.5, 0, 255, 188, 255);
    assert_bytes(got, -0.5, 0, 124, 89, 255);
    assert_linear(got, -0.94, 0.5, 0.1, 0.05, 1);
}

TEST(glass_keeps_its_alpha_and_its_tint) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *blended = tabletop_sheet(&k, -3, 0, 1, (dvec3){0, 0, 1});
    blended->alpha = SCENE_ALPHA_BLEND;
    blended->base_color[3] = 0.4f;
    tabletop_sheet(&k, 0, 3, 1, (dvec3){1, 0.5, 0.5})->transmission = 1;
    render_frame frame = tabletop_finish(&k);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_bytes(got, -1, 0, 0, 255, 102);
    assert_linear(got, 1, 0.5, 0, 0, 0.5);
    frame.background = GNR_BACKGROUND_COLOR;
    kit_store(frame.background_color, (dvec3){0.5, 1, 0});
    got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_linear(got, -1, 0.3, 0.6, 0.4, 1);
    assert_linear(got, 1, 0.5, 0.5, 0, 1);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_the_sky_a_catcher_is_plain_ground),
        cmocka_unit_test(a_shadow_becomes_alpha),
        cmocka_unit_test(a_shadow_fades_out_before_the_edge),
        cmocka_unit_test(an_edge_keeps_its_own_colour),
        cmocka_unit_test(a_colour_is_shadowed_but_not_tone_mapped),
        cmocka_unit_test(glass_keeps_its_alpha_and_its_tint),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
