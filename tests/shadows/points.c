// The shadows of a host's own points against Embree.
#include "jumble.h"
#include "room.h"
#include "verify.h"

#define COUNT 700 // no multiple of a tile or a packet

// As gn_point_normal packs them, and GN_NO_NORMAL.
#define UP 0xfe7ffe7fu
#define DOWN 0x007f007fu
#define NO_NORMAL 0xffffffffu

typedef struct cloud {
    dvec3 origin;
    truth_point points[COUNT];
    struct {
        float position[3];
        uint32_t normal;
    } packed[COUNT];
    float gap;
    bool is_thin;
    uint32_t seed;
} cloud;

// In runs of 40 neighbours: on the ground, in the air facing down, and in the air with no normal.
static void scatter(cloud *c, jumble *j) {
    dvec3 aside = {1.5, 2, -0.5}, centre = {0};
    c->origin = dvec3_add(j->scene.origin, aside);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t kind = i / 40 % 4;
        if (i % 40 == 0) {
            centre.x = rng_between(&j->random, -5, 5);
            centre.z = rng_between(&j->random, -5, 5);
        }
        dvec3 place = centre;
        place.x += rng_between(&j->random, -1.5, 1.5);
        place.z += rng_between(&j->random, -1.5, 1.5);
        place.y = kind == 0 ? 0 : rng_between(&j->random, 0.1, 3);
        kit_store(c->packed[i].position, dvec3_sub(place, aside));
        c->packed[i].normal = (const uint32_t[]){UP, DOWN, NO_NORMAL, NO_NORMAL}[kind];
        c->points[i] = (truth_point){dvec3_from_floats(c->packed[i].position),
                                     {0, (const double[]){1, -1, 0, 0}[kind], 0}};
    }
}

// The view's size has nothing to do with the points.
static answers shadow_cloud(const mirror *m, const cloud *c, bool by_id) {
    sight small = sight_of(m->scene, 8, 8, 4), row = sight_of(m->scene, COUNT, 1, 1);
    gn_view_desc view_desc = view_desc_of(&small);
    gn_view *view;
    assert_ok(gn_create_view(m->world, &view_desc, &view));
    answers a = answers_for(&test_host, &row, m->scene);
    a.of_points = true;
    gpu_range *buffer = host_buffer(&test_host, sizeof c->packed);
    memcpy(buffer->mapped, c->packed, sizeof c->packed);

    gn_points_desc desc = gn_default_points();
    desc.count = COUNT;
    desc.points = buffer->address;
    memcpy(desc.origin, &c->origin, sizeof desc.origin);
    desc.radius = 12;
    desc.geometry_gap = c->gap;
    desc.thin = c->is_thin;
    desc.noise_seed = c->seed;
    desc.penumbra_rays = UNFILTERED_RAYS;
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, &small));
    assert_ok(gn_record_points(view, commands, &desc));
    answers_read_mask(&a, &test_host, view, commands, by_id);
    host_submit(&test_host);
    host_finish(&test_host);
    a.stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &a.stats));
    assert_int_equal(a.stats.unfinished_walks, 0);
    if (by_id)
        assert_in_range(assert_languages_agree(view, &row, a.light_count, true).lit, 1, COUNT);
    gn_gpu_release(&test_host.own, &buffer);
    gn_destroy_view(view);
    return a;
}

// Frees the scene.
static tally verify_cloud(jumble j, double share) {
    cloud c = {0};
    scatter(&c, &j);
    truth t = truth_at_points(&j.scene, &j.masks, c.origin, c.points, COUNT);
    tally sum = {0};
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        mirror m = mirror_whole(&test_host, tracers[i], &j.scene, &j.masks);
        for (int by_id = 0; by_id < 2; by_id++) {
            answers a = shadow_cloud(&m, &c, by_id);
            verify_answers(&a, &m, &t, &sum);
            answers_free(&test_host, &a);
        }
        mirror_close(&m);
    }
    truth_free(&t);
    scene_free(&j.scene);
    assert_mostly_judged(&sum, share);
    return sum;
}

TEST(points_match_embree) {
    verify_cloud(jumble_make(61, 80, 40), 0.95);
    jumble distant = jumble_make(63, 80, 6);
    shift_scene(&distant.scene, (dvec3){-6378137.3, 1200.7, 4510023.9});
    verify_cloud(distant, 0.95);
}

TEST(slow_points_in_soft_light_through_glass_match_embree) {
    jumble j = jumble_make(65, 80, 4);
    jumble_glaze(&j);
    jumble_soften(&j);
    tally sum = verify_cloud(j, 0.8);
    assert_in_range(sum.partial, sum.lit / 10, sum.lit);
}

