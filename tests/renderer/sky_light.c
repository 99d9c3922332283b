// The sky's shadows as the renderer draws them, and the fill that stands in for bounce light.
#include "tabletop.h"

#include "stage/stage.h"
#include "support/sight.h"

#define CLOSE_UP 0.2 // At this half height the canyon is 160 pixels wide.
#define WHITE 1.2f   // It shows as 1 at the tabletop's exposure.

#define assert_between(value, least, most) \
    assert_near(value, ((least) + (most)) / 2.0, ((most) - (least)) / 2.0)

static const uint32_t qualities[] = {GNR_REAL_TIME_SKY_RAYS, GNR_STILL_SKY_RAYS};

static void add_box(kit *k, dvec3 lo, dvec3 hi) {
    shape_box(&k->shape, lo, hi);
    kit_place(k, kit_mesh(k, SHAPE_NORMALS), kit_material(k, paint_grey(0.7), 1), affine_identity());
}

// Returns a frame of the tabletop under an even white sky, with no fill.
static render_frame finish_under_sky(kit *k, gnr_output show) {
    render_frame frame = tabletop_finish(k);
    scene_sky *sky = &k->scene->sky;
    for (int i = 0; i < 3; i++)
        sky->zenith[i] = sky->horizon[i] = sky->ground[i] = WHITE;
    show_only(&frame, show);
    frame.sky_rays = GNR_STILL_SKY_RAYS;
    return frame;
}

// The floor is the first instance and has the first material. The walls are as high as the canyon is wide.
static kit begin_canyon(scene *s) {
    kit k = kit_begin(s);
    tabletop_sheet(&k, -1, 1, 0, paint_grey(0.5));
    add_box(&k, (dvec3){-3, -1, -500}, (dvec3){-1, 2, 500});
    add_box(&k, (dvec3){1, -1, -500}, (dvec3){3, 2, 500});
    return k;
}

static double open_share_in_canyon(double x) {
    return ((1 - x) / hypot(1 - x, 2) + (1 + x) / hypot(1 + x, 2)) / 2;
}

TEST(a_canyons_floor_sees_the_sky_between_its_walls) {
    scene s;
    kit k = begin_canyon(&s);
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_SKY);
    frame.camera.half_height = CLOSE_UP;
    render_frame unfiltered = frame;
    unfiltered.sky_rays = 512;
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(4), paths); i < count; i++) {
        shot still = tabletop_draw_once(&s, paths[i], &frame),
             exact = tabletop_draw_once(&s, paths[i], &unfiltered);
        double squares = 0;
        for (size_t pixel = 0; pixel < COUNT_OF(still.linear); pixel++) {
            double x = CLOSE_UP * (((double)(pixel % TABLETOP_SIZE) + 0.5) * 2 / TABLETOP_SIZE - 1);
            assert_near(exact.linear[pixel][0], open_share_in_canyon(x), 0.01);
            squares += pow(still.linear[pixel][0] - open_share_in_canyon(x), 2);
        }
        assert_near(sqrt(squares) / TABLETOP_SIZE, 0, 0.01);
    }
    scene_free(&s);
}

// The sheet's far side is the floor of a canyon, and its near side is open. A second sheet lies on a slab.
TEST(a_sheet_shows_the_sky_that_its_far_side_sees) {
    scene s;
    kit k = kit_begin(&s);
    tabletop_sheet(&k, -1, 1, 0, paint_grey(1))->diffuse_transmission = 0.75f;
    add_box(&k, (dvec3){-3, -2, -500}, (dvec3){-1, 0, 500});
    add_box(&k, (dvec3){1, -2, -500}, (dvec3){1.5, 0, 500});
    tabletop_sheet(&k, 1.5, 3, 0, paint_grey(1))->diffuse_transmission = 0.75f;
    add_box(&k, (dvec3){1.5, -1, -500}, (dvec3){500, -0.001, 500});
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    shot got = tabletop_draw(r, &frame);
    for (int i = 0; i < 4; i++) {
        double x = 0.375 * i - 0.5625;
        assert_near(got.linear[tabletop_pixel(x)][0], 0.25 + 0.75 * open_share_in_canyon(x), 0.03);
    }
    assert_near(got.linear[tabletop_pixel(1.9)][0], 0.25, 0.01);

    // The sheets fill 5/8 of the view, and a picture of the open sky traces only the sides that are seen.
    gnr_stats both, seen;
    failure why;
    assert_true(render_finish(r, &both, &why));
    show_only(&frame, GNR_OUTPUT_SKY);
    tabletop_draw(r, &frame);
    assert_true(render_finish(r, &seen, &why));
    assert_near((double)both.sky_rays / (double)seen.sky_rays, 1.625, 0.01);

    // Within the contact reach, the slab returns 0.7 of what the sheet passes to it.
    s.fill.contact_reach = 0.01f;
    show_only(&frame, GNR_OUTPUT_PICTURE);
    assert_near(tabletop_draw(r, &frame).linear[tabletop_pixel(1.9)][0], 0.25 + 0.75 * 0.7 * 0.75, 0.01);
    render_destroy(r);
    scene_free(&s);
}

