// No light of a soft lamp crosses a closed surface, and the lamp's own side stays lit.
#include "room.h"

static void assert_room_holds(room r, uint32_t rays, double blur) {
    gnr_tracer tracers[3];
    for (uint32_t i = 0, count = share_tracers(tracers); i < count; i++) {
        shares a = shares_trace(tracers[i], &r.scene, &r.sight, rays);
        assert_walls_hold(&r, &a, blur);
        free(a.values);
    }
    scene_free(&r.scene);
}

TEST(a_wall_stops_a_lamp_of_any_radius) {
    assert_room_holds(room_make(SCENE_ALPHA_OPAQUE, false), 32, 0.02);
    assert_room_holds(room_make(SCENE_ALPHA_OPAQUE, true), 64, 0.02);
}

TEST(the_filter_carries_no_light_across_even_with_one_ray) {
    assert_room_holds(room_make(SCENE_ALPHA_OPAQUE, true), 1, 0.35);
}

TEST(a_cut_out_wall_stops_it_too) {
    assert_room_holds(room_make(SCENE_ALPHA_MASK, true), 32, 0.02);
}

// The filter takes the step between one pane and two for noise, and blurs it.
TEST(a_wall_of_glass_dims_it_once) {
    assert_room_holds(room_make(SCENE_ALPHA_BLEND, true), 32, 0.2);
}

TEST(no_fan_crosses_a_wall_of_many_triangles) {
    assert_room_holds(room_make_tiled(SCENE_ALPHA_OPAQUE, true), 32, 0.02);
    assert_room_holds(room_make_tiled(SCENE_ALPHA_BLEND, true), 32, 0.2);
}

// The ball holds some of the floor behind the wall, and its top is a little under the wall's.
static void assert_no_light_passes_over(gnr_tracer tracer) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 6, paint_grey(1));
    shape_polygon(&k.shape, (const dvec3[]){{0, -1, -9}, {0, -1, 9}, {0, 3.1, 9}, {0, 3.1, -9}}, 4);
    kit_place(&k, kit_mesh(&k, 0), 0, affine_identity());
    kit_lamp_at(&k, (dvec3){-0.1, 0.5, 0}, paint_grey(1), 1, INFINITY);
    s.lights->size = 2;
    finish_with_camera(&k, (dvec3){2, 3, 0}, (dvec3){2, 0, 0});
    sight v = sight_of(&s, 16, 16, 1);
    shares behind = shares_trace(tracer, &s, &v, DEFAULT_RAYS);
    s.lights->size = 4;
    shares taller = shares_trace(tracer, &s, &v, DEFAULT_RAYS);
    assert_int_equal(shares_count_lit(&behind), 0);
    assert_true(shares_count_lit(&taller) > 0);
    free(behind.values);
    free(taller.values);
    scene_free(&s);
}

TEST(a_ball_lights_over_a_wall_only_if_it_is_taller) {
    for_each_share_tracer(assert_no_light_passes_over);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wall_stops_a_lamp_of_any_radius),
        cmocka_unit_test(the_filter_carries_no_light_across_even_with_one_ray),
        cmocka_unit_test(a_ball_lights_over_a_wall_only_if_it_is_taller),
        cmocka_unit_test(a_cut_out_wall_stops_it_too),
        cmocka_unit_test(a_wall_of_glass_dims_it_once),
        cmocka_unit_test(no_fan_crosses_a_wall_of_many_triangles),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_share_tracers, close_share_tracers);
}
