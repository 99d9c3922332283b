// Rays are traced in floats, which are exact only near the start of trace space. So a scene gets a few sites,
// one for each of its parts that lie far apart, and a point is traced from the nearest. Most scenes have one.
#ifndef GNOMON_RENDER_SUMS_SITES_H
#define GNOMON_RENDER_SUMS_SITES_H

#include "base/anchor.h"
#include "scene/scene.h"

#define MOST_SITES 64

typedef struct site {
    ivec3 anchor;
    double core_radius; // Much of the site lies this near.
    double radius;      // All of its sampled corners do.
} site;

typedef struct site_list {
    uint32_t count; // It is at least 1.
    site each[MOST_SITES];
} site_list;

// Returns false if memory runs out.
bool find_sites(const scene *s, site_list *sites);

uint32_t nearest_site(const site_list *sites, dvec3 position);

#endif
