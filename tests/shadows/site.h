// Scenes with no lights, in which a formula gives the share of an even sky that is open.
#ifndef GNOMON_TESTS_SITE_H
#define GNOMON_TESTS_SITE_H

#include "openness.h"
#include "support/truth.h"

// The walls are 1 high and run along Z. One stands at an x of 0.5, and the canyon's other at -0.5.
typedef enum site_kind {
    SITE_CANYON,
    SITE_WALL,
    SITE_UNDER_SPHERE,
    SITE_SMOOTH_SPHERE, // This and the next have no ground.
    SITE_FACETED_SPHERE,
    SITE_SEALED_ROOM, // Its walls have no thickness, and stand on a ground that runs under them.
} site_kind;

typedef struct site {
    site_kind kind;
    scene scene;
    sight sight;
    truth seen;
    affine site_from_relative; // from positions that are relative to the eye
} site;

// The view is square. A site that is moved is also turned, and lies as far out as map coordinates do.
site site_make(site_kind kind, uint32_t side, uint32_t samples, bool is_moved);
void site_free(site *s);

// Gives the point that a sample shows, in the site's own frame. Returns false unless it is on the ground.
bool site_find_ground(const site *s, size_t sample, dvec3 *place);

// These are over the samples that the formula covers: those on the ground, or all of a sphere's or a room's.
typedef struct site_errors {
    double worst, mean, rms;
} site_errors;

site_errors site_measure(const site *s, const openness *found);

// This says how well an input knows its triangles' normals.
typedef enum site_normals {
    NORMALS_EXACT,
    NORMALS_ROUNDED,
    NORMALS_GUESSED, // from neighbouring pixels
} site_normals;

// Holds a site to what its kind, the normals and the sky's rays promise. `label` is for the message.
void assert_site_is_right(const site *s, const openness *found, site_normals normals, uint32_t rays,
                          const char *label);

#endif
