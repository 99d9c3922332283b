// Single rays through a posed scene, by Embree. All places are relative to an origin near the rays, where
// floats are at their best.
#ifndef GNOMON_TESTS_EMBREE_H
#define GNOMON_TESTS_EMBREE_H

#include "support/posed.h"
#include "support/sight.h"

#include <embree3/rtcore.h>

typedef struct embree {
    const scene *scene;
    const uint8_t *instance_masks; // or null
    dvec3 origin;
    RTCScene triangles;
    posed_vertex **vertices; // of each instance
} embree;

typedef struct embree_hit {
    uint32_t instance, triangle; // the instance is SCENE_NONE for a miss
    double depth;
} embree_hit;

#define EMBREE_MISS ((embree_hit){SCENE_NONE, SCENE_NONE, INFINITY})

embree embree_open(const scene *s, const uint8_t *instance_masks, dvec3 origin);
void embree_close(embree *e);

// The nearest face that a camera sees beyond `near`, among the translucent ones or among the others.
embree_hit embree_see(const embree *e, sight_ray ray, double near, bool is_translucent, embree_hit ignored);

// The share of a light that arrives from `far` steps along the ray.
double embree_light(const embree *e, sight_ray ray, double far, uint8_t mask, embree_hit ignored);

// Whether a ray crosses no triangle at all, whatever its alpha.
bool embree_is_clear(const embree *e, sight_ray ray, double far, uint8_t mask);

#endif
