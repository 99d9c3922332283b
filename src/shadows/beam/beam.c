#include "shadows/beam/beam.h"

#include "shadows/tints/tints.h"
#include "shadows/variants.h"

#define SMALL_VIEW_PIXELS 64 // for each subgroup that the device keeps busy

static const uint32_t hard_code[] = {
#include "hard.comp.inc"
};
static const uint32_t edges_code[] = {
#include "edges.comp.inc"
};
static const uint32_t soft_code[] = {
#include "soft.comp.inc"
};
static const uint32_t sum_code[] = {
#include "sum.comp.inc"
};
static const uint32_t sheaf_code[] = {
#include "sheaf.comp.inc"
};
static const uint32_t tinted_hard_code[] = {
#include "tinted_hard.inc"
};
static const uint32_t tinted_edges_code[] = {
#include "tinted_edges.inc"
};
static const uint32_t tinted_soft_code[] = {
#include "tinted_soft.inc"
};
static const uint32_t tinted_sum_code[] = {
#include "tinted_sum.inc"
};
static const uint32_t tinted_sheaf_code[] = {
#include "tinted_sheaf.inc"
};
static const uint32_t clearance_code[] = {
#include "clearance.comp.inc"
};

// The more rays share a walk, the less each pays for it, until their registers crowd other walks out of a
// GPU. A packet's answers must fill whole words, so it may be more than the smallest subgroups can hold.
team_shape gn_beam_shape(const gpu *g) {
    uint32_t shift = g->lanes > 64 ? 7 : g->lanes >= 16 ? 6 : 5;
    return (team_shape){.packet_shift = shift,
                        .lanes = g->lanes,
                        .rays = min_u32((1u << shift) / g->lanes, MOST_RAYS_OF_A_LANE),
                        .group_teams = is_cpu(g) || g->lanes > 32 ? 1 : 2};
}

static uint32_t stack_size(const gn_world *world) {
    uint32_t levels =
        world->mesh_levels + max_u32(world->tops[TOP_STATIC].levels, world->tops[TOP_MOVING].levels);
    return gn_stack_size(world->g, levels);
}

gpu_kernel gn_walking_kernel(const recording *r, gpu_shader shader) {
    gpu_kernel kernel = gn_view_kernel(r, shader);
    kernel.pins_subgroups = true;
    kernel.constants[CONSTANT_LANES] = kernel.constants[CONSTANT_GROUP] = r->g->lanes;
    kernel.constants[CONSTANT_STACK] = stack_size(r->view->world);
    return kernel;
}

// Sifting makes most walks a little longer, and the longest much shorter. That pays in the deep BVHs of
// narrow subgroups, and in a small view, whose beams are fat.
//
// The tiles with the most work are the last to list their jobs, so those start first where the longest decide
// the time: in a small view, and with a widened beam.
gpu_kernel gn_bundle_kernel(const recording *r, gpu_shader shader, bool is_widened) {
    gpu_kernel kernel = gn_walking_kernel(r, shader);
    bool is_small = has_pixels_up_to(r, SMALL_VIEW_PIXELS);
    if (!r->g->runs_every_branch && (r->g->lanes <= 16 || is_small))
        kernel.constants[CONSTANT_FEATURES] |= FEATURE_SIFTING;
    if (is_small || is_widened)
        kernel.constants[CONSTANT_FEATURES] |= FEATURE_BACKWARD;
    return kernel;
}

gpu_kernel gn_beam_kernel(const recording *r, kernel_kind kind) {
    const gpu_shader shaders[][2] = {
        [KERNEL_HARD] = {GPU_SHADER(hard_code), GPU_SHADER(tinted_hard_code)},
        [KERNEL_EDGES] = {GPU_SHADER(edges_code), GPU_SHADER(tinted_edges_code)},
        [KERNEL_SOFT] = {GPU_SHADER(soft_code), GPU_SHADER(tinted_soft_code)},
        [KERNEL_SUM] = {GPU_SHADER(sum_code), GPU_SHADER(tinted_sum_code)},
        [KERNEL_SENSORS] = {GPU_SHADER(sheaf_code), GPU_SHADER(tinted_sheaf_code)},
    };
    gpu_kernel kernel = gn_bundle_kernel(r, shaders[kind][meets_tints(r, kind)], kind == KERNEL_SOFT);
    // A sum's beams are always fat, and so are those of an edge, whose few rays span a tile.
    if ((kind == KERNEL_SUM || kind == KERNEL_EDGES) && !r->g->runs_every_branch)
        kernel.constants[CONSTANT_FEATURES] |= FEATURE_SIFTING;
    return kernel;
}

// It reads no surfaces and no alpha, so one pipeline serves every view.
gn_result gn_run_searches(const recording *r, gpu_shader shader, uint32_t count) {
    gpu_kernel kernel = gn_walking_kernel(r, shader);
    kernel.constants[CONSTANT_SAMPLES] = 1;
    kernel.constants[CONSTANT_INPUT] = INPUT_TRIANGLES;
    kernel.constants[CONSTANT_ARRAYS] = 0;
    kernel.constants[CONSTANT_FEATURES] = gn_driver_features(r->g);
    job_plan plan = {.jobs = count, .items = 1, .task_items = 1, .group_teams = 1, .is_short = true};
    return gn_run_numbered_jobs(r, &kernel, &plan);
}

gn_result gn_find_clearances(const recording *r) {
    const gn_world *world = r->view->world;
    if (!r->needs_clearances || !world->has_bvhs || world->uses_host_tlas)
        return GN_SUCCESS;
    gn_gpu_order(r->g, r->commands, r->shaders, GPU_KERNELS);
    return GPU_PASS(r->g, r->commands, "lamps' clearances",
                    gn_run_searches(r, GPU_SHADER(clearance_code), r->frame.header.entry_count));
}
