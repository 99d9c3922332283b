// A window has sixteen panes, each made in another way. A camera, the stage's meter and every kind of shadow
// must all find the colours that the specifications give them.
#include "tinted_glass.h"

#include "awning.h"

#include "base/srgb.h"
#include "scene/closure.h"
#include "stage/look/meter_rays.h"

#define PANES 16
#define ASIDE 5.0 // A window this high, and as far toward -X, is out of sight and shades the whole view.

static const dvec3 amber = {0.9, 0.5, 0.1}, blue = {0.2, 0.4, 0.8};

typedef struct window {
    kit k;
    dvec3 middle;
    uint32_t count;
    dvec3 colors[PANES];
} window;

// The panes are a unit wide, in four rows.
static dvec3 centre_of_pane(uint32_t pane) {
    uint32_t row = pane / 4;
    return (dvec3){pane % 4 - 1.5, 0, row - 1.5};
}

static dvec3 raised(dvec3 color, double power) {
    return (dvec3){pow(color.x, power), pow(color.y, power), pow(color.z, power)};
}

static scene_material *place_glass(kit *k, dvec3 color, affine world_from_mesh) {
    kit_place(k, kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS | SHAPE_COLORS), kit_material(k, color, 1),
              world_from_mesh);
    scene_material *m = kit_last_material(k);
    m->transmission = 1;
    m->specular = 0;
    return m;
}

static affine at_pane(const window *w, double lift, dvec3 scale) {
    dvec3 place = dvec3_add(dvec3_add(w->middle, centre_of_pane(w->count)), (dvec3){-lift, lift, 0});
    return affine_from_trs(place, (dquat){.w = 1}, scale);
}

static scene_material *add_sheet(window *w, dvec3 color, double lift) {
    shape_plane(&w->k.shape, 0.5, 0.5);
    return place_glass(&w->k, color, at_pane(w, lift, (dvec3){1, 1, 1}));
}

// It comes out a unit wide, whatever its scale.
static scene_material *add_slab(window *w, dvec3 color, double scale) {
    shape_box(&w->k.shape, (dvec3){-0.5 / scale, 0, -0.5 / scale}, (dvec3){0.5 / scale, 0.01, 0.5 / scale});
    return place_glass(&w->k, color, at_pane(w, 0, (dvec3){scale, scale, scale}));
}

static scene_material *with_volume(scene_material *m, float thickness, float distance) {
    m->thickness = thickness;
    m->attenuation_distance = distance;
    kit_store(m->attenuation_color, blue);
    return m;
}

// The image is a row of `width` texels. Its first is black and clear, so that it is not plain.
static scene_texture *with_texture(kit *k, scene_slot slot, uint32_t width, const uint8_t texel[4]) {
    scene_image *image = scene_add_image(k->scene);
    *image = (scene_image){width, 1, zeroed(width, 4)};
    for (size_t x = 1; x < width; x++)
        memcpy(image->pixels + 4 * x, texel, 4);
    scene_texture *texture = &kit_last_material(k)->textures[slot];
    texture->image = k->scene->image_count - 1;
    texture->mipmaps = SCENE_MIPMAPS_NONE;
    return texture;
}

static void expect(window *w, dvec3 color) {
    w->colors[w->count++] = color;
}

