// gn_record_sum against Embree, on seeded random scenes.
#include "shadows/site.h"
#include "suite.h"
#include "support/disc.h"

#define DIRECTIONS 13 // no multiple of a pass

// These are weights, in the units of gn_direction.weight.
typedef struct true_sum {
    bool is_sure;
    double open, faced, open_nearby;
    dvec3 toward;
} true_sum;

// This counts how much was judged, so that a test can show that it is not vacuous.
typedef struct census {
    size_t surfaces, judged, partial, in_contact;
} census;

// They have any length, and one has no weight. None is near the horizon, where the whole ground would be
// unsure.
static void toss_directions(rng *random, gn_direction directions[DIRECTIONS]) {
    for (uint32_t i = 0; i < DIRECTIONS; i++) {
        dvec3 toward = {0, rng_between(random, 0.1, 1) * (i % 4 ? 1 : -1), 0};
        toward.x = rng_between(random, -1, 1);
        toward.z = rng_between(random, -1, 1);
        kit_store(directions[i].toward, dvec3_scale(toward, pow(10, rng_between(random, -20, 20))));
        directions[i].weight = i == 5 ? 0 : (float)rng_between(random, 100, 900);
    }
}

double light_along(const embree *e, const truth_sample *from, dvec3 direction, double reach, uint8_t mask) {
    static const dvec3 nudges[] = {{0, 0, 0.03}, {2, 0, 1}, {-1, 2, 1}, {-1, -2, 1}, {0, 0, 3}};
    affine frame =
        affine_look_at(dvec3_length(from->normal) > 0 ? from->normal : direction, (dvec3){0, 0, 0});
    double least = 1, most = 0;
    for (uint32_t i = 0; i < COUNT_OF(nudges); i++) {
        dvec3 origin = dvec3_add(from->point, affine_direction(&frame, dvec3_scale(nudges[i], from->hair)));
        double light = embree_light(e, (sight_ray){origin, direction}, reach > 0 ? reach : INFINITY, mask,
                                    (embree_hit){from->instance, from->triangle, 0});
        least = fmin(least, light);
        most = fmax(most, light);
    }
    return most - least < HAIR_SHARE ? least : -1;
}

static true_sum sum_at(const embree *e, const truth_sample *at, const gn_sum_desc *d) {
    bool has_normal = dvec3_length(at->normal) > 0;
    true_sum sum = {.is_sure = at->hair > 0 && (!has_normal || dvec3_dot(at->normal, at->smooth_normal) > 0)};
    for (const gn_direction *next = d->directions; next < d->directions + d->count && sum.is_sure; next++) {
        dvec3 direction = dvec3_normalize(dvec3_from_floats(next->toward));
        double cosine = has_normal ? dvec3_dot(at->smooth_normal, direction) : 1;
        double height = has_normal ? fmin(cosine, dvec3_dot(at->normal, direction)) : 1;
        if (height < -HAIR_COSINE)
            continue;
        double weight = next->weight * (d->weighs_by_cosine ? cosine : 1);
        double light = light_along(e, at, direction, d->reach, d->mask);
        double nearby = d->contact_reach > 0 ? light_along(e, at, direction, d->contact_reach, d->mask) : 1;
        sum = (true_sum){height > HAIR_COSINE && fmin(light, nearby) >= 0, sum.open + weight * light,
                         sum.faced + weight, sum.open_nearby + weight * nearby,
                         dvec3_add(sum.toward, dvec3_scale(direction, weight * light))};
    }
    return sum;
}

// Embree's meshes have their normals stretched before they are blended, so a cosine may differ a little.
static bool agrees(const open_sample *got, const true_sum *sum, const truth_sample *at, double total) {
    bool is_flat = dvec3_length(dvec3_sub(at->normal, at->smooth_normal)) < 1e-6;
    double slack = total * (is_flat ? 0.001 : 0.005), length = dvec3_length(sum->toward);
    dvec3 direction = dvec3_from_floats(&got->direction.x);
    bool has_direction = dvec3_length(dvec3_sub(dvec3_scale(direction, length), sum->toward)) <= slack;
    if (sum->open == 0)
        has_direction = dvec3_length(at->normal) == 0 || dvec3_dot(direction, at->smooth_normal) > 0.999;
    bool is_exact = sum->open == 0 ? got->share == 0 : sum->open < sum->faced || got->share == 1;
    return has_direction && is_exact && fabs(got->sum - sum->open) <= slack &&
           fabs(got->share * sum->faced - sum->open) <= slack &&
           fabs(got->contact_share * sum->faced - sum->open_nearby) <= slack;
}

