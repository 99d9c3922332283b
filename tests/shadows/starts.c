// The beam's walks from a light's starts, against its walks from the roots. A view affords starts for one light in
// about 4,096 pixels, so a whole view has them here, and a region of a few tiles has none.
#include "jumble.h"
#include "room.h"
#include "shadows/view.h"

#define WIDTH 160
#define HEIGHT 128
#define LIGHTS 5
#define SIDE 32 // of a region

static answers draw_region(const mirror *m, const sight *v, gn_region region, bool has_starts) {
    sight part = *v;
    part.width = region.width;
    part.height = region.height;
    answers a = answers_for(&test_host, &part, m->scene);
    a.whole = v;
    gn_view_desc desc = view_desc_of(v);
    gn_view *view;
    assert_ok(gn_create_view(m->world, &desc, &view));
    assert_ok(gn_set_region(view, &region));
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, v));
    assert_ok(answers_record(&a, &test_host, view, commands));
    host_submit(&test_host);
    host_finish(&test_host);
    assert_int_equal(view->ranges[VIEW_STARTS] != NULL, has_starts);
    gn_destroy_view(view);
    return a;
}

static void assert_starts_change_nothing(jumble j) {
    sight v = sight_of(&j.scene, WIDTH, HEIGHT, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks);
    gn_region region = {sizeof region, 0, 0, WIDTH, HEIGHT, 0, UINT32_MAX};
    answers whole = draw_region(&m, &v, region, true);
    assert_in_range(answers_count_lit(&whole), WIDTH * HEIGHT / 4, WIDTH * HEIGHT * (LIGHTS - 1));
    region.width = region.height = SIDE;
    for (region.y = 0; region.y < HEIGHT; region.y += SIDE) {
        for (region.x = 0; region.x < WIDTH; region.x += SIDE) {
            answers part = draw_region(&m, &v, region, false);
            for (size_t i = 0; i < (size_t)SIDE * SIDE * LIGHTS; i++) {
                size_t pixel = i / LIGHTS, same = (region.y + pixel / SIDE) * WIDTH + region.x + pixel % SIDE;
                uint32_t light = (uint32_t)(i % LIGHTS);
                assert_near(answers_share(&part, pixel, light), answers_share(&whole, same, light), 0);
            }
            answers_free(&test_host, &part);
        }
    }
    answers_free(&test_host, &whole);
    mirror_close(&m);
    scene_free(&j.scene);
}

TEST(starts_change_no_answer) {
    for (uint32_t seed = 50; seed < 58; seed += 2) {
        jumble j = jumble_make(seed, 17 * (seed - 49), LIGHTS);
        if (seed % 4 == 0)
            shift_scene(&j.scene, (dvec3){-6378137.3, 1200.7, 4510023.9});
        assert_starts_change_nothing(j);
    }
}

TEST(starts_change_no_share_of_light_through_glass) {
    jumble j = jumble_make(64, 120, LIGHTS);
    jumble_glaze(&j);
    assert_starts_change_nothing(j);
}

// A fan's beams end all over a lamp's disc, and so in other octants than their own.
TEST(no_fan_from_a_start_crosses_a_wall) {
    room r = room_make_tiled(SCENE_ALPHA_OPAQUE, true);
    uint32_t light_count = r.scene.light_count;
    r.scene.light_count = 4;
    r.sight = sight_of(&r.scene, 128, 128, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &r.scene, NULL);
    answers a = draw_region(&m, &r.sight, (gn_region){sizeof(gn_region), 0, 0, 128, 128, 0, UINT32_MAX}, true);
    assert_walls_hold(&r, &a, 0.02);
    answers_free(&test_host, &a);
    mirror_close(&m);
    r.scene.light_count = light_count;
    scene_free(&r.scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(starts_change_no_answer),
        cmocka_unit_test(starts_change_no_share_of_light_through_glass),
        cmocka_unit_test(no_fan_from_a_start_crosses_a_wall),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
