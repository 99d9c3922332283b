// Tests the order, lighting and shadows of blended and transmissive surfaces.
#include "awning.h"
#include "tinted_glass.h"

static scene_material *add_pane(kit *k, double x0, double x1, double height, dvec3 color, float alpha) {
    scene_material *pane = tabletop_sheet(k, x0, x1, height, color);
    pane->alpha = SCENE_ALPHA_BLEND;
    pane->base_color[3] = alpha;
    return pane;
}

TEST(layers_blend_by_depth_on_every_path) {
    scene s;
    kit k = tabletop_begin(&s);
    add_pane(&k, -1, 3, 2, (dvec3){0, 1, 0}, 0.5f)->unlit = true;
    add_pane(&k, 0, 3, 3, (dvec3){1, 0, 0}, 0.5f)->unlit = true;
    add_pane(&k, -1, 3, 1, (dvec3){0, 0, 1}, 0.5f)->unlit = true;
    tabletop_sheet(&k, 1, 3, 2.5, paint_grey(0.2))->unlit = true;
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8))->unlit = true;
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(4), paths); i < count; i++) {
        shot got = tabletop_draw_once(&s, paths[i], &frame);
        assert_grey(got, -1.5, 0.8);
        assert_linear(got, -0.5, 0.2, 0.7, 0.45, 1);
        assert_linear(got, 0.5, 0.6, 0.35, 0.225, 1);
        assert_linear(got, 1.5, 0.6, 0.1, 0.1, 1);
    }
    scene_free(&s);
}

static render_frame stack_panes(scene *s, int count, float alpha) {
    kit k = tabletop_begin(s);
    add_pane(&k, -3, 3, 1, paint_grey(0), alpha)->unlit = true;
    for (int i = 1; i < count; i++) {
        k.shape.mesh_from_shape = shape_at(0, 1 + 0.01 * i, 0);
        shape_polygon(&k.shape, (dvec3[]){{-9, 0, 5}, {9, 0, 5}, {0, 0, -9}}, 3);
    }
    kit_place(&k, kit_mesh(&k, 0), s->material_count - 1, affine_identity());
    tabletop_sheet(&k, -3, 3, 0, paint_grey(1))->unlit = true;
    s->lights[0].casts_shadow = false;
    return tabletop_finish(&k);
}

TEST(no_layer_of_a_deep_stack_is_dropped) {
    scene s;
    render_frame frame = stack_panes(&s, 300, 0.004f);
    shot got = tabletop_draw_once(&s, plain_setup(2, 2, 1), &frame);
    assert_near(got.linear[0][0], pow(0.996, 300), 0.002);
    scene_free(&s);
}

// Only the deepest pane is red, so it shows only if the layers past the 255th are blended in their order.
TEST(the_last_of_a_deep_stack_shows_through_the_rest) {
    scene s;
    kit k = tabletop_begin(&s);
    for (int i = 0; i < 270; i++)
        add_pane(&k, -3, 3, 2 + 0.01 * i, (dvec3){0, i < 14, i >= 14}, 1 / 256.0f)->unlit = true;
    add_pane(&k, -3, 3, 1, (dvec3){1, 0, 0}, 0.5f)->unlit = true;
    s.lights[0].casts_shadow = false;
    render_frame frame = tabletop_finish(&k);
    double blue = pow(255 / 256.0, 256), green = pow(255 / 256.0, 270);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_visibilities(plain_setup(2, 2, 4), paths); i < count; i++) {
        shot got = tabletop_draw_once(&s, paths[i], &frame);
        assert_rgba(got.linear[3], green / 2, blue - green, 1 - blue, 1, 0.004);
    }
    scene_free(&s);
}

TEST(layers_that_cannot_show_do_not_count) {
    scene s;
    render_frame frame = stack_panes(&s, 300, 0.9f);
    shot got = tabletop_draw_once(&s, plain_setup(2, 2, 1), &frame);
    assert_rgba(got.linear[0], 0, 0, 0, 1, 0.001);
    scene_free(&s);
}

// The roof, out of sight, shades the pane up to -1 and the floor up to 0; the pane, the floor up to 1.5.
TEST(a_pane_is_lit_and_shadowed_and_passes_its_share) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -9, -3, 3, paint_grey(1));
    add_pane(&k, -3, 0.5, 1, (dvec3){1, 0, 0}, 0.25f);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8));
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(4), paths); i < count; i++) {
        shot got = tabletop_draw_once(&s, paths[i], &frame);
        assert_grey(got, -1.5, 0);
        assert_linear(got, -0.5, 0.25, 0, 0, 1);
        assert_linear(got, 0.25, 0.7, 0.45, 0.45, 1);
        assert_grey(got, 1, 0.6);
        assert_grey(got, 1.75, 0.8);
    }
    scene_free(&s);
}

