// gn_record_sensors against Embree, ray by ray, on seeded random scenes.
#include "shadows/sensors.h"
#include "suite.h"

#define ARC 90
#define DIRECTIONS (ARC + 211) // no multiple of a sheaf
#define IN_THE_AIR 12
#define MASK 0x35

// Some lie close together on an arc, as suns do, and the rest lie anywhere. Some are the same.
static void toss_directions(rng *random, gn_direction directions[DIRECTIONS]) {
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        dvec3 toward = {0.4, 0.3 + 0.002 * max_u32(i, 5), -0.7};
        if (i >= ARC) {
            toward.x = rng_between(random, -1, 1);
            toward.y = rng_between(random, -0.3, 1);
            toward.z = rng_between(random, -1, 1);
        }
        kit_store(directions[i].toward, dvec3_scale(toward, pow(10, rng_between(random, -20, 20))));
        directions[i].weight = (float)rng_between(random, 0.5, 1) / DIRECTIONS;
    }
}

// Most lie exactly on the triangles that the camera sees.
static uint32_t place_sensors(jumble *j, const sight *v, truth_sample *at, sensor *sensors) {
    truth seen = truth_trace(&j->scene, NULL, v);
    uint32_t count = 0;
    for (size_t i = 0; i < sight_sample_count(v); i++)
        if (seen.samples[i].hair > 0)
            at[count++] = seen.samples[i];
    for (uint32_t i = 0; i < IN_THE_AIR; i++) {
        dvec3 place = {0, rng_between(&j->random, 0.1, 3), 0}, normal = {0, 1, 0};
        place.x = rng_between(&j->random, -6, 6);
        normal.z = rng_between(&j->random, -3, 3);
        at[count++] = (truth_sample){.instance = SCENE_NONE,
                                     .point = dvec3_sub(dvec3_add(place, j->scene.origin), sight_eye(v)),
                                     .normal = dvec3_normalize(normal),
                                     .hair = 1e-3};
    }
    for (uint32_t i = 0; i < count; i++) {
        kit_store(sensors[i].position, at[i].point);
        kit_store(sensors[i].normal, dvec3_scale(at[i].normal, 1 + i));
    }
    truth_free(&seen);
    return count;
}

// Returns each sensor's open weight in each direction, which is negative where it is unsure.
static double *trace_truth(const jumble *j, const sight *v, const truth_sample *at, uint32_t count,
                           const gn_direction *directions) {
    embree e = embree_open(&j->scene, j->masks.instances, sight_eye(v));
    double *weights = zeroed((size_t)count * DIRECTIONS, sizeof *weights);
    size_t judged = 0, lit = 0, blocked = 0;
    for (size_t i = 0; i < (size_t)count * DIRECTIONS; i++) {
        dvec3 direction = dvec3_normalize(dvec3_from_floats(directions[i % DIRECTIONS].toward));
        double cosine = dvec3_dot(at[i / DIRECTIONS].normal, direction);
        double light = fabs(cosine) < HAIR_COSINE ? -1
                       : cosine < 0               ? 0
                                                  : light_along(&e, &at[i / DIRECTIONS], direction, 0, MASK);
        weights[i] = light < 0 ? -1 : light * cosine * directions[i % DIRECTIONS].weight;
        judged += light >= 0;
        lit += light > 0;
        blocked += light == 0 && cosine > 0;
    }
    assert_true(judged > (size_t)count * DIRECTIONS * 9 / 10 && lit > judged / 10 && blocked > judged / 20);
    embree_close(&e);
    return weights;
}

// Fewer groups must have exactly the sums of their directions.
static void verify_groups(const mirror *m, const sight *v, const sensor *sensors, gn_sensors_desc desc,
                          const uint32_t *of_each, uint32_t group_count) {
    uint32_t groups[DIRECTIONS];
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        groups[i] = i % group_count;
    desc.groups = group_count > 1 ? groups : NULL;
    desc.group_count = group_count;
    uint32_t *sums = sum_at_sensors(m, v, sensors, desc, NULL);
    for (size_t i = 0; i < (size_t)desc.count * DIRECTIONS; i++)
        sums[i / DIRECTIONS * group_count + groups[i % DIRECTIONS]] -= of_each[i];
    for (size_t i = 0; i < (size_t)desc.count * group_count; i++)
        assert_int_equal(sums[i], 0);
    free(sums);
}

