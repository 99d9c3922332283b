// Fills a view's mask: enters the lights, finds each tile's surfaces and their lights, and traces.
#include "shadows/input.h"
#include "shadows/light_lists.h"

#include <stdlib.h>

static const uint32_t beam_code[] = {
#include "beam.comp.inc"
};
static const uint32_t query_code[] = {
#include "query.comp.inc"
};
static const uint32_t generation_code[] = {
#include "pipeline.rgen.inc"
};
static const uint32_t miss_code[] = {
#include "pipeline.rmiss.inc"
};
static const uint32_t any_hit_code[] = {
#include "pipeline.rahit.inc"
};

// The more rays share a walk, the less each pays for it, until the beam is too fat to cull.
static uint32_t beam_packet_shift(const gpu *g) {
    if (getenv("GN_SHIFT"))
        return (uint32_t)atoi(getenv("GN_SHIFT"));
    return g->lanes >= 32 ? 7 : 5;
}

static void choose_features(recording *r) {
    const gn_world *world = r->view->world;
    if (world->translucent_instances > 0)
        r->constants[CONSTANT_FEATURES] |= FEATURE_TRANSLUCENCY;
    if (world->uses_host_top_level)
        r->constants[CONSTANT_FEATURES] &= ~(FEATURE_CUTOUTS | FEATURE_TRANSLUCENCY);
    if (world->tracer == GN_TRACER_BEAM)
        r->frame.header.packet_shift = beam_packet_shift(r->g);
    r->frame.has_lists = r->view->desc.light_lists;
}

// beam.comp and driver.glsl say how each round splits its jobs.
static void plan_rounds(recording *r) {
    const gni_header *header = &r->frame.header;
    gn_tracer tracer = r->view->world->tracer;
    uint32_t packet = 1u << header->packet_shift;
    uint64_t packets = r->rounds[0].capacity;
    bool is_beam = tracer == GN_TRACER_BEAM;
    const uint32_t fans[ROUNDS] = {
        1, is_beam ? header->entry_count : divide_up(header->entry_count, DRIVER_PACKET), packet};
    const uint64_t jobs[ROUNDS] = {packets, is_beam ? packets : packets * packet,
                                   is_beam ? packets * header->entry_count : 0};
    for (uint32_t i = 0; i < ROUNDS; i++)
        r->rounds[i] =
            (job_list){.capacity = i == 0 ? (uint32_t)packets : gn_round_capacity(r->g, jobs[i], fans[i]),
                       .fan = fans[i],
                       .is_launch = tracer == GN_TRACER_PIPELINE};
}

static gn_result prepare(recording *r) {
    gni_header *header = &r->frame.header;
    uint64_t surface_bytes = (uint64_t)header->width * header->height * (header->samples == 1 ? 4 : 8);
    TRY(gn_enter_lights(r));
    plan_rounds(r);
    TRY(gn_view_reserve(r->view, VIEW_SURFACES, surface_bytes, &header->surfaces));
    TRY(gn_view_reserve(r->view, VIEW_PLACES, place_count(header) * sizeof(uint16_t), &r->frame.places));
    return gn_upload_frame(r, VIEW_MASK_FRAME, VIEW_COUNTERS);
}

static gn_result find_surfaces(const recording *r, const surface_input *input) {
    gpu_kernel kernel = gn_view_kernel(r, input->shader);
    kernel.constants[CONSTANT_FEATURES] &= FEATURE_LOOP_LIMIT;
    frame_push push = push_of(r);
    if (input->images[0].view)
        TRY(gn_gpu_bind_images(r->g, r->commands, input->images, VK_NULL_HANDLE));
    return gn_gpu_dispatch(r->g, r->commands, &kernel, &push, sizeof push, r->frame.header.tiles_across,
                           r->frame.header.tiles_down);
}

static gn_result trace(const recording *r) {
    gpu_kernel kernel = gn_view_kernel(r, GPU_SHADER(query_code));
    kernel.constants[CONSTANT_RAYS] = 1;
    if (r->view->world->tracer == GN_TRACER_BEAM) {
        kernel.shader = GPU_SHADER(beam_code);
        kernel.pins_subgroups = true;
        kernel.constants[CONSTANT_RAYS] = (1u << r->frame.header.packet_shift) / r->g->lanes;
    } else if (r->view->world->tracer == GN_TRACER_PIPELINE) {
        kernel.shader = GPU_SHADER(generation_code);
        kernel.miss = GPU_SHADER(miss_code);
        kernel.any_hit = GPU_SHADER(any_hit_code);
    }
    return gn_run_rounds(r, &kernel, 0);
}

static void stamp(const recording *r, uint32_t index) {
    VkQueryPool pool = r->report->readback->queries;
    if (pool && index == STAMP_START)
        r->g->vk.CmdResetQueryPool(r->commands, pool, 0, STAMP_COUNT);
    if (pool)
        r->g->vk.CmdWriteTimestamp(r->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, index);
}

static gn_result record_passes(recording *r, const surface_input *input) {
    stamp(r, STAMP_START);
    TRY(prepare(r));
    gn_gpu_barrier(r->g, r->commands);
    TRY(find_surfaces(r, input));
    stamp(r, STAMP_LISTED);
    TRY(trace(r));
    stamp(r, STAMP_TRACED);
    gn_gpu_barrier(r->g, r->commands);
    gn_gpu_copy(r->g, r->commands, r->counters, 0, r->report->readback, 0, sizeof(frame_counters));
    gn_gpu_barrier_to_host(r->g, r->commands);
    return GN_SUCCESS;
}

gn_result gn_record_shadows(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                            const gn_shadow_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_shadow_desc d = gn_default_shadows();
    recording r;
    surface_input input;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(gn_begin_recording(view, commands, camera, &r));
    REQUIRE(r.g, max_u32(d.viewport_x, d.viewport_y) <= GN_MAX_VIEW_SIZE, "desc.viewport_x or _y is above %d",
            GN_MAX_VIEW_SIZE);
    r.frame.first_texel = (uvec2){d.viewport_x, d.viewport_y};
    TRY(gn_read_input(&r, &d, &input));
    choose_features(&r);

    gn_gpu_barrier(r.g, commands);
    gn_result result = record_passes(&r, &input);
    r.report->has_shadows = result == GN_SUCCESS;
    view->mask_width = result == GN_SUCCESS ? view->desc.width : 0;
    view->mask_height = view->desc.height;
    return result;
}