static void add_thin_panes(window *w) {
    const uint8_t stain[4] = {60, 220, 160, 153};
    dvec3 green = {srgb_to_linear(60 / 255.0), srgb_to_linear(220 / 255.0), srgb_to_linear(160 / 255.0)};
    add_sheet(w, amber, 0);
    expect(w, amber);

    add_sheet(w, amber, 0);
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, stain);
    expect(w, dvec3_multiply(amber, green));

    w->k.shape.color = blue;
    add_sheet(w, paint_grey(0.9), 0);
    expect(w, dvec3_scale(blue, 0.9));

    add_sheet(w, amber, 0.03);
    add_sheet(w, blue, 0);
    expect(w, dvec3_multiply(amber, blue));

    add_sheet(w, paint_grey(1), 0)->metallic = 0.5f;
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, stain);
    with_texture(&w->k, SCENE_SLOT_TRANSMISSION, 32, (uint8_t[4]){204});
    with_texture(&w->k, SCENE_SLOT_METALLIC_ROUGHNESS, 16, (uint8_t[4]){0, 255, 102});
    expect(w, dvec3_scale(green, 0.8 * (1 - 0.5 * 0.4)));

    scene_material *blended = add_sheet(w, paint_grey(1), 0);
    blended->alpha = SCENE_ALPHA_BLEND;
    blended->base_color[3] = 0.5f;
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, stain);
    expect(w, dvec3_add(paint_grey(0.7), dvec3_scale(green, 0.3)));

    add_sheet(w, amber, 0)->alpha = SCENE_ALPHA_MASK;
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, stain);
    expect(w, dvec3_multiply(amber, green));

    add_sheet(w, paint_grey(0.8), 0);
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, (uint8_t[4]){160, 160, 160, 255});
    expect(w, paint_grey(0.8 * green.z));

    // The pane shows only the right quarter of its second texture.
    add_sheet(w, paint_grey(1), 0);
    with_texture(&w->k, SCENE_SLOT_BASE_COLOR, 16, stain);
    scene_texture *moved = with_texture(&w->k, SCENE_SLOT_TRANSMISSION, 2, (uint8_t[4]){153});
    memcpy(moved->uv_transform[0], (float[3]){0.25f, 0, 0.75f}, sizeof moved->uv_transform[0]);
    moved->wrap_u = SCENE_WRAP_CLAMP;
    expect(w, dvec3_scale(green, 0.6));

    w->k.shape.color = blue;
    add_slab(w, amber, 1);
    expect(w, dvec3_multiply(amber, blue));

    add_slab(w, amber, 1)->double_sided = true;
    expect(w, raised(amber, 2));
}

// KHR_materials_volume gives the transmittance as the colour to the power of thickness over distance.
static void add_volumes(window *w) {
    with_volume(add_slab(w, amber, 1), 0.3f, 0.6f);
    expect(w, dvec3_multiply(amber, raised(blue, 0.5)));

    with_volume(add_slab(w, amber, 1), 0.3f, 0.6f)->double_sided = true;
    expect(w, dvec3_multiply(amber, raised(blue, 0.5)));

    with_volume(add_sheet(w, paint_grey(1), 0), 3, 2)->double_sided = true;
    expect(w, raised(blue, 1.5));

    with_volume(add_slab(w, paint_grey(1), 4), 0.5f, 1);
    with_texture(&w->k, SCENE_SLOT_THICKNESS, 16, (uint8_t[4]){255, 102});
    expect(w, raised(blue, 4 * 0.5 * 0.4));

    // Only the scale across the sheet counts.
    shape_plane(&w->k.shape, 0.1, 0.25);
    with_volume(place_glass(&w->k, paint_grey(1), at_pane(w, 0, (dvec3){5, 0.5, 2})), 2, 1);
    expect(w, blue);
}

static window begin_window(scene *s, dvec3 middle) {
    window w = {.k = tabletop_begin(s), .middle = middle};
    tabletop_sheet(&w.k, -3, 3, 0, paint_grey(1));
    add_thin_panes(&w);
    add_volumes(&w);
    assert_int_equal(w.count, PANES);
    return w;
}

static size_t pixel_of_pane(uint32_t pane) {
    dvec3 centre = dvec3_scale(dvec3_add(centre_of_pane(pane), (dvec3){2, 0, 2}), TABLETOP_SIZE / 4.0);
    return (size_t)centre.z * TABLETOP_SIZE + (size_t)centre.x;
}

static void assert_color(const char *what, uint32_t number, const float got[4], dvec3 wanted) {
    if (!(dvec3_length(dvec3_sub(dvec3_from_floats(got), wanted)) <= 0.012))
        fail_msg("%s %u is (%.3f, %.3f, %.3f), not (%.3f, %.3f, %.3f)", what, number, got[0], got[1], got[2],
                 wanted.x, wanted.y, wanted.z);
}

