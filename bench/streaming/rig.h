// What every row of the benchmark runs on: its settings, the examples' engine and a context of gnomon.
#ifndef GNOMON_BENCH_RIG_H
#define GNOMON_BENCH_RIG_H

#include "engine/engine.h"
#include "report.h"

#define WARM_UP_FRAMES 8
#define MEGABYTES(bytes) ((double)(bytes) / 1e6)

typedef struct rig {
    gn_tracer tracer;
    VkExtent2D size;
    uint32_t frames; // A row of times takes this many, and a long run a multiple of it.
    uint32_t shrink; // It divides the counts of instances, triangles and cells.

    engine engine;
    gn_needs needs;
    VkPhysicalDeviceFeatures2 features;
    gn_context_desc host; // A call that fails ends the program from its log, so no result needs a check.
    gn_context *context;
    report report;
} rig;

// Creates the device. A tracer of GN_TRACER_AUTO becomes one of the driver's.
void rig_open(rig *r);
void rig_close(rig *r);

// Replaces the context with a new one, which holds no memory and no pipeline.
void rig_renew_context(rig *r);

gn_world *rig_create_world(const rig *r);
gn_view *rig_create_view(const rig *r, gn_world *world);
uint32_t rig_count(const rig *r, uint32_t full_count);

VkCommandBuffer rig_begin_frame(rig *r);

// Waits for the GPU.
void rig_finish(rig *r);

// Records the world's changes as the end of a frame, and submits it.
void rig_end_frame(rig *r, gn_world *world, const double focus[3]);

// Runs the frames in which a world is loaded, and books them to no row.
void rig_warm_up(rig *r, gn_world *world, const double focus[3]);

#endif
