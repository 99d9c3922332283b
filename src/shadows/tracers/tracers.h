// The table of tracers. Everything that differs between them is here, or is reached from here.
#ifndef GNOMON_SHADOWS_TRACERS_TRACERS_H
#define GNOMON_SHADOWS_TRACERS_TRACERS_H

#include "gpu/features.h"
#include "shadows/view.h"

// A team is the set of invocations that trace a run of a packet's surfaces together.
typedef struct team_shape {
    uint32_t packet_shift; // A packet has 1 << packet_shift surfaces, and at least 32.
    uint32_t lanes;        // the invocations in a team
    uint32_t rays;         // the surfaces that each of them holds
    uint32_t group_teams;  // the teams in a workgroup
} team_shape;

// The first three define tracers/tracer.glsl, and the others what sums/trace.glsl and
// sensors/trace.glsl need.
typedef enum kernel_kind {
    KERNEL_HARD,
    KERNEL_EDGES,
    KERNEL_SOFT,
    KERNEL_SUM,
    KERNEL_SENSORS,
} kernel_kind;

typedef struct tracer {
    gpu_capability needs;
    const builder *builder; // builds and refits the BLASes and TLASes that it traces
    team_shape (*shape)(const gpu *g);
    gpu_kernel (*kernel)(const recording *r, kernel_kind kind);
    bool is_launch;    // Its kernel is a ray-tracing pipeline.
    bool casts_probes; // Its soft lights start with STAGE_PROBES.
    bool has_fans;     // Its soft kernel may hand surfaces over to beam/fan.comp.
} tracer;

// Replaces GN_TRACER_AUTO by the best tracer that a device can run.
gn_tracer gn_resolve_tracer(const gpu *g, gn_tracer kind);

// Returns null for a value that names no tracer, and for GN_TRACER_AUTO.
const tracer *gn_find_tracer(gn_tracer kind);

#endif