static void assert_panes(const char *what, const window *w, const shot *got, dvec3 ground) {
    for (uint32_t pane = 0; pane < PANES; pane++)
        assert_color(what, pane, got->linear[pixel_of_pane(pane)], dvec3_multiply(w->colors[pane], ground));
}

// Calls `check` with a renderer of the scene for each tracer, or on lavapipe for the first. There
// test_tints covers the others.
static void on_every_tracer(const scene *s, void (*check)(renderer *, const void *), const void *context) {
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(tabletop_setup(4), paths);
    for (uint32_t i = 0; i < (is_lavapipe() ? 1 : count); i++) {
        if (paths[i].visibility != GNR_VISIBILITY_TRACED)
            continue;
        renderer *r = start_renderer(s, &paths[i]);
        check(r, context);
        render_destroy(r);
    }
}

TEST(a_camera_sees_each_panes_colour) {
    scene s;
    window w = begin_window(&s, (dvec3){0, 1, 0});
    s.materials[0].unlit = true;
    s.lights[0].intensity = 0;
    render_frame frame = tabletop_finish(&w.k);
    frame.antialiases_shadows = true;
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_panes("pane", &w, &got, paint_grey(1));
    scene_free(&s);
}

TEST(the_meter_sees_each_panes_luminance) {
    scene s;
    window w = begin_window(&s, (dvec3){-ASIDE, ASIDE, 0});
    tabletop_finish(&w.k);
    probe *p = probe_create(&s);
    for (uint32_t pane = 0; pane < PANES; pane++) {
        dvec3 point = dvec3_add(centre_of_pane(pane), (dvec3){0.1, 0.01, 0.2});
        assert_near(light_visibility(&s, p, 0, point), luminance_of(w.colors[pane]), 1e-4);
    }
    probe_destroy(p);
    scene_free(&s);
}

static void check_shadows(renderer *r, const void *context) {
    const window *w = context;
    render_frame frame = tabletop_frame(w->k.scene);
    frame.antialiases_shadows = true;
    shot got = tabletop_draw(r, &frame);
    assert_panes(path_name("the shadow of pane", render_get_setup(r)), w, &got, paint_grey(1));
}

static void check_window(float sun_radius) {
    scene s;
    window w = begin_window(&s, (dvec3){-ASIDE, ASIDE, 0});
    s.lights[0].size = sun_radius;
    tabletop_finish(&w.k);
    on_every_tracer(&s, check_shadows, &w);
    scene_free(&s);
}

// On Vulkan, shading reads a soft shadow as it does a hard one.
TEST(hard_and_soft_shadows_have_each_panes_colour) {
    check_window(0);
    if (!is_lavapipe())
        check_window(0.004f);
}

// The line between two panes' shadows runs down the middle of the pixel at 0.06.
TEST(the_edge_between_two_colours_is_antialiased) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    tabletop_sheet(&k, -9, 0.0625 - ASIDE, ASIDE, (dvec3){0.5, 0.9, 0.1})->transmission = 1;
    tabletop_sheet(&k, 0.0625 - ASIDE, -2.5, ASIDE, (dvec3){0.5, 0.1, 0.9})->transmission = 1;
    render_frame frame = tabletop_finish(&k);
    frame.antialiases_shadows = true;
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_color("pixel", 0, got.linear[tabletop_pixel(-0.06)], (dvec3){0.5, 0.9, 0.1});
    assert_color("pixel", 1, got.linear[tabletop_pixel(0.06)], paint_grey(0.5));
    scene_free(&s);
}

// The roof is above the camera, and hides all but a ten-thousandth of the sky.
static render_frame roof_over_floor(scene *s) {
    kit k = kit_begin(s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8));
    shape_plane(&k.shape, 1100, 1100);
    place_glass(&k, amber, shape_at(300, TABLETOP_EYE + 1, 0));
    render_frame frame = tabletop_finish(&k);
    for (int i = 0; i < 3; i++)
        s->sky.zenith[i] = s->sky.horizon[i] = s->sky.ground[i] = 1.2f;
    frame.sky_rays = GNR_REAL_TIME_SKY_RAYS;
    return frame;
}

