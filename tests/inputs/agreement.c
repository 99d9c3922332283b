// Depth against the visibility buffer of the same picture, which other tests hold to Embree.
#include "suite.h"

#define MOST_IN_DISPUTE 0.001

// The share of the light that would arrive unshadowed that one take gives and the other does not.
static double light_in_dispute(const take *a, const take *b) {
    double all = 0, disputed = 0, hidden = 0;
    for (size_t i = 0; i < sight_sample_count(&a->sight); i++)
        for (uint32_t light = 0; light < a->scene->light_count && take_is_drawn(a, i); light++) {
            double lux = take_illuminance(a, i, light), share = answers_share(&a->answers, i, light);
            all += lux;
            hidden += lux * (1 - share);
            disputed += lux * fabs(share - answers_share(&b->answers, i, light));
        }
    assert_true(hidden > 3 * MOST_IN_DISPUTE * all);
    return disputed / all;
}

static void check_agreement(const char *name, const scene *s, feed last) {
    sight v = sight_of(s, 320, 180, 1);
    take best = take_of(s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_VISIBILITY});
    for (feed f = FEED_SURFACE_NORMALS; f <= last; f++) {
        take t = take_of(s, GN_TRACER_BEAM, &v, &(habits){.feed = f});
        double share = light_in_dispute(&best, &t);
        take_free(&t);
        if (!(share <= MOST_IN_DISPUTE))
            fail_msg("%s from %s: %.4f%% of the light differs", name, feed_name(f), 100 * share);
    }
    take_free(&best);
}

INPUT_TEST(reference_scenes_agree_with_their_visibility_buffers) {
    const char *names[] = {"far-coplanar", "minification", "normal-tangent", "orrery", "pbr-sweep", "helmet"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        scene s = reference_named(names[i]);
        check_agreement(names[i], &s, FEED_DEPTH_AND_NORMAL);
        scene_free(&s);
    }
}

INPUT_TEST(soft_shadows_agree_with_their_visibility_buffer) {
    scene s = reference_named("shadows");
    s.lights[0].size = (float)radians(4);
    s.lights[1].size = 0.2f;
    check_agreement("soft", &s, FEED_SURFACE_NORMALS);
    scene_free(&s);
}

INPUT_TEST(antialiased_edges_agree_with_their_visibility_buffer) {
    scene s = reference_named("shadows");
    sight v = sight_of(&s, 160, 90, 4);
    take best = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_VISIBILITY, .antialiases = true});
    take t = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_SURFACE_NORMALS, .antialiases = true});
    size_t partial = 0, agreed = 0;
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        double share = answers_share(&best.answers, i, 0);
        partial += share > 0 && share < 1;
        agreed += share > 0 && share < 1 && answers_share(&t.answers, i, 0) == share;
    }
    assert_true(partial > 100 && agreed > partial * 9 / 10);
    assert_true(light_in_dispute(&best, &t) <= MOST_IN_DISPUTE);
    take_free(&best);
    take_free(&t);
    scene_free(&s);
}

// With surface normals, the hard kernel traces some of a soft light's rays too. A driver that runs every
// branch takes half a minute to compile all that this needs.
INPUT_TEST(antialiasing_leaves_a_soft_light_as_it_was) {
    if (test_host.own.runs_every_branch)
        skip();
    scene s = reference_named("shadows");
    s.lights[1].size = 0.2f;
    sight v = sight_of(&s, 160, 90, 4);
    take smooth =
        take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_SURFACE_NORMALS, .antialiases = true});
    take stepped = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_SURFACE_NORMALS});
    for (size_t i = 0; i < sight_sample_count(&v); i++)
        assert_true(answers_share(&smooth.answers, i, 1) == answers_share(&stepped.answers, i, 1));
    take_free(&smooth);
    take_free(&stepped);
    scene_free(&s);
}
