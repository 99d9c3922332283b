#include "shadows/tracers/trace.h"

#include "shadows/beam/beam.h"
#include "shadows/beam/fan.h"
#include "shadows/edges/edges.h"
#include "shadows/penumbra/penumbra.h"
#include "shadows/tints/tints.h"
#include "shadows/tracers/tracers.h"

#define SOFT_LIGHT_COST 4 // in hard lights
#define JOBS_OF_A_SUBGROUP 4
#define TINY_VIEW_PIXELS 8 // for each subgroup that the device keeps busy
#define SPARE_JOBS 16      // for each subgroup that the device keeps busy

static const tracer *tracer_of(const recording *r) {
    return gn_find_tracer(r->view->world->tracer);
}

void gn_choose_packets(recording *r) {
    r->frame.header.packet_shift = tracer_of(r)->shape(r->g).packet_shift;
}

// A pass ends with its slowest job, so no job may be a large share of what one subgroup does in the pass. But
// each job loads its surfaces again, so they are no smaller than that.
static void plan_splits(recording *r) {
    const gni_header *header = &r->frame.header;
    uint64_t packets = tile_pixels(header) >> 6;
    uint64_t lights =
        JOBS_OF_A_SUBGROUP * packets / r->g->busy_subgroups / (r->soft_tiles > 0 ? SOFT_LIGHT_COST : 1);
    r->frame.job_lights = (uint32_t)(lights > 1 ? lights : 1);
    uint64_t most_splits =
        packet_count(header) * ((max_u32(header->entry_count, 1) - 1) / r->frame.job_lights);
    r->frame.spare_jobs = (uint32_t)min_u64(most_splits, (uint64_t)SPARE_JOBS * r->g->busy_subgroups);
}

// A tiny view leaves most of a GPU idle, so each lane takes only one ray, which makes the longest walks
// shorter.
static uint32_t items_of_a_task(const recording *r, team_shape team) {
    bool is_tiny = !is_cpu(r->g) && has_pixels_up_to(r, TINY_VIEW_PIXELS);
    return is_tiny && team.lanes >= 32 ? team.lanes : team.lanes * team.rays;
}

void gn_plan_tracing(recording *r) {
    const gni_header *header = &r->frame.header;
    plan_splits(r);
    team_shape team = tracer_of(r)->shape(r->g);
    bool has_answers = r->has_hard_lights || r->soft_tiles > 0;
    r->job_plans[JOBS_PACKETS] =
        (job_plan){.jobs = has_answers ? (uint32_t)packet_count(header) + r->frame.spare_jobs : 0,
                   .items = 1u << team.packet_shift,
                   .task_items = items_of_a_task(r, team),
                   .group_teams = team.group_teams,
                   .is_launch = tracer_of(r)->is_launch};
    gn_plan_edges(r);
    gn_plan_penumbrae(r);
    gn_plan_tints(r);
    if (tracer_of(r)->has_fans)
        gn_plan_fans(r);
    if (tracer_of(r)->casts_probes)
        gn_plan_pending(r);
}

static gpu_kernel tracing_kernel(const recording *r, kernel_kind kind) {
    team_shape team = tracer_of(r)->shape(r->g);
    gpu_kernel kernel = tracer_of(r)->kernel(r, kind);
    kernel.constants[CONSTANT_FEATURES] |= gn_glass_features(r, kind);
    kernel.constants[CONSTANT_LANES] = team.lanes;
    kernel.constants[CONSTANT_GROUP] = team.lanes * team.group_teams;
    kernel.constants[CONSTANT_RAYS] = divide_up(r->job_plans[JOBS_PACKETS].task_items, team.lanes);
    return kernel;
}

static gn_result trace_hard_rays(const recording *r) {
    if (r->frame.has_edges)
        TRY(gn_trace_edges(r, tracing_kernel(r, KERNEL_HARD), tracing_kernel(r, KERNEL_EDGES)));
    // With this input, is_soft_ray in emitter.glsl leaves some of a soft light's rays to the hard kernel.
    bool has_inside_rays = r->soft_tiles > 0 && r->constants[CONSTANT_INPUT] == INPUT_SURFACE_NORMALS;
    if ((r->has_hard_lights && !r->frame.has_edges) || has_inside_rays) {
        gpu_kernel hard = tracing_kernel(r, KERNEL_HARD);
        TRY(GPU_PASS(r->g, r->commands, "hard lights", gn_run_jobs(r, &hard, JOBS_PACKETS, 1)));
    }
    return GN_SUCCESS;
}

// Only the kernels whose rays may cross glass have anything to do for green and blue.
static gn_result trace_channel(recording *r) {
    bool is_first = r->push.channel == 0;
    if (is_first || r->hard_lights_cross_glass)
        TRY(trace_hard_rays(r));
    if (r->soft_tiles == 0 || !(is_first || r->soft_lights_cross_glass))
        return GN_SUCCESS;
    if (is_first)
        TRY(gn_find_clearances(r));
    return GPU_PASS(r->g, r->commands, "soft lights",
                    gn_trace_penumbrae(r, tracing_kernel(r, KERNEL_SOFT), tracer_of(r)->casts_probes));
}

gn_result gn_trace(recording *r) {
    if (r->color_tiles == 0)
        return trace_channel(r);
    static const char *const names[CHANNELS] = {"red", "green", "blue"};
    for (uint32_t channel = 0; channel < CHANNELS; channel++) {
        r->push.channel = channel;
        TRY(GPU_PASS(r->g, r->commands, names[channel], trace_channel(r)));
        TRY(gn_keep_channel(r));
    }
    return GN_SUCCESS;
}