TEST(nothing_blocks_the_sky_with_no_rays_or_no_shadows) {
    scene s;
    kit k = begin_canyon(&s);
    render_frame shadowed = finish_under_sky(&k, GNR_OUTPUT_PICTURE), rayless = shadowed, off = shadowed;
    rayless.sky_rays = 0;
    off.shadows = GNR_SHADOWS_OFF;
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(&s, &setup);
    gnr_stats stats;
    failure why;
    assert_near(tabletop_draw(r, &shadowed).linear[tabletop_pixel(0)][0], 0.5 * open_share_in_canyon(0),
                0.01);
    assert_true(render_finish(r, &stats, &why));
    assert_true(stats.sky_rays > 0 && stats.shadow_rays == 0 && stats.pass_ms[GNR_PASS_SKY] > 0);
    for (int i = 0; i < 2; i++) {
        shot taken = tabletop_draw(r, i ? &rayless : &off);
        assert_grey(taken, 0, 0.5);
        assert_true(render_finish(r, &stats, &why));
        assert_int_equal(stats.sky_rays, 0);
    }
    render_destroy(r);
    scene_free(&s);
}

static double middle_of_floor(const scene *s, const render_frame *frame) {
    return tabletop_draw_once(s, tabletop_setup(4), frame).linear[tabletop_pixel(0)][0];
}

TEST(the_fill_takes_the_place_of_the_sky_beyond_the_contact_reach) {
    scene s;
    kit k = begin_canyon(&s);
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    double open = open_share_in_canyon(0), dark = middle_of_floor(&s, &frame);
    s.fill = (scene_fill){.luminance = {WHITE / 2, WHITE / 2, WHITE / 2}, .contact_reach = 0.5f};
    assert_near(middle_of_floor(&s, &frame), 0.5 * (open + (1 - open) / 2), 0.01);
    // Near walls return only a little of the floor's own light.
    s.fill.contact_reach = 1000;
    assert_between(middle_of_floor(&s, &frame), dark, 1.3 * dark);
    scene_free(&s);
}

static dvec3 paint_occlusion(double u, double v, const void *context) {
    (void)u, (void)v, (void)context;
    return paint_grey(0.6);
}

// The texture is lighter than what the rays find under the walls, and darker than it on top of them.
TEST(an_occlusion_texture_and_the_rays_do_not_both_count) {
    scene s;
    kit k = begin_canyon(&s);
    tabletop_sheet(&k, 1.2, 2, 2.01, paint_grey(0.5));
    uint32_t image = kit_image(&k, 1, 1, paint_occlusion, NULL);
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    s.fill.contact_reach = 1000;
    double bare = middle_of_floor(&s, &frame);
    s.materials[0].textures[SCENE_SLOT_OCCLUSION].image =
        kit_last_material(&k)->textures[SCENE_SLOT_OCCLUSION].image = image;
    shot taken = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_grey(taken, 0, bare);
    assert_grey(taken, 1.6, 0.5 * 0.6);
    scene_free(&s);
}