// A surface has one sum, from any of its triangles, so any of theirs may be its answer.
static void verify_sum(const survey *v, const openness *found, const truth *seen, const gn_sum_desc *d,
                       census *all) {
    const mirror *m = v->mirror;
    embree e = embree_open(m->scene, m->masks->instances, sight_eye(&v->sight));
    true_sum *sums = zeroed(found->count, sizeof *sums);
    double total = 0;
    for (uint32_t i = 0; i < d->count; i++)
        total += d->directions[i].weight;
    for (size_t i = 0; i < found->count; i++)
        sums[i] = sum_at(&e, &seen->samples[i], d);
    for (size_t i = 0; i < found->count; i++) {
        const open_sample *got = &found->at[i];
        if (got->surface == NO_SURFACE)
            assert_is_unsummed(got);
        bool is_sure = true, is_right = false;
        for (size_t first = i - i % v->part.samples, k = first; k < first + v->part.samples; k++) {
            if (found->at[k].surface == got->surface) {
                is_sure &= sums[k].is_sure;
                is_right |= agrees(got, &sums[k], &seen->samples[k], total);
            }
        }
        if (is_sure && !is_right)
            fail_msg("%s: sample %zu has %g open, a share of %g and %g nearby, and not %g, %g and %g, or a "
                     "wrong direction",
                     tracer_name(v->stats.tracer), i, got->sum, got->share, got->contact_share, sums[i].open,
                     sums[i].open / sums[i].faced, sums[i].open_nearby / sums[i].faced);
        all->surfaces += got->surface != NO_SURFACE;
        all->judged += is_sure;
        all->partial += is_sure && got->share > 0 && got->share < 1;
        all->in_contact += is_sure && got->contact_share > got->share + 0.01 && got->contact_share < 0.99;
    }
    free(sums);
    embree_close(&e);
}

static void assert_mostly_judged(census all) {
    print_message("judged %zu of %zu sums: %zu open in part, %zu in contact\n", all.judged, all.surfaces,
                  all.partial, all.in_contact);
    assert_in_range(all.judged, all.surfaces * 2 / 3, all.surfaces);
    assert_in_range(all.partial, all.judged / 4, all.judged);
    assert_in_range(all.in_contact, all.judged / 50 + 1, all.judged);
}

// The three sums set each field both ways.
static void verify_sums(survey v, const truth *seen, rng *random, census *all) {
    for (int i = 0; i < 3; i++) {
        gn_direction directions[DIRECTIONS];
        toss_directions(random, directions);
        gn_sum_desc desc = sum_of(directions, DIRECTIONS);
        desc.weighs_by_cosine = i != 1;
        desc.mask = i == 2 ? 0x21 : 0xff;
        desc.reach = i == 1 ? 2.5f : 0;
        desc.contact_reach = i > 0 ? 1.25f : 0;
        openness found = survey_sum(&v, desc);
        verify_sum(&v, &found, seen, &desc, all);
        openness_free(&found);
    }
    survey_close(&v);
}

// Frees the scene.
static void verify_view(jumble j, survey_input input, uint32_t samples, uint32_t layer, census *all) {
    sight v = sight_of(&j.scene, 27, 19, samples);
    truth seen = truth_of_layer(&j.scene, NULL, &v, layer);
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        mirror m = mirror_whole(&test_host, tracers[i], &j.scene, &j.masks);
        survey s = input == SURVEY_TRACED ? survey_traced(&m, &v) : survey_hosted(&m, &v, &seen);
        s.layer = layer;
        verify_sums(s, &seen, &j.random, all);
        mirror_close(&m);
    }
    truth_free(&seen);
    scene_free(&j.scene);
}

