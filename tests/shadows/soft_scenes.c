// Soft shadows in whole scenes: against Embree, against many rays, and against themselves.
#include "jumble.h"
#include "quality.h"
#include "verify.h"

static tally verify_softened(jumble j) {
    jumble_soften(&j);
    sight v = sight_of(&j.scene, 37, 23, 1);
    tally sum = {0};
    if (is_cpu_chosen())
        verify_cpu_device(&j.scene, &v, &sum);
    else
        verify_scene(&j.scene, &j.masks, &v, &sum);
    scene_free(&j.scene);
    assert_mostly_judged(&sum, 0.8);
    return sum;
}

TEST(unfiltered_penumbrae_match_embree) {
    assert_in_range(verify_softened(jumble_make(71, 60, 5)).partial, 100, SIZE_MAX);
    assert_in_range(verify_softened(jumble_make(72, 60, 5)).partial, 100, SIZE_MAX);
}

TEST(the_default_quality_is_near_1024_rays) {
    assert_near_reference(reference_named("shadows"), 180, 45);
}

static void assert_same_shares(const answers *a, const answers *b, uint32_t light) {
    for (size_t i = 0; i < sight_sample_count(&a->sight); i++)
        assert_near(answers_share(a, i, light), answers_share(b, i, light), 0);
}

// Light 2 never has a size.
static void assert_sizes_leave_no_trace(gn_tracer tracer) {
    jumble j = jumble_make(71, 60, 4);
    sight v = sight_of(&j.scene, 48, 27, 4);
    mirror m = mirror_whole(&test_host, tracer, &j.scene, &j.masks);
    answers hard = answers_draw(&test_host, &m, &v);
    jumble_soften(&j);
    assert_ok(mirror_put_all(&m));
    answers soft = answers_draw(&test_host, &m, &v), again = answers_draw(&test_host, &m, &v);
    for (uint32_t light = 0; light < j.scene.light_count; light++) {
        assert_same_shares(&again, &soft, light);
        j.scene.lights[light].size = 0;
    }
    assert_same_shares(&soft, &hard, 2);
    assert_true(answers_count_differences(&soft, &hard) > 0);

    assert_ok(mirror_put_all(&m));
    answers hardened = answers_for(&test_host, &v, &j.scene);
    hardened.penumbra_rays = GN_MAX_PENUMBRA_RAYS;
    answers_fill(&hardened, &test_host, &m);
    assert_int_equal(answers_count_differences(&hardened, &hard), 0);
    assert_int_equal(hardened.stats.shadow_rays, hard.stats.shadow_rays);
    assert_int_equal(hardened.stats.mask_bytes, hard.stats.mask_bytes);
    answers *all[] = {&hard, &soft, &again, &hardened};
    for (size_t i = 0; i < 4; i++)
        answers_free(&test_host, all[i]);
    mirror_close(&m);
    scene_free(&j.scene);
}

TEST(a_frame_repeats_and_size_0_is_the_hard_path) {
    for_each_tracer(assert_sizes_leave_no_trace);
}

static void assert_rays_go_to_penumbrae(gnr_tracer tracer) {
    scene s = reference_named("shadows");
    s.light_count = 1;
    s.lights->size = (float)radians(0.53 / 2);
    sight v = sight_of(&s, 320, 180, 1);
    shares a = shares_trace(tracer, &s, &v, DEFAULT_RAYS);
    double rays = (double)a.shadow_rays / (double)a.covered_pixels;
    print_message("%s: %.2f rays a pixel\n", a.tracer, rays);
    free(a.values);
    scene_free(&s);
    assert_true(rays > 0 && rays < 8);
}

TEST(rays_are_spent_in_penumbrae) {
    for_each_share_tracer(assert_rays_go_to_penumbrae);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unfiltered_penumbrae_match_embree),
        cmocka_unit_test(the_default_quality_is_near_1024_rays),
        cmocka_unit_test(rays_are_spent_in_penumbrae),
    };
    const struct CMUnitTest library_tests[] = {cmocka_unit_test(a_frame_repeats_and_size_0_is_the_hard_path)};
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_share_tracers, close_share_tracers) +
           run_unless_cpu(library_tests, open_test_host, close_test_host);
}