// The camera sees through the roof from above, since it has one side.
TEST(a_mirror_under_a_roof_reflects_no_sky) {
    scene s;
    kit k = kit_begin(&s);
    scene_material *mirror = tabletop_sheet(&k, -2, 2, 0, paint_grey(1));
    mirror->metallic = 1;
    mirror->roughness = 0;
    shape_polygon(&k.shape, (dvec3[]){{0, 0.2, -9}, {9, 0.2, -9}, {9, 0.2, 9}, {0, 0.2, 9}}, 4);
    kit_place(&k, kit_mesh(&k, 0), 0, affine_identity());
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    shot taken = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_between(taken.linear[tabletop_pixel(1.8)][0], 0, 0.01);
    assert_between(taken.linear[tabletop_pixel(-1.8)][0], 0.97, 1.01);
    scene_free(&s);
}

TEST(a_shadow_catcher_keeps_the_skys_shadow) {
    scene s;
    kit k = begin_canyon(&s);
    s.materials[0].catches_shadows = true;
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    shot taken = tabletop_draw_once(&s, tabletop_setup(4), &frame);
    assert_near(taken.linear[tabletop_pixel(0)][3], 1 - open_share_in_canyon(0), 0.015);
    scene_free(&s);
}

TEST(a_shadow_catcher_is_clear_where_the_skys_shadow_is_faint) {
    scene s;
    kit k = kit_begin(&s);
    tabletop_sheet(&k, -2, 2, 0, paint_grey(0.5))->catches_shadows = true;
    add_box(&k, (dvec3){10, -1, -500}, (dvec3){11, 3, 500});
    render_frame frame = finish_under_sky(&k, GNR_OUTPUT_PICTURE);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    frame.sky_rays = 256;
    // The wall hides 2% of the sky.
    assert_near(tabletop_draw_once(&s, tabletop_setup(4), &frame).linear[tabletop_pixel(0)][3], 0, 1.0 / 255);
    scene_free(&s);
}

// The room has a square window of this half width in its east wall, away from the default sun.
static kit begin_room(scene *s, double window) {
    kit k = kit_begin(s);
    for (int side = -1; side <= 1; side += 2) {
        add_box(&k, (dvec3){-2.1, 1.55 * side - 0.05, -2.1}, (dvec3){2.1, 1.55 * side + 0.05, 2.1});
        add_box(&k, (dvec3){-2.1, -1.6, 2.05 * side - 0.05}, (dvec3){2.1, 1.6, 2.05 * side + 0.05});
        double lo = side < 0 ? -2.1 : window, hi = side < 0 ? -window : 2.1;
        add_box(&k, (dvec3){2, lo, -2.1}, (dvec3){2.1, hi, 2.1});
        add_box(&k, (dvec3){2, -1.6, lo}, (dvec3){2.1, 1.6, hi});
    }
    add_box(&k, (dvec3){-2.1, -1.6, -2.1}, (dvec3){-2, 1.6, 2.1});
    return k;
}

static void stage_room(kit *k, stage_view *view) {
    finish_with_camera(k, (dvec3){0, 0, 1.5}, (dvec3){0, 0, -2});
    k->scene->has_look = false;
    stage_options options = stage_default_options();
    options.aspect = 1;
    failure why;
    assert_true(scene_stage(k->scene, &options, view, &why));
}

static scene staged_room(double window, double candela, stage_view *view) {
    scene s;
    kit k = begin_room(&s, window);
    if (candela > 0) {
        // A screen beside the lamp leaves the middle of the view in its shadow.
        kit_lamp_at(&k, (dvec3){0, 0, 1.8}, paint_grey(1), candela, INFINITY);
        add_box(&k, (dvec3){-0.05, -0.05, 1.6}, (dvec3){0.05, 0.05, 1.62});
    }
    stage_room(&k, view);
    return s;
}

static shot draw_room(const scene *s, uint32_t rays) {
    render_frame frame = plain_frame(s, 0);
    frame.sky_rays = rays;
    keep_floats(&frame);
    return tabletop_draw_once(s, tabletop_setup(4), &frame);
}

static double middle_of_room(double window, double candela, uint32_t rays) {
    stage_view view;
    scene s = staged_room(window, candela, &view);
    double level = draw_room(&s, rays).linear[tabletop_pixel(0)][1];
    scene_free(&s);
    return level;
}

TEST(a_sealed_unlit_room_is_black) {
    stage_view view;
    scene s = staged_room(0, 0, &view);
    for (uint32_t i = 0; i < COUNT_OF(qualities); i++) {
        shot taken = draw_room(&s, qualities[i]);
        for (size_t pixel = 0; pixel < COUNT_OF(taken.linear); pixel++)
            assert_rgba(taken.linear[pixel], 0, 0, 0, 1, 0);
    }
    assert_true(draw_room(&s, 0).linear[0][1] > 0.1);
    scene_free(&s);
}

