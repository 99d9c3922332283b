// The sky from a host's images, against formulas.
#include "shadows/site.h"
#include "suite.h"

#include <stdio.h>

static void check_site(site_kind kind, uint32_t side, uint32_t samples, uint32_t rays, gn_tracer tracer) {
    // A pixel has one position for each triangle, which may lie where the ground has run under a wall.
    feed end = kind == SITE_SEALED_ROOM && samples > 1 ? FEED_POSITIONS_AND_DEPTH : FEED_COUNT;
    for (feed f = 0; f < end; f++) {
        site s = site_make(kind, side, samples, (f + kind) % 2);
        take t = take_of(&s.scene, tracer, &s.sight, &(habits){.feed = f, .sky_rays = rays});
        char label[64];
        snprintf(label, sizeof label, "%s on %s", feed_name(f), tracer_name(tracer));
        site_normals normals = f == FEED_VISIBILITY        ? NORMALS_EXACT
                               : f == FEED_SURFACE_NORMALS ? NORMALS_ROUNDED
                                                           : NORMALS_GUESSED;
        assert_site_is_right(&s, &t.sky, normals, rays, label);
        take_free(&t);
        site_free(&s);
    }
}

static void check_sites(uint32_t samples, gn_tracer tracer) {
    for (site_kind kind = SITE_CANYON; kind <= SITE_SEALED_ROOM; kind++) {
        if (samples == 1 || kind > SITE_UNDER_SPHERE)
            check_site(kind, 12, samples, kind > SITE_UNDER_SPHERE ? 256 : 1024, tracer);
        check_site(kind, 24, samples, 32, tracer);
        check_site(kind, 40, samples, gn_default_sky().rays, tracer);
    }
}

INPUT_TEST(the_sky_is_right_from_every_input) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        check_sites(1, tracers[i]);
}

INPUT_TEST(the_sky_is_right_from_every_input_at_four_samples) {
    check_sites(4, GN_TRACER_AUTO);
}
