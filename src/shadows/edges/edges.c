#include "shadows/edges/edges.h"

#include "shadows/pages.h"
#include "shadows/tints/tints.h"

#define BLOCK_SIZE (TILE_STRIPS * sizeof(uint32_t))
#define MOST_GROUPS_OF_A_TILE 8

static const uint32_t find_code[] = {
#include "find.comp.inc"
};

gn_result gn_ask_for_edges(recording *r, bool antialiases) {
    REQUIRE(r->g, !antialiases || r->frame.header.samples == 4,
            "desc.antialiases is set, but the view has 1 sample, not 4");
    r->antialiases = antialiases;
    return GN_SUCCESS;
}

// The spare jobs are enough for one light to have an edge at every sample.
void gn_plan_edges(recording *r) {
    r->frame.has_edges = r->edge_tiles > 0;
    if (!r->frame.has_edges)
        return;
    r->frame.spare_edge_jobs = (uint32_t)packet_count(&r->frame.header);
    r->job_plans[JOBS_EDGES] = r->job_plans[JOBS_PACKETS];
    r->job_plans[JOBS_EDGES].jobs = (uint32_t)r->edge_tiles + r->frame.spare_edge_jobs;
}

VkDeviceSize gn_edge_marks_size(const recording *r) {
    return r->edge_tiles * BLOCK_SIZE;
}

gn_result gn_reserve_edges(recording *r) {
    if (!r->frame.has_edges)
        return GN_SUCCESS;
    return gn_reserve_array(r, VIEW_EDGE_MARKS, r->edge_tiles, BLOCK_SIZE, &r->frame.edge_marks);
}

// A workgroup takes its lights in turn, so a view of few tiles deals each tile's lights to several.
static uint32_t groups_of_a_tile(const recording *r) {
    const gni_header *header = &r->frame.header;
    uint64_t tiles = (uint64_t)header->tiles_across * header->tiles_down;
    uint32_t groups = 1;
    while (groups < MOST_GROUPS_OF_A_TILE && groups * tiles < r->edge_tiles &&
           2 * tiles * groups <= r->g->busy_subgroups)
        groups *= 2;
    return groups;
}

static gn_result find_edges(const recording *r) {
    gpu_kernel kernel = gn_view_kernel(r, GPU_SHADER(find_code));
    kernel.constants[CONSTANT_INPUT] = INPUT_TRIANGLES;
    kernel.constants[CONSTANT_ARRAYS] &= ARRAYS_PAGED;
    kernel.constants[CONSTANT_FEATURES] = gn_driver_features(r->g) | gn_glass_features(r, KERNEL_EDGES);
    frame_push push = r->push;
    push.group_count = groups_of_a_tile(r);
    gn_gpu_order(r->g, r->commands, r->shaders, GPU_KERNELS);
    return gn_gpu_dispatch(r->g, r->commands, &kernel, &push, sizeof push,
                           push.tiles_across * push.group_count, r->frame.header.tiles_down);
}

// Both kernels always read by sample, so one pipeline serves a visibility buffer and a visibility image.
static gn_result trace(const recording *r, gpu_kernel kernel, uint32_t feature, uint32_t list) {
    kernel.constants[CONSTANT_ARRAYS] &= ~ARRAYS_BY_SAMPLE;
    kernel.constants[CONSTANT_FEATURES] |= feature;
    return gn_run_jobs(r, &kernel, list, 1);
}

gn_result gn_trace_edges(const recording *r, gpu_kernel leads, gpu_kernel edges) {
    TRY(GPU_PASS(r->g, r->commands, "lead samples", trace(r, leads, FEATURE_LEADS, JOBS_PACKETS)));
    TRY(GPU_PASS(r->g, r->commands, "finding edges", find_edges(r)));
    // A run's samples come from all over a tile, so no packet's cost can be charged for them.
    edges.constants[CONSTANT_FEATURES] &= ~FEATURE_COST;
    return GPU_PASS(r->g, r->commands, "edge samples", trace(r, edges, FEATURE_EDGES, JOBS_EDGES));
}
