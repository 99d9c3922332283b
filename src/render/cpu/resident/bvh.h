// Keeps the instances in Embree's BVHs. A mesh that is placed more than once, or that moves, has one BLAS for
// all of its instances. Most files also hold many static meshes that are placed only once, with boxes that
// overlap. Those are **merged**: the ones of each anchor share a BLAS, in which they lie as they do in the
// world.
#ifndef GNOMON_CPU_RESIDENT_BVH_H
#define GNOMON_CPU_RESIDENT_BVH_H

#include "base/failure.h"
#include "render/cpu/embree.h"
#include "render/cpu/resident/instances.h"

#include <stdatomic.h>

typedef struct cpu_bvh {
    const cpu_instances *instances;
    RTCDevice embree;
    atomic_int error; // The first that Embree has reported, on any thread.
    atomic_llong bytes;

    struct blas *last_blas;
    struct family *families; // There is one for each of the roster's kinds.
    uint32_t family_capacity;
    struct placement *placements; // These are Embree's instances.
    uint32_t placement_count;
    uint32_t *placement_of; // Each instance has 1 more than the index of its placement, or 0.
    uint32_t capacity;      // In instances.
    uint32_t *members, *first_members;
    struct blas **stale; // Scratch space for an update.
    RTCScene everything, glass;
    bool is_built;

    cpu_world world;
} cpu_bvh;

// Returns a device whose builds run on the threads that join them, or null.
RTCDevice cpu_open_embree(uint32_t threads);

// Returns the most rays that the processor can trace as one packet.
uint32_t cpu_packet_width(RTCDevice embree);

// `b` starts zeroed and must not move. Destroy it whether or not this succeeds.
bool cpu_bvh_create(holdings *h, cpu_instances *instances, cpu_bvh *b, failure *why);
void cpu_bvh_destroy(cpu_bvh *b);

// Takes the changes that the instances have followed. Returns false if they would part or join merged
// instances, or memory runs out.
bool cpu_bvh_follow(holdings *h, cpu_bvh *b);

// Follows the instances' last update, and makes `world` ready for rays in the trace space of this anchor.
bool cpu_bvh_update(cpu_bvh *b, ivec3 anchor, failure *why);

#endif