static void check_sky(renderer *r, const void *frame) {
    shot got = tabletop_draw(r, frame);
    for (uint32_t pixel = 0; pixel < COUNT_OF(got.linear); pixel++)
        assert_color(path_name("pixel", render_get_setup(r)), pixel, got.linear[pixel],
                     dvec3_scale(amber, 0.8));
}

TEST(the_sky_takes_the_colour_of_a_roof) {
    scene s;
    render_frame frame = roof_over_floor(&s);
    on_every_tracer(&s, check_sky, &frame);
    scene_free(&s);
}

// Only the middle of the picture counts, since a caught shadow fades toward the edge.
TEST(a_catcher_keeps_the_colour_of_the_skys_shadow) {
    scene s;
    render_frame frame = roof_over_floor(&s);
    s.materials[0].catches_shadows = true;
    frame.background = GNR_BACKGROUND_COLOR;
    kit_store(frame.background_color, paint_grey(1));
    shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_color("pixel", 0, got.linear[tabletop_pixel(0)], amber);
    scene_free(&s);
}

// The sun is red and the catcher green, and neither colour may show.
TEST(a_catcher_keeps_the_colour_of_a_shadow_on_any_background) {
    scene s;
    window w = begin_window(&s, (dvec3){-ASIDE, ASIDE, 0});
    s.materials[0].catches_shadows = true;
    kit_store(s.materials[0].base_color, (dvec3){0.2, 0.6, 0.2});
    kit_store(s.lights[0].color, (dvec3){1, 0.3, 0.3});
    render_frame frame = tabletop_finish(&w.k);
    frame.antialiases_shadows = true;
    frame.tonemap = GNR_TONEMAP_NEUTRAL;
    const uint32_t pane = 5;
    const size_t pixel = pixel_of_pane(pane);
    const dvec3 page = {1, 0.5, 0.8}, color = w.colors[pane];
    for (uint32_t samples = 4; samples <= 16; samples *= 4) {
        frame.background = GNR_BACKGROUND_COLOR;
        kit_store(frame.background_color, page);
        shot got = tabletop_draw_once(&s, tabletop_setup(samples), &frame);
        assert_color("the colour at samples", samples, got.linear[pixel], dvec3_multiply(color, page));
        assert_near(srgb_to_linear(got.bytes[pixel][0] / 255.0), color.x, 0.012);

        frame.background = GNR_BACKGROUND_TRANSPARENT;
        got = tabletop_draw_once(&s, tabletop_setup(samples), &frame);
        dvec3 white_page = paint_grey(1 - got.linear[pixel][3]);
        assert_color("the premultiplied colour at samples", samples, got.linear[pixel],
                     dvec3_sub(color, white_page));
        assert_near(got.linear[pixel][3], 1 - color.x, 0.012);
    }
    scene_free(&s);
}

TEST(a_shadow_follows_the_scale_of_a_moving_volume) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    shape_plane(&k.shape, 1, 1);
    with_volume(place_glass(&k, paint_grey(1), shape_at(-ASIDE, ASIDE, 0)), 1, 2);
    uint32_t node = s.instances[1].node;
    s.nodes[node].moving = true;
    render_frame frame = tabletop_finish(&k);
    frame.antialiases_shadows = true;
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    for (uint32_t scale = 1; scale <= 2; scale++) {
        s.nodes[node].world_from_node = shape_placed((dvec3){-ASIDE, ASIDE, 0}, 0, scale);
        shot got = tabletop_draw(r, &frame);
        assert_color("the shadow at scale", scale, got.linear[tabletop_pixel(0.3)],
                     raised(blue, scale / 2.0));
    }
    render_destroy(r);
    scene_free(&s);
}