TEST(a_room_with_a_window_is_pleasant_and_fades_as_it_closes) {
    for (uint32_t i = 0; i < COUNT_OF(qualities); i++)
        assert_between(middle_of_room(0.7, 0, qualities[i]), 0.2, 0.45);
    assert_between(middle_of_room(0.1, 0, GNR_STILL_SKY_RAYS), 1e-3, 0.15);
}

TEST(a_lamps_shadow_is_filled_by_its_own_light_in_any_units) {
    double level = middle_of_room(0, 50, GNR_STILL_SKY_RAYS);
    assert_between(level, 0.1, 0.3);
    assert_near(middle_of_room(0, 5e-4, GNR_STILL_SKY_RAYS), level, 0.01);

    stage_view view;
    scene s = staged_room(0, 50, &view);
    s.lights[0].intensity = 0;
    sun_mount_pose(&view.sun, &s, (bearing){NAN, NAN}, SCENE_NONE, 0);
    assert_near(draw_room(&s, GNR_STILL_SKY_RAYS).linear[tabletop_pixel(0)][1], 0, 0);
    scene_free(&s);
}

TEST(a_glowing_panel_lights_a_sealed_room) {
    for (int is_unlit = 0; is_unlit < 2; is_unlit++) {
        scene s;
        kit k = begin_room(&s, 0);
        add_box(&k, (dvec3){-0.6, 1.45, -0.6}, (dvec3){0.6, 1.5, 0.6});
        scene_material *panel = kit_last_material(&k);
        panel->unlit = is_unlit;
        for (int i = 0; i < 3; i++)
            panel->emissive[i] = is_unlit ? 0 : 1;
        stage_view view;
        stage_room(&k, &view);
        assert_between(draw_room(&s, GNR_REAL_TIME_SKY_RAYS).linear[tabletop_pixel(0)][1], 0.2, 0.45);
        scene_free(&s);
    }
}

TEST(the_sky_outside_does_not_shape_a_sealed_rooms_contact_shadows) {
    stage_view view;
    scene s = staged_room(0, 50, &view);
    s.fill.contact_reach = 2;
    shot by_day = draw_room(&s, GNR_REAL_TIME_SKY_RAYS);
    for (int i = 0; i < 3; i++)
        s.sky.ground[i] *= 100;
    shot lit_from_below = draw_room(&s, GNR_REAL_TIME_SKY_RAYS);
    assert_memory_equal(by_day.linear, lit_from_below.linear, sizeof by_day.linear);
    scene_free(&s);
}

#define FILM_WIDTH 320
#define FILM_HEIGHT 180
#define FILM_AREA ((size_t)FILM_WIDTH * FILM_HEIGHT)

typedef struct film_frame {
    sight camera;
    float depths[FILM_AREA][4], normals[FILM_AREA][4], shares[FILM_AREA][4];
} film_frame;

// The camera runs ahead, since the traffic that passes a wall really does change its light.
static void film(renderer *r, scene *s, double time, double lead, film_frame *f) {
    scene_pose(s, SCENE_NONE, time + lead);
    f->camera = sight_of(s, FILM_WIDTH, FILM_HEIGHT, 1);
    scene_pose(s, SCENE_NONE, time);
    const gnr_output shows[] = {GNR_OUTPUT_DEPTH, GNR_OUTPUT_NORMALS, GNR_OUTPUT_SKY};
    float *planes[] = {f->depths[0], f->normals[0], f->shares[0]};
    for (uint32_t i = 0; i < COUNT_OF(shows); i++) {
        render_frame frame = plain_frame(s, 0);
        frame.world_from_camera = f->camera.world_from_camera;
        show_only(&frame, shows[i]);
        frame.sky_rays = GNR_REAL_TIME_SKY_RAYS;
        keep_floats(&frame);
        submit_frame(r, &frame);
        failure why;
        assert_true(read_floats(r, planes[i], &why));
    }
}

