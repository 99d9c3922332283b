// Translucent meshes: the light that they let through, and their layers.
#include "jumble.h"
#include "verify.h"

#define PANES 4

static const float alphas[PANES] = {0.25f, 0.5f, 0.1f, 0.7f};

// Pane i lies at a height of 3 + i, over x > i - 2. The camera looks straight down from below them, with a
// pixel's centre on each point of their diagonals.
static sight stack_panes(scene *s) {
    kit k = kit_begin(s);
    kit_ground(&k, 20, paint_grey(1));
    for (uint32_t i = 0; i < PANES; i++) {
        shape_plane(&k.shape, 4, 4);
        kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(1), 1), shape_at(i + 2.0, 3.0 + i, 0));
        kit_last_material(&k)->alpha = SCENE_ALPHA_BLEND;
        kit_last_material(&k)->base_color[3] = alphas[i];
    }
    kit_sun(&k, (dvec3){0, -1, 0}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 2, 0}, (dvec3){0, 0, 0});
    s->cameras->orthographic = true;
    s->cameras->half_height = 4;
    return sight_of(s, 32, 32, 1);
}

static void assert_panes_multiply(gn_tracer tracer) {
    scene s;
    sight v = stack_panes(&s);
    answers a = answers_of_scene(&test_host, tracer, &s, NULL, &v);
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        double share = 1;
        for (uint32_t pane = 0; pane < PANES; pane++)
            share *= sight_sample_ray(&v, i, 0, 0).origin.x > pane - 2.0 ? 1 - alphas[pane] : 1;
        if (fabs(answers_share(&a, i, 0) - share) > 0.51 / 255)
            fail_msg("%s: pixel (%zu, %zu) reads %.3f, not %.3f", tracer_name(tracer), i % v.width,
                     i / v.width, answers_share(&a, i, 0), share);
    }
    answers_free(&test_host, &a);
    scene_free(&s);
}

TEST(each_pane_lets_through_its_share_once) {
    for_each_tracer(assert_panes_multiply);
}

TEST(panes_removed_after_the_world_is_recorded_stay_glass_in_that_frame) {
    scene s;
    sight v = stack_panes(&s);
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, &s, NULL);
    answers before = answers_draw(&test_host, &m, &v), after = answers_for(&test_host, &v, &s);
    gn_view_desc desc = view_desc_of(&v);
    gn_view *view;
    assert_ok(gn_create_view(m.world, &desc, &view));
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&m, commands, &v));
    for (uint32_t pane = 0; pane < PANES; pane++)
        assert_ok(mirror_drop_instance(&m, 1 + pane));
    assert_ok(answers_record(&after, &test_host, view, commands));
    host_submit(&test_host);
    host_finish(&test_host);
    assert_memory_equal(before.shares->mapped, after.shares->mapped, sight_sample_count(&v) * sizeof(float));
    answers_free(&test_host, &before);
    answers_free(&test_host, &after);
    mirror_close(&m);
    scene_free(&s);
}

static tally verify_glazed(uint32_t seed, uint32_t layer) {
    jumble j = jumble_make(seed, 100, 5);
    jumble_glaze(&j);
    sight v = sight_of(&j.scene, 61, 43, 1);
    tally sum = {0};
    verify_layer(&j.scene, &j.masks, &v, layer, &sum);
    scene_free(&j.scene);
    assert_mostly_judged(&sum, 0.9);
    return sum;
}

TEST(light_through_glass_matches_embree) {
    for (uint32_t seed = 50; seed < 56; seed += 2) {
        tally sum = verify_glazed(seed, 0);
        assert_in_range(sum.partial, sum.lit / 10, sum.lit);
    }
}

TEST(layers_and_their_shadows_match_embree) {
    for (uint32_t layer = 1; layer <= 3; layer++)
        assert_in_range(verify_glazed(50 + 2 * layer, layer).partial, 20, SIZE_MAX);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pane_lets_through_its_share_once),
        cmocka_unit_test(panes_removed_after_the_world_is_recorded_stay_glass_in_that_frame),
        cmocka_unit_test(light_through_glass_matches_embree),
        cmocka_unit_test(layers_and_their_shadows_match_embree),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