// There are more sizes than a material has maps. The texture is plain but for a sixty-fourth of it.
TEST(every_size_of_one_volume_has_its_own_shadow) {
    scene s;
    window w = {.k = tabletop_begin(&s), .middle = {-ASIDE, ASIDE, 0}};
    tabletop_sheet(&w.k, -3, 3, 0, paint_grey(1));
    with_volume(add_sheet(&w, paint_grey(1), 0), 0.1f, 1);
    with_texture(&w.k, SCENE_SLOT_THICKNESS, 64, (uint8_t[4]){0, 255});
    expect(&w, raised(blue, 0.1));
    for (uint32_t i = 1; i < PANES; i++) {
        double scale = exp2(i / 8.0);
        kit_place(&w.k, s.instances[1].mesh, s.instances[1].material, at_pane(&w, 0, (dvec3){1, scale, 1}));
        expect(&w, raised(blue, 0.1 * scale));
    }
    tabletop_finish(&w.k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    check_shadows(r, &w);
    render_destroy(r);
    scene_free(&s);
}

static closure closure_of_lathe(const shape_ring *outline, uint32_t count) {
    scene s;
    kit k = kit_begin(&s);
    shape_lathe(&k.shape, outline, count, 24);
    uint32_t mesh = kit_mesh(&k, 0);
    closure found = mesh_closure(&s.meshes[mesh]);
    scene_free(&s);
    return found;
}

TEST(a_vase_is_closed_and_a_dish_of_one_wall_is_not) {
    const shape_ring vase[] = {{0, 0.1}, {0.9, 0.1}, {0.9, 3}, {1, 3}, {1, 0}, {0, 0}};
    assert_int_equal(closure_of_lathe(vase, 6), CLOSURE_CLOSED);
    assert_int_equal(closure_of_lathe(vase + 3, 3), CLOSURE_NEARLY_CLOSED);
    assert_int_equal(closure_of_lathe((shape_ring[]){{3, 1}, {2, 0}, {0, 0}}, 3), CLOSURE_SHEET);
}

TEST(shadows_follow_a_transmission_that_starts_at_nothing) {
    for (int is_mapped = 0; is_mapped < 2; is_mapped++) {
        scene s;
        kit k = tabletop_begin(&s);
        scene_material *sheet = lay_awning(&k, SCENE_ALPHA_OPAQUE);
        sheet->textures[SCENE_SLOT_TRANSMISSION].image = is_mapped ? 0 : SCENE_NONE;
        FADE(&s, sheet, transmission, 1);
        assert_moments(&k, 4, false, (moment[]){{0, 1, 0}, {0.5, NAN, 0.5 * GREY}, {1, GREY, GREY}});
    }
}

// Red fades out of the sheet's colour, while a volume that passes a quarter of green grows in it.
TEST(shadows_follow_the_colour_and_the_volume_of_glass) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *sheet = lay_awning(&k, SCENE_ALPHA_OPAQUE);
    sheet->transmission = sheet->attenuation_distance = 1;
    sheet->attenuation_color[1] = 0.25f;
    FADE(&s, sheet, base_color, 0, 1, 1, 1);
    FADE(&s, sheet, thickness, 1);
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    const double times[] = {1, 0, 0.5};
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        scene_pose(&s, 0, times[i]);
        shot taken = tabletop_draw(r, &frame);
        double red = GREY * (1 - times[i]), green = GREY * pow(0.25, times[i]);
        assert_linear(taken, 0, red, green, GREY, 1);
        assert_linear(taken, -1, red, green, GREY, 1);
    }
    render_destroy(r);
    scene_free(&s);
}

int run_tinted_glass_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_sees_each_panes_colour),
        cmocka_unit_test(the_meter_sees_each_panes_luminance),
        cmocka_unit_test(hard_and_soft_shadows_have_each_panes_colour),
        cmocka_unit_test(the_edge_between_two_colours_is_antialiased),
        cmocka_unit_test(the_sky_takes_the_colour_of_a_roof),
        cmocka_unit_test(a_catcher_keeps_the_colour_of_the_skys_shadow),
        cmocka_unit_test(a_catcher_keeps_the_colour_of_a_shadow_on_any_background),
        cmocka_unit_test(a_shadow_follows_the_scale_of_a_moving_volume),
        cmocka_unit_test(every_size_of_one_volume_has_its_own_shadow),
        cmocka_unit_test(shadows_follow_a_transmission_that_starts_at_nothing),
        cmocka_unit_test(shadows_follow_the_colour_and_the_volume_of_glass),
        cmocka_unit_test(a_vase_is_closed_and_a_dish_of_one_wall_is_not),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
