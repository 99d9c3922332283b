// Tests what a renderer can show in place of the picture, its linear output, and changes between frames.
#include "still_life.h"
#include "tabletop.h"

#include "base/srgb.h"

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

static float value_at(renderer *r, gnr_output output, double x) {
    void *values = read_plane(r, output, GNR_FORMAT_VALUES);
    float value = output & SHOW_IDS ? (float)((int32_t *)values)[tabletop_pixel(x)]
                                    : ((float *)values)[tabletop_pixel(x)];
    free(values);
    return value;
}

// The sheet fills the view, and its texture has a texel for each 8 x 8 pixels. Its vertices go from white to
// blue along X.
TEST(albedo_is_the_factor_times_the_texture_times_the_vertex_colours) {
    const dvec3 factor = {0.9, 0.7, 0.5};
    scene s;
    kit k = tabletop_begin(&s);
    shape_plane(&k.shape, 2, 2);
    for (shape_vertex *v = k.shape.vertices; v < k.shape.vertices + k.shape.vertex_count; v++)
        v->color = (dvec3){1 - v->u, 1 - v->u / 2, 1};
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS | SHAPE_COLORS), kit_material(&k, factor, 0.3),
              affine_identity());
    kit_last_material(&k)->metallic = 1;
    scene_texture *texture = &kit_last_material(&k)->textures[SCENE_SLOT_BASE_COLOR];
    texture->image = 0;
    texture->nearest = true;
    scene_image *image = scene_add_image(&s);
    *image = picture_new(4, 4);
    for (uint32_t i = 0; i < 4 * 16; i++)
        image->pixels[i] = (uint8_t)(256 * paint_chance(1, i));
    render_frame frame = tabletop_finish(&k);
    frame.exposure_ev100 = 3;
    show_only(&frame, GNR_OUTPUT_ALBEDO);
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    for (size_t i = 0; i < COUNT_OF(got.linear); i++) {
        size_t x = i % TABLETOP_SIZE, y = i / TABLETOP_SIZE;
        const uint8_t *texel = image->pixels + 4 * (y / 8 * 4 + x / 8);
        double u = ((double)x + 0.5) / TABLETOP_SIZE;
        const double tint[3] = {factor.x * (1 - u), factor.y * (1 - u / 2), factor.z};
        for (int c = 0; c < 3; c++) {
            double wanted = tint[c] * srgb_to_linear(texel[c] / 255.0);
            assert_near(got.linear[i][c], wanted, 1e-3);
            assert_near(srgb_to_linear(got.bytes[i][c] / 255.0), wanted, 5e-3);
        }
        assert_true(got.linear[i][3] == 1 && got.bytes[i][3] == 255);
    }
    scene_free(&s);
}

static const dvec3 red_sun = {1, 0.2, 0.1}, blue_sun = {0.1, 0.3, 1}, green_glass = {0.2, 0.9, 0.4};

// On the floor, a roof hides the red sun from -0.5 to 0.5, and the blue one up to 0. A pane that is out of
// sight tints the red one from 1 to 2. Nothing hides the lamp. Below -1.6 a ramp faces away from both suns.
static render_frame set_coloured_lights(scene *s) {
    kit k = kit_begin(s);
    kit_sun(&k, (dvec3){1, -1, 0}, red_sun, 3);
    kit_sun(&k, (dvec3){1, -2, 0}, blue_sun, 2);
    kit_lamp_at(&k, (dvec3){1.5, 3, 0}, paint_grey(1), 0, INFINITY);
    tabletop_sheet(&k, -2, 1.75, 0, (dvec3){0.1, 0.2, 0.9});
    tabletop_sheet(&k, -1.5, -0.5, 1, paint_grey(0.5));
    tabletop_sheet(&k, -4, -3, 5, green_glass)->transmission = 1;
    shape_polygon(&k.shape, (dvec3[]){{-2, 1.2, -3}, {-2, 1.2, 3}, {-1.6, 0, 3}, {-1.6, 0, -3}}, 4);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), 1, affine_identity());
    return tabletop_finish(&k);
}

static double luminance_of_color(dvec3 color) {
    return dvec3_dot(color, (dvec3){0.2126, 0.7152, 0.0722});
}

// Each of these places is a pixel's centre.
static void assert_cast_shadows(renderer *r, double candela) {
    double red = 3 * luminance_of_color(red_sun) / sqrt(2),
           blue = 2 * luminance_of_color(blue_sun) * 2 / sqrt(5);
    double tinted = 3 * luminance_of_color(dvec3_multiply(red_sun, green_glass)) / sqrt(2);
    const double losses[][2] = {{-0.3125, red + blue}, {0.3125, red}, {0.8125, 0}, {1.3125, red - tinted}};
    for (uint32_t i = 0; i < COUNT_OF(losses); i++) {
        double x = losses[i][0], lamp = candela * 3 / pow(dvec3_length((dvec3){x - 1.5, 3, 0.0625}), 3);
        assert_near(value_at(r, GNR_OUTPUT_SHADOW, x), losses[i][1] / (red + blue + lamp), 0.004);
    }
    assert_true(value_at(r, GNR_OUTPUT_SHADOW, 0.8125) == 0 && value_at(r, GNR_OUTPUT_SHADOW, 1.9) == 0);
    assert_true(candela > 0 || value_at(r, GNR_OUTPUT_SHADOW, -0.3125) == 1);
}

