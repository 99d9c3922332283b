// Traces single rays through a posed scene with Embree. Positions are relative to an origin near the rays, so
// that floats are precise there.
#ifndef GNOMON_TESTS_EMBREE_H
#define GNOMON_TESTS_EMBREE_H

#include "support/embree_calls.h"
#include "support/posed.h"
#include "support/sight.h"

typedef struct embree {
    const scene *scene;
    const uint8_t *instance_masks; // If it is null, every instance blocks every light.
    dvec3 origin;
    RTCScene triangles;
    posed_vertex **vertices; // There is one array for each instance.
} embree;

typedef struct embree_hit {
    uint32_t instance, triangle; // `instance` is SCENE_NONE for a miss.
    double depth;
} embree_hit;

#define EMBREE_MISS ((embree_hit){SCENE_NONE, SCENE_NONE, INFINITY})

embree embree_open(const scene *s, const uint8_t *instance_masks, dvec3 origin);
void embree_close(embree *e);

// Returns a primary ray's closest hit beyond `near`, among either the translucent triangles or the others.
embree_hit embree_see(const embree *e, sight_ray ray, double near, bool is_translucent, embree_hit ignored);

// Returns the transmittance along the ray, from t = 0 to t = `far`.
double embree_light(const embree *e, sight_ray ray, double far, uint8_t mask, embree_hit ignored);

// Returns true if the ray crosses no triangle at all, whatever its alpha.
bool embree_is_clear(const embree *e, sight_ray ray, double far, uint8_t mask);

#endif