TEST(transmission_tints_what_is_behind) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 0, 2, (dvec3){1, 0.5, 0})->transmission = 1;
    tabletop_sheet(&k, 0, 3, 2, (dvec3){1, 0.5, 0})->transmission = 0.5f;
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.4))->unlit = true;
    render_frame frame = tabletop_finish(&k);
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_linear(got, -1, 0.4, 0.2, 0, 1);
    assert_linear(got, 1, 0.7, 0.35, 0, 1);
    scene_free(&s);
}

// There are more lamps than lavapipe sums in one batch.
TEST(a_pane_takes_every_lamp_once) {
    const int lamps = 1100;
    scene s;
    kit k = tabletop_begin(&s);
    s.lights[0].intensity = 0;
    for (int i = 0; i < lamps; i++)
        kit_lamp_at(&k, (dvec3){0, 101, 0}, paint_grey(1), 1.2 * PI * 100 * 100 / lamps, INFINITY);
    add_pane(&k, -3, 3, 1, paint_grey(1), 0.5f);
    render_frame frame = tabletop_finish(&k);
    shot got = tabletop_draw_once(&s, tabletop_setup(1), &frame);
    assert_grey(got, 0, 0.5);
    scene_free(&s);
}

// The far lamps reach nothing, but they make lavapipe sum the lights in batches, and in more than one band of
// rows.
static scene_image draw_with_far_lamps(int lamps) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    add_pane(&k, -1.03, 0.51, 1, (dvec3){1, 0.5, 0.2}, 0.5f);
    kit_lamp_at(&k, (dvec3){0.5, 1.5, 1}, paint_grey(1), 2, INFINITY);
    for (int i = 0; i < lamps; i++)
        kit_lamp_at(&k, (dvec3){100, 1, 0}, paint_grey(1), 1, 1);
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = plain_setup(150, 130, 4);
    renderer *r = start_renderer(&s, &setup);
    scene_image picture = draw_frame(r, &frame);
    render_destroy(r);
    scene_free(&s);
    return picture;
}

TEST(lamps_that_reach_nothing_change_nothing) {
    scene_image few = draw_with_far_lamps(0), many = draw_with_far_lamps(1100);
    assert_true(pictures_agree("far-lamps", &many, &few, 0, 0));
    free(few.pixels);
    free(many.pixels);
}

// The white sheet's edge runs down the middle of a pixel, with black behind it either way.
static shot draw_edge(bool has_pane) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 0.0625, 2, paint_grey(1))->unlit = true;
    if (has_pane)
        add_pane(&k, -3, 3, 1, paint_grey(0), 0.9f)->unlit = true;
    render_frame frame = tabletop_finish(&k);
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    scene_free(&s);
    return got;
}

TEST(a_pane_does_not_darken_an_edge_in_front_of_it) {
    shot bare = draw_edge(false), veiled = draw_edge(true);
    assert_grey(bare, 0.06, 1 / 3.0);
    assert_grey(veiled, 0.06, 1 / 3.0);
}

// Stacks black cards over a white floor, and returns the passes that they take. Their texture is solid in a
// band along Z and clear beside it. Unless it is `nearest`, its filter leaves a fringe between the two.
static uint64_t draw_cards(scene_alpha mode, bool nearest, int count, gnr_renderer_desc setup, shot *got) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8));
    scene_image *outline = scene_add_image(&s);
    *outline = (scene_image){64, 1, zeroed(64, 4)};
    for (size_t x = 21; x < 32; x++)
        outline->pixels[4 * x + 3] = 255;
    for (int i = 0; i < count; i++) {
        k.shape.mesh_from_shape = shape_at(0, 1 + 0.0001 * i, 0);
        shape_plane(&k.shape, 3, 3);
    }
    uint32_t mesh = kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS);
    kit_place(&k, mesh, kit_textured(&k, 0, 1), affine_identity());
    kit_last_material(&k)->alpha = mode;
    kit_last_material(&k)->unlit = true;
    kit_last_material(&k)->textures[SCENE_SLOT_BASE_COLOR].nearest = nearest;
    render_frame frame = tabletop_finish(&k);
    renderer *r = start_renderer(&s, &setup);
    *got = tabletop_draw(r, &frame);
    gnr_stats stats;
    failure why;
    assert_true(render_finish(r, &stats, &why));
    render_destroy(r);
    scene_free(&s);
    return stats.glass_passes;
}

