// Tests that a ray counts a pane exactly once: at its shared edges, in a packet, and in the plane of a wall.
#include "tabletop.h"

#include "base/random.h"

#define PIXEL (4.0 / TABLETOP_SIZE)

// Adds a black, unlit, blended material.
static uint32_t add_pane_material(kit *k, float alpha) {
    uint32_t material = kit_material(k, paint_grey(0), 1);
    scene_material *pane = kit_last_material(k);
    pane->alpha = SCENE_ALPHA_BLEND;
    pane->base_color[3] = alpha;
    pane->unlit = true;
    return material;
}

// A level pane of square cells, each two pixels wide and cut into two triangles. Its vertices lie on the
// centres of pixels, so each pixel's ray meets a shared vertex, a shared side or a diagonal.
static void add_cut_pane(kit *k, double height) {
    const uint32_t side = TABLETOP_SIZE + 1;
    for (uint32_t row = 0; row < side; row++)
        for (uint32_t column = 0; column < side; column++)
            shape_add_vertex(&k->shape, (shape_vertex){.position = {(2 * column + 0.5) * PIXEL - 4, height,
                                                                    (2 * row + 0.5) * PIXEL - 4},
                                                       .normal = {0, 1, 0}});
    shape_add_grid(&k->shape, 0, side, side);
    kit_place(k, kit_mesh(k, 0), add_pane_material(k, 0.5f), affine_identity());
    kit_last_material(k)->double_sided = true;
}

static void assert_all_grey(const char *name, const scene *s, const render_frame *frame, double level) {
    gnr_renderer_desc setup = tabletop_setup(1);
    shot got = tabletop_draw_once(s, setup, frame);
    for (size_t i = 0; i < COUNT_OF(got.linear); i++)
        if (!(fabs(got.linear[i][1] - level) <= 0.004))
            fail_msg("%s: pixel (%zu, %zu) is %g, not %g", path_name(name, &setup), i % TABLETOP_SIZE,
                     i / TABLETOP_SIZE, got.linear[i][1], level);
}

TEST(a_camera_ray_through_a_shared_edge_counts_the_pane_once) {
    scene s;
    kit k = tabletop_begin(&s);
    add_cut_pane(&k, 1);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8))->unlit = true;
    render_frame frame = tabletop_finish(&k);
    assert_all_grey("seen-edges", &s, &frame, 0.4);
    scene_free(&s);
}

TEST(a_camera_ray_counts_each_of_many_panes_in_one_plane) {
    scene s;
    kit k = tabletop_begin(&s);
    shape_plane(&k.shape, 1, 1);
    uint32_t mesh = kit_mesh(&k, 0), material = add_pane_material(&k, 0.05f);
    for (int i = 0; i < 16; i++)
        kit_place(&k, mesh, material, affine_identity());
    tabletop_sheet(&k, -3, 3, -1, paint_grey(0.8))->unlit = true;
    finish_with_camera(&k, (dvec3){0, 0.5, 0.05}, (dvec3){0, 0, 0});
    render_frame frame = tabletop_frame(&s);
    assert_all_grey("tied-panes", &s, &frame, 0.8 * pow(0.95, 16));
    scene_free(&s);
}

// The sun is straight overhead, so a ray's offset from the floor keeps it on its edge.
TEST(a_shadow_ray_through_a_shared_edge_counts_the_pane_once) {
    scene s;
    kit k = kit_begin(&s);
    kit_sun(&k, (dvec3){0, -1, 0}, paint_grey(1), 1);
    add_cut_pane(&k, TABLETOP_EYE + 2);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8));
    render_frame frame = tabletop_finish(&k);
    show_only(&frame, GNR_OUTPUT_LIGHT);
    assert_all_grey("shadowed-edges", &s, &frame, 0.5);
    scene_free(&s);
}

// A pane of two unequal triangles, whose shared edge runs within rounding of the centres of a line of pixels.
// Its mesh is in units of `unit`.
static void assert_diagonal_counts_once(rng *random, bool is_seen, double unit) {
    scene s;
    kit k = kit_begin(&s);
    kit_sun(&k, (dvec3){0, -1, 0}, paint_grey(1), 1);
    double half = rng_between(random, 3, 30), far = rng_between(random, 3, 90);
    const dvec3 corners[] = {{-half, 0, -half}, {-far, 0, far}, {3, 0, -3}, {half, 0, half}};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        shape_add_vertex(&k.shape, (shape_vertex){.position = dvec3_scale(corners[i], 1 / unit)});
    shape_add_triangle(&k.shape, 0, 1, 3);
    shape_add_triangle(&k.shape, 0, 3, 2);
    dvec3 place = {half * rng_between(random, -0x1p-21, 0x1p-21), TABLETOP_EYE + (is_seen ? -1 : 1), 0};
    kit_place(&k, kit_mesh(&k, 0), add_pane_material(&k, 0.5f),
              affine_from_trs(place, (dquat){0, 0, 0, 1}, (dvec3){unit, unit, unit}));
    tabletop_sheet(&k, -3, 3, TABLETOP_EYE - 2, paint_grey(1))->unlit = is_seen;
    tabletop_finish(&k);
    double turn = rng_below(random, 2) ? rng_between(random, 0, 6) : 0;
    affine motion = affine_from_trs((dvec3){0, 0, 0}, dquat_from_axis_angle((dvec3){0.48, 0.6, 0.64}, turn),
                                    (dvec3){1, 1, 1});
    move_scene(&s, &motion);
    render_frame frame = tabletop_frame(&s);
    show_only(&frame, is_seen ? GNR_OUTPUT_PICTURE : GNR_OUTPUT_LIGHT);
    assert_all_grey(is_seen ? "seen-diagonal" : "shadowed-diagonal", &s, &frame, 0.5);
    scene_free(&s);
}

