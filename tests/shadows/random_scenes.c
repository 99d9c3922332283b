// Camera rays and shadow rays against Embree, on seeded random scenes.
#include "jumble.h"
#include "support/scenes.h"
#include "verify.h"

// No multiple of a tile.
#define WIDTH 61
#define HEIGHT 43

static void verify_jumble(jumble j, uint32_t samples, tally *sum) {
    sight v = sight_of(&j.scene, WIDTH, HEIGHT, samples);
    verify_scene(&j.scene, &j.masks, &v, sum);
    scene_free(&j.scene);
}

TEST(random_scenes_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 0; seed < 12; seed++)
        verify_jumble(jumble_make(seed, 2 + seed * 11, 1 + seed * 3 % 10), seed % 3 ? 1 : 4, &sum);
    assert_mostly_judged(&sum, 0.95);
}

TEST(a_hundred_lights_match_embree) {
    tally sum = {0};
    verify_jumble(jumble_make(21, 40, 100), 1, &sum);
    assert_mostly_judged(&sum, 0.95);
}

TEST(orthographic_views_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 30; seed < 33; seed++) {
        jumble j = jumble_make(seed, 50, 6);
        j.scene.cameras->orthographic = true;
        j.scene.cameras->half_height = 4;
        verify_jumble(j, seed % 2 ? 4 : 1, &sum);
    }
    assert_mostly_judged(&sum, 0.95);
}

// The first lies across the corner of eight cells.
TEST(distant_scenes_match_embree) {
    static const dvec3 origins[] = {{32, -32, 96}, {-6378137.3, 1200.7, 4510023.9}};
    tally sum = {0};
    for (uint32_t i = 0; i < COUNT_OF(origins); i++) {
        jumble j = jumble_make(40 + i, 50, 6);
        shift_scene(&j.scene, origins[i]);
        verify_jumble(j, 1, &sum);
    }
    assert_mostly_judged(&sum, 0.95);
}

// LP_NATIVE_VECTOR_WIDTH sets the size of lavapipe's subgroups.
TEST(subgroups_have_the_size_asked_for) {
    const char *bits = getenv("LP_NATIVE_VECTOR_WIDTH");
    print_message("subgroups of %u\n", test_host.own.lanes);
    if (bits && test_host.own.limits_loops)
        assert_int_equal(32 * test_host.own.lanes, strtol(bits, NULL, 10));
    else
        assert_in_range(test_host.own.lanes, 4, 128);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_embree),        cmocka_unit_test(a_hundred_lights_match_embree),
        cmocka_unit_test(orthographic_views_match_embree),   cmocka_unit_test(distant_scenes_match_embree),
        cmocka_unit_test(subgroups_have_the_size_asked_for),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
