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
