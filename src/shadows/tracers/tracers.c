#include "shadows/tracers/tracers.h"

#define UNFILTERED_RAYS 256
#define MOST_RAYS_OF_A_LANE 4

static const uint32_t beam_code[] = {
#include "beam.comp.inc"
};
static const uint32_t soft_beam_code[] = {
#include "beam_soft.inc"
};
static const uint32_t clearance_code[] = {
#include "clearance.comp.inc"
};
static const uint32_t query_code[] = {
#include "query.comp.inc"
};
static const uint32_t soft_query_code[] = {
#include "query_soft.inc"
};
static const uint32_t generation_code[] = {
#include "pipeline.rgen.inc"
};
static const uint32_t soft_generation_code[] = {
#include "pipeline_soft.inc"
};
static const uint32_t miss_code[] = {
#include "pipeline.rmiss.inc"
};
static const uint32_t any_hit_code[] = {
#include "pipeline.rahit.inc"
};
static const uint32_t filter_code[] = {
#include "filter.comp.inc"
};

// The more rays share a walk, the less each pays for it, until their registers crowd other walks out of a
// GPU.
static uint32_t beam_packet_shift(const gpu *g) {
    return g->lanes > 64 ? 7 : g->lanes >= 16 ? 6 : 5;
}

// A packet's answers fill whole words, so it may be more than a subgroup can hold.
static uint32_t beam_rays(const recording *r) {
    return min_u32(1u << r->frame.header.packet_shift, r->g->lanes * MOST_RAYS_OF_A_LANE);
}

gn_result gn_choose_tracing(recording *r, uint32_t penumbra_rays) {
    REQUIRE(r->g, penumbra_rays >= 1 && penumbra_rays <= GN_MAX_PENUMBRA_RAYS,
            "desc.penumbra_rays is %u, not 1 to %d", penumbra_rays, GN_MAX_PENUMBRA_RAYS);
    r->disc_samples = min_u32(penumbra_rays, MAX_DISC_SAMPLES);
    r->passes = divide_up(penumbra_rays, MAX_DISC_SAMPLES);
    r->shares_rays = penumbra_rays < UNFILTERED_RAYS && !takes_points(r);
    if (r->view->world->tracer == GN_TRACER_BEAM)
        r->frame.header.packet_shift = beam_packet_shift(r->g);
    return GN_SUCCESS;
}

// beam.comp and driver.glsl say how each round splits its jobs.
void gn_plan_tracing(recording *r) {
    const gni_header *header = &r->frame.header;
    gn_tracer tracer = r->view->world->tracer;
    uint32_t packet = 1u << header->packet_shift;
    uint64_t packets = r->rounds[0].capacity;
    bool is_beam = tracer == GN_TRACER_BEAM;
    uint32_t parts = is_beam ? packet / beam_rays(r) : 1;
    const uint32_t fans[ROUNDS] = {
        parts, is_beam ? header->entry_count : divide_up(header->entry_count, DRIVER_PACKET), packet / parts};
    const uint64_t jobs[ROUNDS] = {packets, packets * (is_beam ? parts : packet),
                                   is_beam ? packets * parts * header->entry_count : 0};
    for (uint32_t i = 0; i < ROUNDS; i++)
        r->rounds[i] =
            (job_list){.capacity = i == 0 ? (uint32_t)packets : gn_round_capacity(r->g, jobs[i], fans[i]),
                       .fan = fans[i],
                       .is_launch = tracer == GN_TRACER_PIPELINE};
    r->rounds[FILTER_ROUND] = (job_list){.capacity = r->shares_rays ? (uint32_t)r->soft_tiles : 0, .fan = 1};
}

static gpu_kernel tracing_kernel(const recording *r, bool is_soft) {
    gpu_kernel kernel = gn_view_kernel(r, is_soft ? GPU_SHADER(soft_query_code) : GPU_SHADER(query_code));
    kernel.constants[CONSTANT_RAYS] = kernel.constants[CONSTANT_STACK] = 1;
    kernel.constants[CONSTANT_DISC_SAMPLES] = is_soft ? r->disc_samples : 1;
    if (r->view->world->tracer == GN_TRACER_BEAM) {
        kernel.shader = is_soft ? GPU_SHADER(soft_beam_code) : GPU_SHADER(beam_code);
        kernel.pins_subgroups = true;
        kernel.constants[CONSTANT_STACK] = r->constants[CONSTANT_STACK];
        kernel.constants[CONSTANT_RAYS] = beam_rays(r) / r->g->lanes;
    } else if (r->view->world->tracer == GN_TRACER_PIPELINE) {
        kernel.shader = is_soft ? GPU_SHADER(soft_generation_code) : GPU_SHADER(generation_code);
        kernel.miss = GPU_SHADER(miss_code);
        kernel.any_hit = GPU_SHADER(any_hit_code);
    }
    return kernel;
}

static gn_result find_clearances(const recording *r) {
    gpu_kernel kernel = {.shader = GPU_SHADER(clearance_code), .pins_subgroups = true};
    kernel.constants[CONSTANT_LANES] = r->constants[CONSTANT_LANES];
    kernel.constants[CONSTANT_STACK] = r->constants[CONSTANT_STACK];
    kernel.constants[CONSTANT_FEATURES] = r->constants[CONSTANT_FEATURES] & FEATURE_LOOP_LIMIT;
    return gn_gpu_dispatch_flat(r->g, r->commands, &kernel, &r->push, sizeof r->push,
                                r->frame.header.entry_count);
}

static gn_result trace_soft(recording *r) {
    const gn_world *world = r->view->world;
    gpu_kernel kernel = tracing_kernel(r, true);
    if (r->has_soft_lamps && world->has_trees && !world->uses_host_top_level) {
        gn_gpu_barrier(r->g, r->commands);
        TRY(find_clearances(r));
    }
    r->push.has_probes = r->shares_rays && r->disc_samples > 1 && world->tracer != GN_TRACER_BEAM;
    // Until `passes` is set, the kernel casts probes.
    if (r->push.has_probes)
        TRY(gn_run_rounds(r, &kernel, 0));
    r->push.passes = r->passes;
    TRY(gn_run_rounds(r, &kernel, 0));
    r->push.has_probes = false;
    r->push.is_retry = r->shares_rays && r->disc_samples < MAX_DISC_SAMPLES;
    if (r->push.is_retry)
        TRY(gn_run_rounds(r, &kernel, 0));
    gpu_kernel filter = gn_view_kernel(r, GPU_SHADER(filter_code));
    filter.constants[CONSTANT_FEATURES] = filter.constants[CONSTANT_STACK] = 0;
    filter.constants[CONSTANT_DISC_SAMPLES] = r->disc_samples;
    return r->shares_rays ? gn_run_round(r, &filter, FILTER_ROUND) : GN_SUCCESS;
}

gn_result gn_trace(recording *r) {
    gpu_kernel kernel = tracing_kernel(r, false);
    // is_soft_ray in surface.glsl leaves some of a soft light's rays to the hard kernel.
    if (r->has_hard_lights || r->constants[CONSTANT_INPUT] == INPUT_SURFACE_NORMALS)
        TRY(gn_run_rounds(r, &kernel, 0));
    return r->soft_tiles > 0 ? trace_soft(r) : GN_SUCCESS;
}