// Returns whether the 7 x 7 pixels around one lie on one upright wall.
static bool is_on_wall(const film_frame *f, int x, int y) {
    if (x < 3 || y < 3 || x >= FILM_WIDTH - 3 || y >= FILM_HEIGHT - 3)
        return false;
    dvec3 normal = dvec3_from_floats(f->normals[y * FILM_WIDTH + x]);
    bool is_flat = fabs(normal.y) < 0.1;
    // One over the depth is linear on a plane.
    for (int i = 0, centre = y * FILM_WIDTH + x; i < 49; i++) {
        int step = (i / 7 - 3) * FILM_WIDTH + i % 7 - 3;
        double bend =
            f->depths[centre][0] * (1 / f->depths[centre + step][0] + 1 / f->depths[centre - step][0]) - 2;
        is_flat &= fabs(bend) < 1e-4;
    }
    return is_flat;
}

// Returns the RMS change of the sky's share at the points of walls that both frames show.
static double change_on_walls(const film_frame *from, const film_frame *to) {
    affine camera_from_world = affine_inverse(&to->camera.world_from_camera);
    double focal = FILM_HEIGHT / 2.0 / tan(to->camera.lens.vertical_fov / 2), sum = 0, count = 0;
    for (int i = 0; i < FILM_WIDTH * FILM_HEIGHT; i++) {
        dvec3 step =
            dvec3_scale(sight_sample_ray(&from->camera, (size_t)i, 0, 0).direction, from->depths[i][0]);
        dvec3 seen = affine_point(&camera_from_world, dvec3_add(sight_eye(&from->camera), step));
        if (!is_on_wall(from, i % FILM_WIDTH, i / FILM_WIDTH) || seen.z >= 0)
            continue;
        int x = (int)(FILM_WIDTH / 2.0 - focal * seen.x / seen.z),
            y = (int)(FILM_HEIGHT / 2.0 + focal * seen.y / seen.z);
        if (is_on_wall(to, x, y) && fabs(to->depths[y * FILM_WIDTH + x][0] / seen.z + 1) < 0.01) {
            sum += pow(to->shares[y * FILM_WIDTH + x][0] - from->shares[i][0], 2);
            count++;
        }
    }
    assert_between(count, 300, FILM_AREA);
    return sqrt(sum / count);
}

TEST(the_towns_walls_do_not_flicker_as_the_camera_moves) {
    scene s = reference_named("town");
    gnr_renderer_desc setup = plain_setup(FILM_WIDTH, FILM_HEIGHT, 1);
    renderer *r = start_renderer(&s, &setup);
    film_frame *frames = zeroed(2, sizeof *frames);
    for (int part = 1; part <= 3; part++) {
        film(r, &s, s.drive_duration * part / 8, 0, &frames[0]);
        film(r, &s, s.drive_duration * part / 8, 1.0 / 30, &frames[1]);
        assert_between(change_on_walls(&frames[0], &frames[1]), 0, 0.025);
    }
    film(r, &s, s.drive_duration * 3 / 8, 0, &frames[1]);
    assert_memory_equal(frames[0].shares, frames[1].shares, sizeof frames->shares);
    free(frames);
    render_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_canyons_floor_sees_the_sky_between_its_walls),
        cmocka_unit_test(a_sheet_shows_the_sky_that_its_far_side_sees),
        cmocka_unit_test(nothing_blocks_the_sky_with_no_rays_or_no_shadows),
        cmocka_unit_test(the_fill_takes_the_place_of_the_sky_beyond_the_contact_reach),
        cmocka_unit_test(an_occlusion_texture_and_the_rays_do_not_both_count),
        cmocka_unit_test(a_mirror_under_a_roof_reflects_no_sky),
        cmocka_unit_test(a_shadow_catcher_keeps_the_skys_shadow),
        cmocka_unit_test(a_shadow_catcher_is_clear_where_the_skys_shadow_is_faint),
        cmocka_unit_test(a_sealed_unlit_room_is_black),
        cmocka_unit_test(a_room_with_a_window_is_pleasant_and_fades_as_it_closes),
        cmocka_unit_test(a_lamps_shadow_is_filled_by_its_own_light_in_any_units),
        cmocka_unit_test(a_glowing_panel_lights_a_sealed_room),
        cmocka_unit_test(the_sky_outside_does_not_shape_a_sealed_rooms_contact_shadows),
        cmocka_unit_test(the_towns_walls_do_not_flicker_as_the_camera_moves),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
