// The parts of the viewer that need no window.
#include "cli/sandbox.h"
#include "viewer/actions.h"
#include "viewer/pace.h"

#include <stdio.h>
#include <string.h>

typedef struct device {
    double seconds_a_frame, seconds_a_pixel;
} device;

static int draw_on(device d, pace *p, pace_need need) {
    int level = pace_choose(p, need);
    uint32_t size[2];
    pace_size(p, level, size);
    pace_record(p, level, d.seconds_a_frame + d.seconds_a_pixel * size[0] * size[1]);
    return level;
}

TEST(a_fast_device_keeps_every_pixel_even_after_a_stall) {
    const device fast = {0.001, 0.008 / (2560 * 1440)};
    pace p = {.size = {2560, 1440}};
    for (int stall = 0; stall < 2; stall++) {
        for (int frame = 0; frame < 20; frame++)
            assert_true(draw_on(fast, &p, PACE_MOTION) == 0 || frame < 3);
        pace_record(&p, 0, 5);
    }
}

TEST(a_slow_device_moves_at_one_low_level_and_then_sharpens_to_the_full_size) {
    for (int slowness = 0; slowness < 62; slowness++) {
        const device slow = {0.005, 0.05 * pow(1.13, slowness) / (1280 * 720)};
        pace p = {.size = {1280, 720}};
        for (int frame = 0; frame < 8; frame++)
            draw_on(slow, &p, PACE_MOTION);
        int level = p.level;
        for (int frame = 0; frame < 8; frame++)
            assert_int_equal(draw_on(slow, &p, PACE_MOTION), level);
        assert_in_range(level, 1, 7);
        assert_true(level == 7 || p.seconds <= 1.0 / 25);
        assert_true(p.seconds > 1.0 / 75);
        for (int step = 0; step < 3; step++)
            draw_on(slow, &p, PACE_SHARPEN);
        assert_int_equal(p.level, 0);
    }
}

static double eye_gap(const rig_pose *pose, const affine *camera) {
    affine own = rig_camera(pose);
    return dvec3_length(dvec3_sub(affine_column(&own, 3), affine_column(camera, 3))) +
           dvec3_length(dvec3_sub(affine_column(&own, 2), affine_column(camera, 2)));
}

TEST(the_rig_takes_over_in_place_and_never_turns_over_the_top) {
    affine camera = affine_look_at((dvec3){1e5, 2, 3}, (dvec3){1e5 + 1, 0, 1});
    rig r = rig_from_camera(&camera, (dvec3){1e5, -1, 0});
    assert_near(eye_gap(&r.shown, &camera), 0, 1e-9);
    rig_set_pivot(&r, (dvec3){1e5, 7, 7});
    assert_near(eye_gap(&r.shown, &camera), 0, 1e-9);
    assert_false(rig_ease(&r, 1));
    rig_orbit(&r, 0, 10);
    affine above = rig_camera(&r.goal);
    assert_true(above.m[1][1] > 0 && above.m[1][2] > 0.999);
}

TEST(easing_ends_and_does_not_depend_on_the_frame_rate) {
    affine camera = affine_look_at((dvec3){0, 2, 3}, (dvec3){0, 0, 0});
    rig fine = rig_from_camera(&camera, (dvec3){0, 0, 0});
    rig_orbit(&fine, 1, 0.2);
    rig_zoom(&fine, (dvec3){1, 0, 0}, 0.5);
    rig coarse = fine;
    for (int frame = 0; frame < 10; frame++)
        assert_true(rig_ease(&fine, 0.005));
    rig_ease(&coarse, 0.05);
    camera = rig_camera(&coarse.shown);
    assert_near(eye_gap(&fine.shown, &camera), 0, 1e-9);
    assert_true(eye_gap(&fine.goal, &camera) > 0.1);
    for (int frame = 0; rig_ease(&fine, 1.0 / 60); frame++)
        assert_true(frame < 30);
}

// Presses a bracket over a scene of one light, and returns the size that its flag is left with.
static double press_bracket(bool is_sun, double flag_value, float own_size, int key) {
    gnr_light_desc light = gnr_default_light();
    light.kind = is_sun ? GNR_LIGHT_SUN : GNR_LIGHT_POINT;
    light.radius = own_size;
    session s = {.shot.scene = gnr_create_scene(NULL),
                 .settings = {.sun_angle = flag_value, .light_radius = flag_value}};
    assert_true(gnr_add_light(s.shot.scene, &light, NULL, NULL));
    actions_press(&(action_context){.session = &s}, &(event){.kind = EVENT_PRESS, .code = key});
    double size = is_sun ? s.settings.sun_angle : s.settings.light_radius;
    assert_true(gnr_get_light(s.shot.scene, 0, &light, NULL));
    assert_near(light.radius, is_sun ? radians(size / 2) : size, 1e-6 * size);
    gnr_destroy_scene(s.shot.scene);
    return size;
}

TEST(softer_and_harder_never_go_the_other_way) {
    for (int is_sun = 0; is_sun < 2; is_sun++) {
        double most = is_sun ? WIDEST_SUN_ANGLE : FARTHEST;
        for (int i = 1; i < 100; i++) {
            double size = most * pow(0.75, i);
            assert_true(press_bracket(is_sun, size, 0, GLFW_KEY_RIGHT_BRACKET) > size);
            assert_true(press_bracket(is_sun, size, 0, GLFW_KEY_LEFT_BRACKET) < size);
        }
        assert_near(press_bracket(is_sun, most, 0, GLFW_KEY_RIGHT_BRACKET), most, 0);
        assert_near(press_bracket(is_sun, 0, 0, GLFW_KEY_LEFT_BRACKET), 0, 0);
    }
    assert_near(press_bracket(true, NAN, 0, GLFW_KEY_RIGHT_BRACKET), 0.53, 0);
    assert_near(press_bracket(true, 20, 0, GLFW_KEY_RIGHT_BRACKET), 50, 0);
    assert_near(press_bracket(true, 90, 0, GLFW_KEY_LEFT_BRACKET), 50, 0);
    assert_near(press_bracket(false, NAN, 0.1f, GLFW_KEY_RIGHT_BRACKET), 0.2, 0);
    assert_near(press_bracket(false, NAN, 0.1f, GLFW_KEY_LEFT_BRACKET), 0.05, 0);
}

TEST(the_manual_has_every_key) {
    const char *manual = read_document("docs/viewer.md");
    for (const binding *b = bindings; b->input; b++) {
        char cell[64];
        snprintf(cell, sizeof cell, "| `%s`", b->input);
        if (*b->input && !strstr(manual, cell))
            fail_msg("docs/viewer.md lacks %s", b->input);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_device_keeps_every_pixel_even_after_a_stall),
        cmocka_unit_test(a_slow_device_moves_at_one_low_level_and_then_sharpens_to_the_full_size),
        cmocka_unit_test(the_rig_takes_over_in_place_and_never_turns_over_the_top),
        cmocka_unit_test(easing_ends_and_does_not_depend_on_the_frame_rate),
        cmocka_unit_test(softer_and_harder_never_go_the_other_way),
        cmocka_unit_test(the_manual_has_every_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