TEST(a_camera_ray_beside_a_shared_edge_counts_the_pane_once) {
    rng random = {1};
    for (int i = 0; i < 12; i++)
        assert_diagonal_counts_once(&random, true, i % 3 ? 1 : 1e-9);
}

TEST(a_shadow_ray_beside_a_shared_edge_counts_the_pane_once) {
    rng random = {2};
    for (int i = 0; i < 12; i++)
        assert_diagonal_counts_once(&random, false, i % 3 ? 1 : 1e-9);
}

// Rays to a lamp overhead point into different octants, which a packet traverses one after another.
TEST(rays_that_converge_on_a_lamp_count_the_pane_once) {
    scene s;
    kit k = kit_begin(&s);
    kit_lamp_at(&k, (dvec3){0.31, 2 * TABLETOP_EYE, -0.43}, paint_grey(1), 1, INFINITY);
    scene_material *pane = tabletop_sheet(&k, -3, 3, TABLETOP_EYE + 2, paint_grey(0));
    pane->alpha = SCENE_ALPHA_BLEND;
    pane->base_color[3] = 0.5f;
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.8));
    render_frame frame = tabletop_finish(&k);
    show_only(&frame, GNR_OUTPUT_LIGHT);
    assert_all_grey("converging", &s, &frame, 0.5);
    scene_free(&s);
}

// The wall and the decal have other corners, and are turned together, so their depths differ by rounding.
static void assert_decal_shows(bool is_outline, bool is_decal_first, double turn) {
    scene s;
    kit k = tabletop_begin(&s);
    for (int i = 0; i < 2; i++) {
        bool is_decal = (i == 0) == is_decal_first;
        scene_material *m = tabletop_sheet(&k, is_decal ? -2.7 : -4, 3, 0, paint_grey(is_decal ? 0 : 0.8));
        m->unlit = true;
        m->alpha = is_decal ? SCENE_ALPHA_BLEND : SCENE_ALPHA_OPAQUE;
        m->base_color[3] = is_outline ? 1 : 0.5f;
        if (is_decal && is_outline)
            m->textures[SCENE_SLOT_BASE_COLOR] =
                (scene_texture){.uv_transform = {{0, 0, 0.25f}, {0, 0, 0.5f}}};
    }
    // The outline reads only the solid half of this.
    *scene_add_image(&s) = picture_new(64, 1);
    for (size_t x = 0; x < 32; x++)
        s.images->pixels[4 * x + 3] = 255;
    tabletop_finish(&k);
    affine motion = affine_from_trs((dvec3){turn, 0, 0},
                                    dquat_from_axis_angle((dvec3){0.48, 0.6, 0.64}, turn), (dvec3){1, 1, 1});
    move_scene(&s, &motion);
    render_frame frame = tabletop_frame(&s);
    frame.camera.vertical_fov = 2 * atan(2 / TABLETOP_EYE);
    for (int lens = 0; lens < 2; lens++) {
        frame.camera.orthographic = lens;
        assert_all_grey("decal", &s, &frame, is_outline ? 0 : 0.4);
    }
    scene_free(&s);
}

TEST(a_blended_decal_in_a_wall_is_drawn_in_front) {
    for (int kind = 0; kind < 4; kind++) {
        assert_decal_shows(kind / 2, kind % 2, 0);
        assert_decal_shows(kind / 2, kind % 2, 2.1);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_camera_ray_through_a_shared_edge_counts_the_pane_once),
        cmocka_unit_test(a_camera_ray_counts_each_of_many_panes_in_one_plane),
        cmocka_unit_test(a_shadow_ray_through_a_shared_edge_counts_the_pane_once),
        cmocka_unit_test(a_camera_ray_beside_a_shared_edge_counts_the_pane_once),
        cmocka_unit_test(a_shadow_ray_beside_a_shared_edge_counts_the_pane_once),
        cmocka_unit_test(rays_that_converge_on_a_lamp_count_the_pane_once),
        cmocka_unit_test(a_blended_decal_in_a_wall_is_drawn_in_front),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