// The solid band runs from -1.03 to 0, and its shadow on to 1. One pass finds that there is no layer.
TEST(clear_and_solid_texels_are_not_layers) {
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_visibilities(tabletop_setup(4), paths); i < count; i++) {
        shot masked, blended;
        assert_int_equal(draw_cards(SCENE_ALPHA_MASK, true, 40, paths[i], &masked), 0);
        assert_in_range(draw_cards(SCENE_ALPHA_BLEND, true, 40, paths[i], &blended), 0, 1);
        assert_grey(blended, -1.5, 0.8);
        assert_grey(blended, -0.5, 0);
        assert_grey(blended, 0.5, 0);
        assert_grey(blended, 1.5, 0.8);
        for (size_t pixel = 0; pixel < COUNT_OF(blended.linear); pixel++)
            assert_near(blended.linear[pixel][1], masked.linear[pixel][1], 0.004);
    }
}

// The pixel's centre is at -1.0625, a sixth of the way from a clear texel's centre to a solid one's. A fringe
// this narrow leaves a Vulkan device room to pack several layers into each pass.
TEST(a_fringe_blends_all_its_layers_in_fewer_passes) {
    const int cards = 12;
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_visibilities(tabletop_setup(1), paths); i < count; i++) {
        shot got;
        uint64_t passes = draw_cards(SCENE_ALPHA_BLEND, false, cards, paths[i], &got);
        assert_in_range(passes, 1, is_cpu_chosen() ? cards : cards / 2);
        assert_grey(got, -1.06, 0.8 * pow(5 / 6.0, cards));
    }
}

static uint64_t target_bytes(scene_alpha mode, float alpha) {
    scene s;
    kit k = tabletop_begin(&s);
    add_pane(&k, -3, 3, 0, paint_grey(1), alpha)->alpha = mode;
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    gnr_stats stats;
    failure why;
    submit_frame(r, &frame);
    assert_true(render_finish(r, &stats, &why));
    render_destroy(r);
    scene_free(&s);
    return stats.memory_bytes[GNR_MEMORY_TARGETS];
}

TEST(only_a_scene_with_glass_pays_for_it) {
    uint64_t opaque = target_bytes(SCENE_ALPHA_OPAQUE, 0.5f);
    assert_int_equal(target_bytes(SCENE_ALPHA_BLEND, 1), opaque);
    assert_true(target_bytes(SCENE_ALPHA_BLEND, 0.5f) > opaque);
}

// A second instance shares the sheet. Morphing changes how a device holds the two.
TEST(shadows_follow_an_alpha_that_fades_from_solid) {
    for (int morphs = 0; morphs < 2; morphs++) {
        scene s;
        kit k = tabletop_begin(&s);
        scene_material *sheet = lay_awning(&k, SCENE_ALPHA_BLEND);
        kit_place(&k, 0, 0, shape_at(-1, 1, 9));
        if (morphs) {
            add_colour_and_uv_targets(&s, (float[]){1, 1, 1, 1}, (float[]){0, 0, 0, -1});
            assert_true(scene_add_weights(&s.nodes[s.instances[2].node], 2));
        }
        FADE(&s, sheet, base_color, 1, 1, 1, 0);
        assert_moments(&k, 4, false,
                       (moment[]){{0, 1, 0}, {0.25, 0.75 + 0.25 * GREY, 0.25 * GREY}, {1, GREY, GREY}});
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_blend_by_depth_on_every_path),
        cmocka_unit_test(no_layer_of_a_deep_stack_is_dropped),
        cmocka_unit_test(the_last_of_a_deep_stack_shows_through_the_rest),
        cmocka_unit_test(layers_that_cannot_show_do_not_count),
        cmocka_unit_test(a_pane_is_lit_and_shadowed_and_passes_its_share),
        cmocka_unit_test(transmission_tints_what_is_behind),
        cmocka_unit_test(a_pane_takes_every_lamp_once),
        cmocka_unit_test(lamps_that_reach_nothing_change_nothing),
        cmocka_unit_test(a_pane_does_not_darken_an_edge_in_front_of_it),
        cmocka_unit_test(clear_and_solid_texels_are_not_layers),
        cmocka_unit_test(a_fringe_blends_all_its_layers_in_fewer_passes),
        cmocka_unit_test(shadows_follow_an_alpha_that_fades_from_solid),
    };
    // The CPU device keeps no glass beyond the tile that it is drawing.
    const struct CMUnitTest target_tests[] = {cmocka_unit_test(only_a_scene_with_glass_pays_for_it)};
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device) + run_tinted_glass_tests() +
           run_unless_cpu(target_tests, open_test_device, close_test_device);
}
