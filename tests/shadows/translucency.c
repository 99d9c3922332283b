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

static void add_glass(kit *k, float alpha, affine placement) {
    kit_place(k, kit_mesh(k, 0), kit_material(k, paint_grey(1), 1), placement);
    kit_last_material(k)->alpha = SCENE_ALPHA_BLEND;
    kit_last_material(k)->base_color[3] = alpha;
}

#define LAMPS 16

// The camera looks down on the ground, under a sun and lamps that each light all of it. Instance 1 is a pane.
static gn_stats light_yard(dvec3 pane, uint8_t pane_mask, uint64_t budget) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 20, paint_grey(1));
    shape_plane(&k.shape, 0.1, 0.1);
    add_glass(&k, 0.5f, shape_at(pane.x, pane.y, pane.z));
    kit_sun(&k, (dvec3){0.1, -1, 0}, paint_grey(1), 1);
    for (uint32_t i = 0; i < LAMPS; i++)
        kit_lamp_at(&k, (dvec3){0.1 * i, 6, 0}, paint_grey(1), 1, i % 2 ? 30 : INFINITY);
    finish_with_camera(&k, (dvec3){0, 8, 1}, (dvec3){0, 0, 0});
    shadow_masks masks;
    memset(&masks, 0xff, sizeof masks);
    masks.instances[1] = pane_mask;
    memset(masks.lights, 0x0f, sizeof masks.lights);

    sight v = sight_of(&s, 160, 128, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, &s, &masks);
    answers a = answers_for(&test_host, &v, &s);
    a.mask_budget = budget;
    answers_fill(&a, &test_host, &m);
    answers_free(&test_host, &a);
    mirror_close(&m);
    scene_free(&s);
    return a.stats;
}

// answers_fill fails if a budget takes any light's shadow.
TEST(only_the_tiles_that_glass_can_shade_take_bytes) {
    const uint64_t bits = (LAMPS + 1) * 160 * 128 / 8;
    const dvec3 in_view = {0, 0.5, 0};
    uint64_t plain = light_yard(in_view, 0, bits).mask_bytes;
    light_yard(in_view, 0xf0, bits);
    light_yard((dvec3){5000, 0.5, 0}, 0xff, bits);
    light_yard((dvec3){0, 0.5, 15}, 0xff, bits);
    assert_in_range(light_yard(in_view, 0xff, 0).mask_bytes, plain + 1, plain + bits);
}

static answers draw_in_view(gn_view *view, const mirror *m, const sight *v) {
    answers a = answers_for(&test_host, v, m->scene);
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, v));
    assert_ok(answers_record(&a, &test_host, view, commands));
    host_submit(&test_host);
    host_finish(&test_host);
    return a;
}

// A view remembers where glass may shade each light. The pane moves, and then the lamp, within bounds that
// stay the same.
TEST(the_bytes_follow_a_panes_shadow_from_frame_to_frame) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 20, paint_grey(1));
    shape_plane(&k.shape, 0.3, 0.3);
    add_glass(&k, 0.5f, shape_at(-2, 1, 0));
    kit_lamp_at(&k, (dvec3){0, 6, 0}, paint_grey(1), 1, INFINITY);
    finish_with_camera(&k, (dvec3){0, 8, 1}, (dvec3){0, 0, 0});
    sight v = sight_of(&s, 160, 128, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, &s, NULL);
    gn_view_desc desc = view_desc_of(&v);
    gn_view *view;
    assert_ok(gn_create_view(m.world, &desc, &view));
    for (int frame = 0; frame < 3; frame++) {
        if (frame == 1) {
            s.nodes[s.instances[1].node].world_from_node = shape_at(2, 1, 0);
            assert_ok(mirror_put_instance(&m, 1));
        } else if (frame == 2) {
            s.nodes[s.lights->node].world_from_node = shape_at(14, 6, 0);
            assert_ok(mirror_put_light(&m, 0));
        }
        answers kept = draw_in_view(view, &m, &v), fresh = answers_draw(&test_host, &m, &v);
        size_t partial = 0;
        for (size_t i = 0; i < sight_sample_count(&v); i++) {
            assert_near(answers_share(&kept, i, 0), answers_share(&fresh, i, 0), 0);
            partial += fmod(answers_share(&kept, i, 0), 1) > 0;
        }
        assert_in_range(partial, 10, SIZE_MAX);
        answers_free(&test_host, &kept);
        answers_free(&test_host, &fresh);
    }
    gn_destroy_view(view);
    mirror_close(&m);
    scene_free(&s);
}