TEST(slow_a_seed_moves_only_the_noise_of_points) {
    jumble j = jumble_make(65, 80, 4);
    jumble_glaze(&j);
    jumble_soften(&j);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks);
    cloud c = {0};
    scatter(&c, &j);
    answers plain = shadow_cloud(&m, &c, false);
    c.seed = 1;
    answers seeded = shadow_cloud(&m, &c, false);
    uint32_t moved = 0;
    for (uint32_t light = 0; light < plain.light_count; light++)
        for (uint32_t i = 0; i < COUNT; i++) {
            double before = answers_share(&plain, i, light), after = answers_share(&seeded, i, light);
            assert_near(after, before, j.scene.lights[light].size > 0 ? 0.12 : 0);
            moved += after != before;
        }
    assert_in_range(moved, COUNT / 20, COUNT * plain.light_count);
    answers_free(&test_host, &plain);
    answers_free(&test_host, &seeded);
    mirror_close(&m);
    scene_free(&j.scene);
}

// All face up, 1 cm under a bare ground.
static void assert_gap_and_bad_points(gn_tracer tracer) {
    jumble j = jumble_make(1, 1, 1);
    mirror m = mirror_whole(&test_host, tracer, &j.scene, NULL);
    cloud c = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        kit_store(c.packed[i].position, (dvec3){0.01 * i - 3, -0.01, 1});
        c.packed[i].normal = UP;
    }
    c.packed[5].position[0] = NAN;
    c.packed[300].position[1] = INFINITY;
    answers buried = shadow_cloud(&m, &c, false);
    c.gap = 0.011f;
    answers raised = shadow_cloud(&m, &c, false);
    assert_int_equal(answers_count_lit(&buried), 0);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_int_equal(answers_lit(&raised, i, 0), i != 5 && i != 300);
    answers_free(&test_host, &buried);
    answers_free(&test_host, &raised);
    mirror_close(&m);
    scene_free(&j.scene);
}

TEST(the_gap_lifts_points_and_bad_ones_are_skipped) {
    for_each_tracer(assert_gap_and_bad_points);
}

// They face down from a bare ground, except for every third, which has no normal and lies under it.
static void assert_thin_points_are_lit(gn_tracer tracer) {
    jumble j = jumble_make(1, 1, 1);
    mirror m = mirror_whole(&test_host, tracer, &j.scene, NULL);
    cloud c = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        kit_store(c.packed[i].position, (dvec3){0.01 * i - 3, i % 3 ? 0 : -0.01, 1});
        c.packed[i].normal = i % 3 ? DOWN : NO_NORMAL;
    }
    for (int is_thin = 0; is_thin < 2; is_thin++) {
        c.is_thin = is_thin;
        answers a = shadow_cloud(&m, &c, false);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_int_equal(answers_lit(&a, i, 0), is_thin && i % 3);
        answers_free(&test_host, &a);
    }
    mirror_close(&m);
    scene_free(&j.scene);
}

TEST(thin_points_are_lit_from_behind) {
    // Each tracer would compile a kernel for this alone.
    if (getenv("GNOMON_FULL_SIZE"))
        for_each_tracer(assert_thin_points_are_lit);
    else
        assert_thin_points_are_lit(GN_TRACER_BEAM);
}

// On the floor and in the air, and as near as 1 mm to a wall.
static void assert_points_stay_behind_walls(gn_tracer tracer) {
    room r = room_make(SCENE_ALPHA_OPAQUE, false);
    cloud c = {0};
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t row = i / 28;
        double from_wall = (i % 2 ? -0.001 : 0.001) * pow(1.7, i % 28 >> 1);
        kit_store(c.packed[i].position, (dvec3){1 + from_wall, row % 2 * 0.2, 0.15 * row - 1.83});
        c.packed[i].normal = row % 2 ? NO_NORMAL : UP;
    }
    mirror m = mirror_whole(&test_host, tracer, &r.scene, NULL);
    answers a = shadow_cloud(&m, &c, false);
    shares all = shares_of_answers(&a);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_floor_is_right(&r, &all, i, dvec3_from_floats(c.packed[i].position), 0);
    free(all.values);
    answers_free(&test_host, &a);
    mirror_close(&m);
    scene_free(&r.scene);
}

TEST(slow_a_wall_keeps_a_soft_lamp_from_points) {
    for_each_tracer(assert_points_stay_behind_walls);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_match_embree),
        cmocka_unit_test(slow_points_in_soft_light_through_glass_match_embree),
        cmocka_unit_test(slow_a_seed_moves_only_the_noise_of_points),
        cmocka_unit_test(slow_a_wall_keeps_a_soft_lamp_from_points),
        cmocka_unit_test(the_gap_lifts_points_and_bad_ones_are_skipped),
        cmocka_unit_test(thin_points_are_lit_from_behind),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