TEST(cast_shadow_is_the_share_of_the_illuminance_that_is_blocked) {
    scene s;
    render_frame frame = set_coloured_lights(&s);
    show_only(&frame, GNR_OUTPUT_SHADOW | GNR_OUTPUT_LIGHT);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    submit_frame(r, &frame);
    assert_cast_shadows(r, 0);
    assert_true(value_at(r, GNR_OUTPUT_LIGHT, -1.8) == 0 && value_at(r, GNR_OUTPUT_SHADOW, -1.8) == 0);
    s.lights[2].intensity = 8;
    submit_frame(r, &frame);
    assert_cast_shadows(r, 8);
    frame.shadows = GNR_SHADOWS_OFF;
    submit_frame(r, &frame);
    assert_true(value_at(r, GNR_OUTPUT_SHADOW, -0.3125) == 0);
    render_destroy(r);
    scene_free(&s);
}

// Two blended sheets lie over the floor from -2 to -1, under the clear half of a third, which reaches 0. A
// pane lies from 1 to 2.
TEST(glass_is_the_nearest_surface_only_if_it_counts) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -2, 1.5, 0, paint_grey(0.5));
    for (int i = 1; i <= 3; i++) {
        scene_material *sheet = tabletop_sheet(&k, -4 * i, i < 3 ? -1 : 0, i, paint_grey(1));
        sheet->alpha = SCENE_ALPHA_BLEND;
        sheet->base_color[3] = 0.5f;
    }
    // Rays skip the holes of a blended outline by themselves, but not those of clear glass.
    kit_last_material(&k)->transmission = 1;
    scene_texture *halves = &kit_last_material(&k)->textures[SCENE_SLOT_BASE_COLOR];
    halves->image = add_alpha_image(&k, 2, 1, (uint8_t[]){255, 0});
    halves->nearest = true;
    tabletop_sheet(&k, 1, 2, 0.5, paint_grey(1))->transmission = 1;
    render_frame frame = tabletop_finish(&k);
    show_only(&frame, GNR_OUTPUT_PICTURE | GNR_OUTPUT_DEPTH | GNR_OUTPUT_INSTANCE_IDS | GNR_OUTPUT_LIGHT |
                          GNR_OUTPUT_SHADOW);
    const struct {
        double x, id, depth, light;
    } wanted[2][4] = {{{-1.5, 1, 10, 0.25}, {-0.5, 1, 10, 0.25}, {1.25, 1, 10, 1}, {1.75, 0, 0, 1}},
                      {{-1.5, 3, 8, 1}, {-0.5, 1, 10, 0.25}, {1.25, 5, 9.5, 1}, {1.75, 5, 9.5, 1}}};
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    shot pictures[2];
    for (int counts = 0; counts < 2; counts++) {
        frame.counts_glass = counts;
        pictures[counts] = tabletop_draw(r, &frame);
        for (int i = 0; i < 4; i++) {
            double x = wanted[counts][i].x;
            assert_near(value_at(r, GNR_OUTPUT_INSTANCE_IDS, x), wanted[counts][i].id, 0);
            assert_near(value_at(r, GNR_OUTPUT_DEPTH, x), wanted[counts][i].depth, 1e-5);
            assert_near(value_at(r, GNR_OUTPUT_LIGHT, x), wanted[counts][i].light, 0.004);
            assert_near(value_at(r, GNR_OUTPUT_SHADOW, x), 1 - wanted[counts][i].light, 0.004);
        }
    }
    assert_memory_equal(&pictures[0], &pictures[1], sizeof *pictures);
    render_destroy(r);
    scene_free(&s);
}

// The sheet ends just past the middle of the pixel at -0.94, and shades the catcher up to 0.07.
TEST(a_background_stands_behind_every_output) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, -0.93, 1, paint_grey(0.5));
    tabletop_sheet(&k, -3, 1, 0, paint_grey(0.5))->catches_shadows = true;
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    for (uint32_t output = GNR_OUTPUT_LIGHT; output < ALL_OUTPUTS; output <<= 1) {
        // Without sky rays, that output has no shadow to keep.
        bool keeps_shadow = output & (GNR_OUTPUT_LIGHT | GNR_OUTPUT_SHADOW);
        if (!(output & offered_outputs()))
            continue;
        show_only(&frame, output);
        shot got = tabletop_draw(r, &frame);
        assert_int_equal(got.bytes[tabletop_pixel(-1.5)][3], 255);
        for (int beyond = 0; beyond < 2; beyond++) {
            assert_bytes(got, 0.5 + beyond, 0, 0, 0, 0);
            assert_linear(got, 0.5 + beyond, 0, 0, 0, 0);
        }
        assert_near(got.bytes[tabletop_pixel(-0.94)][3], keeps_shadow || output & SHOW_LABELS ? 255 : 128, 1);
        int grey = output == GNR_OUTPUT_SHADOW ? 255 : 0;
        assert_bytes(got, -0.5, grey, grey, grey, keeps_shadow ? 255 : 0);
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
        cmocka_unit_test(albedo_is_the_factor_times_the_texture_times_the_vertex_colours),
        cmocka_unit_test(cast_shadow_is_the_share_of_the_illuminance_that_is_blocked),
        cmocka_unit_test(glass_is_the_nearest_surface_only_if_it_counts),
        cmocka_unit_test(a_background_stands_behind_every_output),
        cmocka_unit_test(linear_values_pass_white_and_follow_the_look),
        cmocka_unit_test(wrong_frames_are_refused_and_harm_nothing),
        cmocka_unit_test(a_scene_with_nothing_in_it_shows_nothing),
        cmocka_unit_test(a_resized_renderer_draws_what_a_new_one_does),
    };
    const struct CMUnitTest cost_tests[] = {cmocka_unit_test(cost_is_counted_and_leaves_the_picture_alone)};
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device) + run_label_tests() +
           run_together_tests() + run_unless_cpu(cost_tests, open_test_device, close_test_device);
}