// A clear triangle whose box holds the whole scene gives every light bytes everywhere, and dims none. Returns
// the count of partial answers, and frees the scene.
static size_t assert_as_with_bytes_everywhere(scene *s, const shadow_masks *masks, const sight *v) {
    kit k = {.scene = s, .shape = shape_begin()};
    shape_polygon(&k.shape, (const dvec3[]){{-90, 90, 90}, {90, -90, 90}, {90, 90, -90}}, 3);
    add_glass(&k, 0, affine_identity());
    scene_place(k.scene);
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, s, masks);
    answers wide = answers_draw(&test_host, &m, v);
    assert_ok(mirror_drop_instance(&m, s->instance_count - 1));
    answers narrow = answers_for(&test_host, v, s);
    size_t partial = 0;
    for (int by_id = 0; by_id < 2; by_id++) {
        narrow.by_id = by_id;
        answers_fill(&narrow, &test_host, &m);
        assert_true(narrow.stats.mask_bytes < wide.stats.mask_bytes);
        assert_int_equal(answers_count_differences(&narrow, &wide), 0);
        assert_memory_equal(narrow.shares->mapped, wide.shares->mapped,
                            sight_sample_count(v) * s->light_count * sizeof(float));
    }
    for (size_t i = 0; i < sight_sample_count(v) * s->light_count; i++)
        partial += fmodf(((const float *)narrow.shares->mapped)[i], 1) > 0;
    answers_free(&test_host, &wide);
    answers_free(&test_host, &narrow);
    mirror_close(&m);
    scene_free(s);
    return partial;
}

TEST(bits_beside_glass_change_no_answer) {
    size_t partial = 0;
    for (uint32_t seed = 0; seed < 8; seed++) {
        jumble j = jumble_make(70 + 2 * seed, 3 + seed, 12);
        jumble_glaze(&j);
        j.masks.instances[j.scene.instance_count] = 0xff;
        j.scene.cameras->orthographic = seed % 4 == 3;
        j.scene.cameras->half_height = 6;
        sight v = sight_of(&j.scene, 144, 96, 1);
        partial += assert_as_with_bytes_everywhere(&j.scene, &j.masks, &v);
    }
    assert_in_range(partial, 1000, SIZE_MAX);
}

// The ground's normals lean outward, so its middle is lifted far above it. From there alone, the rays to a
// sun that has just set pass through a pane.
TEST(a_lifted_ray_crosses_glass_that_its_surface_lies_under) {
    scene s;
    kit k = kit_begin(&s);
    shape_plane(&k.shape, 4, 4);
    uint32_t ground = kit_mesh(&k, SHAPE_NORMALS);
    const scene_mesh *mesh = &s.meshes[ground];
    for (size_t i = 0; i < mesh->vertex_count; i++)
        kit_store(mesh->normals + 3 * i,
                  dvec3_normalize((dvec3){mesh->positions[3 * i], 8, mesh->positions[3 * i + 2]}));
    kit_place(&k, ground, kit_material(&k, paint_grey(1), 1), affine_identity());
    shape_polygon(&k.shape, (const dvec3[]){{6, 1, -1}, {6, 4, 0}, {6, 1, 1}}, 3);
    add_glass(&k, 0.5f, affine_identity());
    kit_sun(&k, (dvec3){-1, 0.01, 0}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 20, 0.1}, (dvec3){0, 0, 0});
    s.cameras->orthographic = true;
    s.cameras->half_height = 14;
    sight v = sight_of(&s, 192, 192, 1);
    assert_in_range(assert_as_with_bytes_everywhere(&s, NULL, &v), 50, SIZE_MAX);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pane_lets_through_its_share_once),
        cmocka_unit_test(panes_removed_after_the_world_is_recorded_stay_glass_in_that_frame),
        cmocka_unit_test(light_through_glass_matches_embree),
        cmocka_unit_test(layers_and_their_shadows_match_embree),
        cmocka_unit_test(only_the_tiles_that_glass_can_shade_take_bytes),
        cmocka_unit_test(the_bytes_follow_a_panes_shadow_from_frame_to_frame),
        cmocka_unit_test(bits_beside_glass_change_no_answer),
        cmocka_unit_test(a_lifted_ray_crosses_glass_that_its_surface_lies_under),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
