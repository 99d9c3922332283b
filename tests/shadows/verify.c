#include "verify.h"

#include "probe.h"
#include "shares.h"

#define FAULTS_SHOWN 5

typedef struct audit {
    const answers *answers;
    const mirror *mirror;
    const truth *truth;
    tally *sum;
    size_t faults;
} audit;

// Counts a fault, and is true if it is among the first few, whose lines it starts.
static bool show_fault(audit *u, size_t sample) {
    const sight *v = &u->answers->sight;
    if (u->faults++ >= FAULTS_SHOWN)
        return false;
    print_error("pixel (%zu, %zu), sample %zu of %u: ", sample / v->samples % v->width,
                sample / v->samples / v->width, sample % v->samples, v->samples);
    return true;
}

static void check_visibility(audit *u, size_t sample) {
    const truth_sample *seen = &u->truth->samples[sample];
    uvec2 got = ((const uvec2 *)u->answers->visibility->mapped)[sample], expected = {0, got.y};
    double depth = ((const float *)u->answers->depth->mapped)[sample], expected_depth = 0;
    if (seen->instance != SCENE_NONE) {
        expected = (uvec2){u->mirror->instances[seen->instance].index, seen->triangle};
        expected_depth = sight_stored_depth(&u->answers->sight, seen->depth);
    }
    bool is_right =
        got.x == expected.x && got.y == expected.y && fabs(depth - expected_depth) <= 1e-3 * expected_depth;
    if (!is_right && show_fault(u, sample))
        print_error("instance %u, triangle %u at depth %g, not %u, %u at %g\n", got.x, got.y, depth,
                    expected.x, expected.y, expected_depth);
}

// A share is stored in 8 bits. Those of a light with a size come from two patterns of 256 rays, which
// among small blockers differ by 0.03 RMS.
static double tolerance(const scene_light *light) {
    return light->size > 0 ? 0.12 : 0.005;
}

static bool is_near_truth(const truth *t, size_t at, const scene_light *light, double share) {
    return t->verdicts[at] == VERDICT_UNSURE || fabs(t->shares[at] - share) <= tolerance(light);
}

// Returns whether the answer can be judged.
static bool add_to_tally(tally *sum, const truth *t, size_t at, const scene_light *light, double share) {
    uint8_t expected = t->verdicts[at];
    sum->lit += expected == VERDICT_LIT;
    sum->blocked += expected == VERDICT_BLOCKED;
    sum->unsure += expected == VERDICT_UNSURE;
    // A share of a soft light that is far off is a fault, or the answer for another triangle of its surface.
    // Neither is noise.
    bool is_partial = expected == VERDICT_LIT && t->shares[at] < 1;
    if (is_partial && light->size > 0 && !is_near_truth(t, at, light, share)) {
        sum->borrowed++;
    } else if (is_partial) {
        sum->partial++;
        sum->squares += pow(share - t->shares[at], 2);
    }
    // A light without shadows has no answers of its own, so only the host's falloff ends it.
    return expected != VERDICT_UNREACHED || light->casts_shadow;
}

// A surface has one ray, from any of its triangles, so any of their verdicts may be its answer.
static bool is_shared_answer(const audit *u, size_t sample, uint32_t light, double share) {
    const answers *a = u->answers;
    const uint32_t *surfaces = (const uint32_t *)a->surfaces->mapped;
    size_t first = sample - sample % a->sight.samples;
    for (size_t i = first; i < first + a->sight.samples; i++) {
        size_t at = i * a->light_count + light;
        bool is_same = i == sample || (surfaces[i] == surfaces[sample] &&
                                       answers_instance(a, i) == answers_instance(a, sample));
        if (is_same && is_near_truth(u->truth, at, &u->mirror->scene->lights[light], share))
            return true;
    }
    return false;
}

