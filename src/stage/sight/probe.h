// Casts a few rays through a scene's current pose, on the CPU. The stage needs no device for this, so every
// device and tracer gets the same look.
#ifndef GNOMON_STAGE_SIGHT_PROBE_H
#define GNOMON_STAGE_SIGHT_PROBE_H

#include "stage/sight/lazy_bvh.h"
#include "stage/sight/material_sample.h"

typedef struct probe probe;

typedef struct probe_hit {
    uint32_t instance;
    triangle_point spot;
    double distance; // in lengths of the ray's direction
    dvec3 normal;    // the triangle's: unit, and on the side that the ray came from
    bool is_front;
} probe_hit;

typedef enum probe_verdict {
    PROBE_PASS, // the ray goes on
    PROBE_KEEP, // only nearer hits matter now
    PROBE_STOP, // keep it, and look no further
} probe_verdict;

// Is asked about hits in no set order.
typedef probe_verdict probe_judge(void *user, const probe_hit *hit);

// Null when memory runs out. The scene must keep its meshes and instances while the probe lives. It builds
// nothing until a ray needs it.
probe *probe_create(const scene *s);
void probe_destroy(probe *p);

// Call it after scene_pose.
void probe_forget_pose(probe *p);

// The nearest hit that `judge` keeps, or with none the nearest of all. `only` is the one instance to meet, or
// SCENE_NONE. A ray through a heap of thousands of surfaces gives up, with the best that it has found.
bool probe_cast(probe *p, bvh_ray ray, uint32_t only, probe_judge *judge, void *user, probe_hit *hit);

// A triangle's corners in the world, counter-clockwise from its front.
void probe_triangle(probe *p, uint32_t instance, uint32_t triangle, dvec3 corners[3]);

// Around an instance in the world.
dbox probe_box(probe *p, uint32_t instance);

// The steps that all rays have taken so far.
uint64_t probe_steps(const probe *p);

// Whether posing has spent its budget. Further copies of a mesh then keep their shape at rest, and rays miss
// those with skins.
bool probe_is_crowded(const probe *p);

// Whether memory ran out, so that some rays missed what they should have hit.
bool probe_failed(const probe *p);

// The k-th of `count` unit directions, spread evenly over the half of the sphere above y = 0.
dvec3 probe_upward(uint32_t k, uint32_t count);

#endif