jumble glazed_jumble(uint64_t seed) {
    jumble j = jumble_make(seed, 90, 0);
    scene_instance leaves = j.scene.instances[5];
    jumble_glaze(&j);
    j.scene.instances[5] = leaves;
    return j;
}

SUM_TEST(sums_match_embree) {
    census all = {0};
    verify_view(jumble_make(1, 90, 0), SURVEY_HOSTED, 1, 0, &all);
    assert_mostly_judged(all);
}

SUM_TEST(slow_sums_match_embree_with_any_alpha_and_samples) {
    census all = {0};
    verify_view(glazed_jumble(2), SURVEY_HOSTED, 4, 0, &all);
    for (uint32_t seed = 10; seed < 22; seed++) {
        jumble j = seed % 3 ? jumble_make(seed, 90, 0) : glazed_jumble(seed);
        j.scene.cameras->orthographic = seed % 5 == 0;
        j.scene.cameras->half_height = 4;
        shift_scene(&j.scene, dvec3_scale((dvec3){-6378137.3, 1200.7, 4510023.9}, seed % 4 == 1));
        verify_view(j, SURVEY_TRACED, seed % 6 <= 1 ? 4 : 1, 0, &all);
    }
    assert_mostly_judged(all);
}

SUM_TEST(slow_sums_on_layers_of_glass_match_embree) {
    census all = {0};
    for (uint32_t layer = 1; layer <= 3; layer++)
        verify_view(glazed_jumble(30), SURVEY_TRACED, 4, layer, &all);
    assert_mostly_judged(all);
}

// They lie on the ground, and in the air with a normal along an axis or with none.
static truth scatter(jumble *j, const sight *v, truth_point *points, uint32_t count) {
    static const dvec3 normals[] = {{0, 1, 0}, {0, 0, 0}, {0, -1, 0}, {0, 0, 0}, {-1, 0, 0}, {0, 0, -1}};
    for (uint32_t i = 0; i < count; i++) {
        dvec3 place = {0, i % COUNT_OF(normals) == 0 ? 0 : rng_between(&j->random, 0.1, 3), 0};
        place.x = rng_between(&j->random, -6, 6);
        place.z = rng_between(&j->random, -6, 6);
        points[i] = (truth_point){dvec3_sub(place, sight_eye(v)), normals[i % COUNT_OF(normals)]};
    }
    return truth_at_points(&j->scene, NULL, sight_eye(v), points, count);
}

// Each direction is given `repeats` times, with its weight shared among them.
static void verify_repeats(survey v, const truth *seen, rng *random, uint32_t repeats, census *all) {
    gn_direction few[DIRECTIONS], *many = zeroed(repeats, sizeof few);
    toss_directions(random, few);
    for (uint32_t i = 0; i < repeats * DIRECTIONS; i++) {
        many[i] = few[i % DIRECTIONS];
        many[i].weight /= (float)repeats;
    }
    gn_sum_desc desc = sum_of(few, DIRECTIONS);
    desc.contact_reach = 1.25f;
    openness found = survey_sum(&v, desc);
    uint64_t rays = v.stats.sum_rays;
    openness_free(&found);

    gn_sum_desc repeated = desc;
    repeated.directions = many;
    repeated.count *= repeats;
    found = survey_sum(&v, repeated);
    assert_int_equal(v.stats.sum_rays, rays * repeats);
    verify_sum(&v, &found, seen, &desc, all);
    openness_free(&found);
    survey_close(&v);
    free(many);
}

// Frees the scene.
static void verify_points(jumble j, uint32_t point_count, uint32_t repeats) {
    sight v = sight_of(&j.scene, 8, 8, 4);
    truth_point *points = zeroed(point_count, sizeof *points);
    truth seen = scatter(&j, &v, points, point_count);
    census all = {0};
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        mirror m = mirror_whole(&test_host, tracers[i], &j.scene, &j.masks);
        if (repeats > 1)
            verify_repeats(survey_points(&m, &v, points, point_count), &seen, &j.random, repeats, &all);
        else
            verify_sums(survey_points(&m, &v, points, point_count), &seen, &j.random, &all);
        mirror_close(&m);
    }
    assert_mostly_judged(all);
    free(points);
    truth_free(&seen);
    scene_free(&j.scene);
}