static void check_light(audit *u, size_t sample, uint32_t light) {
    static const char *const names[] = {"unsure", "lit", "blocked", "unreached"};
    size_t at = sample * u->answers->light_count + light;
    uint8_t expected = u->truth->verdicts[at];
    double share = answers_share(u->answers, sample, light);
    if (!add_to_tally(u->sum, u->truth, at, &u->mirror->scene->lights[light], share))
        return;
    if (!is_shared_answer(u, sample, light, share) && show_fault(u, sample))
        print_error("light %u reads %.3f on instance %u, triangle %u, and is %s: %.3f\n", light, share,
                    u->truth->samples[sample].instance, u->truth->samples[sample].triangle, names[expected],
                    u->truth->shares[at]);
}

void verify_answers(const answers *a, const mirror *m, const truth *t, tally *sum) {
    audit u = {a, m, t, sum, 0};
    for (size_t i = 0; i < sight_sample_count(&a->sight); i++) {
        if (((const uint32_t *)a->surfaces->mapped)[i] == PROBE_FAULT && show_fault(&u, i))
            print_error("the walk over its lights is unsound\n");
        sum->samples++;
        if (!t->samples[i].is_sure)
            continue;
        sum->sure_samples++;
        if (!a->of_points)
            check_visibility(&u, i);
        for (uint32_t light = 0; light < a->light_count; light++)
            check_light(&u, i, light);
    }
    if (u.faults)
        fail_msg("%zu wrong answers from the tracer %s", u.faults, tracer_name(a->stats.tracer));
}

static void verify_tracers(mesh_adder *add, const scene *s, const shadow_masks *masks, const sight *v,
                           uint32_t layer, tally *sum) {
    truth t = truth_of_layer(s, masks, v, layer);
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        mirror m;
        assert_ok(mirror_open(&m, test_host.context, tracers[i], s, masks));
        m.add_mesh = add;
        assert_ok(mirror_put_all(&m));
        answers a = answers_for(&test_host, v, s);
        a.layer = layer;
        a.penumbra_rays = UNFILTERED_RAYS;
        answers_fill(&a, &test_host, &m);
        verify_answers(&a, &m, &t, sum);
        answers_free(&test_host, &a);
        mirror_close(&m);
    }
    truth_free(&t);
}

void verify_layer(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer, tally *sum) {
    verify_tracers(gn_add_mesh, s, masks, v, layer, sum);
}

void verify_added_by(mesh_adder *add, const scene *s, const shadow_masks *masks, const sight *v, tally *sum) {
    verify_tracers(add, s, masks, v, 0, sum);
}

void verify_scene(const scene *s, const shadow_masks *masks, const sight *v, tally *sum) {
    verify_layer(s, masks, v, 0, sum);
}

void verify_cpu_device(const scene *s, const sight *v, tally *sum) {
    truth t = truth_trace(s, NULL, v);
    shares got = shares_trace(GNR_TRACER_EMBREE, s, v, UNFILTERED_RAYS);
    for (size_t i = 0; i < got.sample_count; i++) {
        sum->samples++;
        sum->sure_samples += t.samples[i].is_sure;
        for (uint32_t light = 0; t.samples[i].is_sure && light < s->light_count; light++) {
            size_t at = i * s->light_count + light;
            double share = shares_at(&got, i, light);
            if (add_to_tally(sum, &t, at, &s->lights[light], share) &&
                !is_near_truth(&t, at, &s->lights[light], share))
                fail_msg("pixel (%zu, %zu): light %u reads %.3f, not %.3f", i % v->width, i / v->width, light,
                         share, t.shares[at]);
        }
    }
    free(got.values);
    truth_free(&t);
}

void assert_mostly_judged(const tally *sum, double share) {
    size_t rays = sum->lit + sum->blocked + sum->unsure;
    print_message("judged %zu of %zu samples, and %zu lit (%zu in part) and %zu blocked of %zu rays\n",
                  sum->sure_samples, sum->samples, sum->lit, sum->partial, sum->blocked, rays);
    assert_true((double)sum->sure_samples >= share * (double)sum->samples);
    assert_true((double)(sum->lit + sum->blocked) >= share * (double)rays);
    assert_near(sqrt(sum->squares / fmax((double)sum->partial, 1)), 0, 0.03);
    assert_in_range(sum->borrowed, 0, sum->partial / 50);
    assert_in_range(sum->lit, rays / 20 + 1, rays);
    assert_in_range(sum->blocked, rays / 20 + 1, rays);
}
