// A small ray caster on the CPU, for a scene's current pose. The stage uses it in place of a device, so every
// device and tracer gets the same look.
#ifndef GNOMON_STAGE_SIGHT_PROBE_H
#define GNOMON_STAGE_SIGHT_PROBE_H

#include "scene/closure.h"
#include "stage/sight/lazy_bvh.h"
#include "stage/sight/material_sample.h"

#define GOLDEN_ANGLE 2.39996322972865332

typedef struct probe probe;

typedef struct probe_hit {
    uint32_t instance;
    triangle_point point;
    double distance; // It is in multiples of the ray's direction.
    dvec3 normal;    // The unit geometric normal, on the side that the ray came from.
    bool is_front;
} probe_hit;

typedef enum probe_verdict {
    PROBE_PASS, // Ignore the hit.
    PROBE_KEEP, // Accept it, and look on for nearer ones.
    PROBE_STOP, // Accept it, and end the search.
} probe_verdict;

// A judge is the any-hit callback. It is asked about hits in no set order.
typedef probe_verdict probe_judge(void *user, const probe_hit *hit);

// Returns null when memory runs out. The scene must keep its meshes and instances while the probe lives. No
// BVH is built until a ray needs it.
probe *probe_create(const scene *s);
void probe_destroy(probe *p);

// Drops all that depends on the pose. Call it after scene_pose.
void probe_forget_pose(probe *p);

// Finds the nearest hit that `judge` accepts, or the nearest of all if it is null, and returns whether there
// is one. `only` limits the ray to one instance, unless it is SCENE_NONE. A ray through thousands of surfaces
// gives up, with the best hit that it has found.
bool probe_cast(probe *p, bvh_ray ray, uint32_t only, probe_judge *judge, void *user, probe_hit *hit);

// Gives a triangle's corners in the world, counter-clockwise from its front.
void probe_triangle(probe *p, uint32_t instance, uint32_t triangle, dvec3 corners[3]);

// Returns an instance's bounding box in the world.
dbox probe_box(probe *p, uint32_t instance);

// Returns mesh_closure, which it works out only once.
closure probe_closure(probe *p, uint32_t mesh);

// Returns the traversal steps that all rays have taken so far.
uint64_t probe_steps(const probe *p);

// Returns whether skinning and morphing have spent their budget. Further copies of a mesh then keep their
// rest shape, and rays miss those with skins.
bool probe_is_crowded(const probe *p);

// Returns whether memory ran out, so that some rays missed what they should have hit.
bool probe_failed(const probe *p);

// Returns the k-th of `count` unit directions, which are spread evenly over the upper hemisphere.
dvec3 probe_upward(uint32_t k, uint32_t count);

#endif