SUM_TEST(sums_at_points_match_embree) {
    verify_points(jumble_make(41, 90, 0), 90, 1);
}

// One task then takes more iterations than lavapipe allows.
SUM_TEST(thousands_of_directions_sum_as_a_few_do) {
    verify_points(jumble_make(43, 90, 0), 12, 80);
}

SUM_TEST(slow_sums_at_points_match_embree_through_glass) {
    verify_points(glazed_jumble(42), 700, 1);
    verify_points(glazed_jumble(44), 12, 500);
}

// Beside the wall, a point's mean open direction leans away from it. The directions are a Fibonacci lattice,
// and each is so light that its share of that mean is less than one step of the tally.
static void assert_mean_is_kept(gn_tracer tracer) {
    site s = site_make(SITE_WALL, 1, 1, false);
    gn_direction *directions = zeroed(GN_MAX_DIRECTIONS, sizeof *directions);
    dvec3 toward = {0, 0, 0};
    double all = 0, open = 0;
    for (uint32_t i = 0; i < GN_MAX_DIRECTIONS; i++) {
        dvec3 direction = disc_direction((dvec3){0, 1, 0}, PI / 2, i, GN_MAX_DIRECTIONS);
        kit_store(directions[i].toward, direction);
        directions[i].weight = 1;
        double weight = direction.x < 0.5 * direction.y ? direction.y : 0;
        toward = dvec3_add(toward, dvec3_scale(direction, weight));
        open += weight;
        all += direction.y;
    }
    mirror m = mirror_whole(&test_host, tracer, &s.scene, NULL);
    survey v =
        survey_points(&m, &s.sight, &(truth_point){dvec3_scale(sight_eye(&s.sight), -1), {0, 1, 0}}, 1);
    gn_sum_desc desc = sum_of(directions, GN_MAX_DIRECTIONS);
    desc.contact_reach = 100;
    openness found = survey_sum(&v, desc);
    assert_near(found.at->sum, open, open / 1000);
    assert_near(found.at->contact_share, open / all, 0.01);
    assert_near(dvec3_length(dvec3_sub(dvec3_from_floats(&found.at->direction.x), dvec3_normalize(toward))),
                0, 0.02);
    openness_free(&found);
    survey_close(&v);
    mirror_close(&m);
    free(directions);
    site_free(&s);
}

SUM_TEST(slow_the_most_directions_keep_their_mean) {
    for_each_tracer(assert_mean_is_kept);
}

// They make more jobs than one row of a dispatch holds. Every third is behind the wall, and one is not
// finite.
static void assert_many_points_hold(gn_tracer tracer) {
    const uint32_t count = 4096 * 32 + 77, broken = 70000;
    site s = site_make(SITE_WALL, 1, 1, false);
    truth_point *points = zeroed(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++)
        points[i].position = dvec3_sub((dvec3){i % 3 ? 0.501 : 0.499, 0.5, i * 1e-5}, sight_eye(&s.sight));
    points[broken].position.y = INFINITY;
    mirror m = mirror_whole(&test_host, tracer, &s.scene, NULL);
    survey v = survey_points(&m, &s.sight, points, count);
    gn_sum_desc desc = sum_of(&(gn_direction){{1, 0.1f, 0}, 7}, 1);
    survey_begin(&v);
    assert_ok(gn_record_sum(v.view, v.commands, &desc));
    v.part.width++;
    openness found = survey_read(&v);
    survey_end(&v);
    for (uint32_t i = 0; i <= count; i++) {
        if (i == count)
            assert_is_unsummed(&found.at[i]);
        else
            assert_near(found.at[i].sum, i % 3 && i != broken ? 7 : 0, 1e-5);
    }
    openness_free(&found);
    survey_close(&v);
    mirror_close(&m);
    free(points);
    site_free(&s);
}

SUM_TEST(slow_each_of_many_points_has_its_own_sum) {
    for_each_tracer(assert_many_points_hold);
}