// Frees the scene.
static void verify_sensors(jumble j, uint32_t width) {
    sight v = sight_of(&j.scene, width, width, 1);
    truth_sample *at = zeroed(sight_sample_count(&v) + IN_THE_AIR, sizeof *at);
    sensor *sensors = zeroed(sight_sample_count(&v) + IN_THE_AIR, sizeof *sensors);
    gn_direction directions[DIRECTIONS];
    uint32_t groups[DIRECTIONS];
    toss_directions(&j.random, directions);
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        groups[i] = i;
    gn_sensors_desc desc = sensors_of(directions, DIRECTIONS, place_sensors(&j, &v, at, sensors));
    desc.groups = groups;
    desc.group_count = DIRECTIONS;
    desc.mask = MASK;
    double *weights = trace_truth(&j, &v, at, desc.count, directions);
    gn_tracer tracers[3];
    for (uint32_t t = 0, count = offered_tracers(tracers); t < count; t++) {
        mirror m = mirror_whole(&test_host, tracers[t], &j.scene, &j.masks);
        uint32_t *sums = sum_at_sensors(&m, &v, sensors, desc, NULL);
        for (size_t i = 0; i < (size_t)desc.count * DIRECTIONS; i++)
            if (weights[i] >= 0 &&
                fabs((double)sums[i] / GN_SENSOR_ONE - weights[i]) > 2 * HAIR_SHARE / DIRECTIONS)
                fail_msg("%s: sensor %zu has %g in direction %zu, and not %g", tracer_name(tracers[t]),
                         i / DIRECTIONS, (double)sums[i] / GN_SENSOR_ONE, i % DIRECTIONS, weights[i]);
        verify_groups(&m, &v, sensors, desc, sums, t % 2 ? 1 : 7);
        free(sums);
        mirror_close(&m);
    }
    free(weights);
    free(sensors);
    free(at);
    scene_free(&j.scene);
}

SUM_TEST(sensors_match_embree) {
    verify_sensors(jumble_make(52, 90, 0), 5);
}

SUM_TEST(slow_sensors_match_embree_through_glass_and_far_away) {
    for (uint32_t seed = 60; seed < 64; seed++) {
        jumble j = seed % 2 ? jumble_make(seed + 1, 90, 0) : glazed_jumble(seed);
        shift_scene(&j.scene, dvec3_scale((dvec3){-6378137.3, 1200.7, 4510023.9}, seed >= 62));
        verify_sensors(j, 8);
    }
}

// High above the scene, a sensor has the weights that it faces, with no cosine.
static void assert_broken_sensors_are_skipped(gn_tracer tracer) {
    const sensor sensors[] = {{{0, 50, 0}, {0, 1e-30f, 0}},
                              {{0, NAN, 0}, {0, 1, 0}},
                              {{0, 50, 0}, {0, 0, 0}},
                              {{0, 50, 0}, {INFINITY, 1, 0}},
                              {{0, 50, 0}, {1, 0, 0}}};
    const gn_direction directions[] = {{{1, 1, 0}, 1}, {{-1, 9, 0}, 0.5f}, {{0, 1, 0}, 0.25f}};
    const uint32_t quarters[] = {7, 0, 0, 0, 4};
    jumble j = jumble_make(52, 90, 0);
    sight v = sight_of(&j.scene, 1, 1, 1);
    mirror m = mirror_whole(&test_host, tracer, &j.scene, NULL);
    gn_sensors_desc desc = sensors_of(directions, COUNT_OF(directions), COUNT_OF(sensors));
    desc.weighs_by_cosine = false;
    gn_stats stats = gn_default_stats();
    uint32_t *sums = sum_at_sensors(&m, &v, sensors, desc, &stats);
    for (size_t i = 0; i < COUNT_OF(sensors); i++)
        assert_int_equal(sums[i], quarters[i] * (GN_SENSOR_ONE / 4u));
    assert_int_equal(stats.sum_rays, 4);
    free(sums);
    mirror_close(&m);
    scene_free(&j.scene);
}

SUM_TEST(broken_sensors_are_skipped) {
    for_each_tracer(assert_broken_sensors_are_skipped);
}
