// Fills a view's mask: enters the lights, finds each tile's surfaces and their lights, and traces.
#include "shadows/beam/fan.h"
#include "shadows/edges/edges.h"
#include "shadows/lights/light_lists.h"
#include "shadows/pages.h"
#include "shadows/penumbra/penumbra.h"
#include "shadows/rehearsals.h"
#include "shadows/tracers/trace.h"

static void choose_features(recording *r) {
    gn_choose_packets(r);
    if (r->view->desc.counts_cost)
        r->constants[CONSTANT_FEATURES] |= FEATURE_COST;
    r->frame.has_lists = r->view->desc.light_lists;
}

static gn_result set_up(recording *r) {
    gni_header *header = &r->frame.header;
    TRY(gn_enter_lights(r));
    gn_plan_tracing(r);
    TRY(gn_reserve_fans(r));
    TRY(gn_reserve_penumbrae(r));
    TRY(gn_reserve_edges(r));
    if (!takes_points(r)) {
        TRY(gn_reserve_array(r, VIEW_SURFACES, (uint64_t)header->width * header->height,
                             header->samples == 1 ? 4 : 8, &header->surfaces));
        TRY(gn_reserve_array(r, VIEW_SURFACE_SAMPLES, sample_count(header) / 2, sizeof(uint32_t),
                             &r->frame.surface_samples));
    }
    if (r->view->desc.counts_cost)
        TRY(gn_view_reserve(r->view, VIEW_COSTS, packet_count(header) * sizeof(uint32_t), &header->costs));
    return gn_upload_frame(r, VIEW_MASK_FRAME, VIEW_COUNTERS);
}

static gn_result find_surfaces(const recording *r, const surface_input *input) {
    gpu_kernel kernel = gn_view_kernel(r, input->shader);
    kernel.constants[CONSTANT_FEATURES] = gn_driver_features(r->g) |
                                          (r->frame.has_edges ? FEATURE_LEADS : 0) |
                                          (r->color_tiles > 0 ? FEATURE_TINTS : 0);
    if (takes_points(r))
        return gn_gpu_dispatch_flat(r->g, r->commands, &kernel, &r->push, sizeof r->push,
                                    r->frame.header.tiles_across);
    if (input->images[0].view)
        TRY(gn_gpu_bind_images(r->g, r->commands, input->images, VK_NULL_HANDLE));
    return gn_gpu_dispatch(r->g, r->commands, &kernel, &r->push, sizeof r->push, r->frame.header.tiles_across,
                           r->frame.header.tiles_down);
}

static gn_result run_kernels(recording *r, const surface_input *input) {
    TRY(GPU_PASS(r->g, r->commands, "surfaces and light lists", find_surfaces(r, input)));
    gn_stamp(r, STAMP_LISTED);
    return gn_trace(r);
}

gn_result gn_rehearse_mask(recording *r, const surface_input *input) {
    choose_features(r);
    gn_plan_tracing(r);
    gn_choose_arrays(r, false);
    return run_kernels(r, input);
}

static gn_result record_passes(recording *r, const surface_input *input) {
    gn_stamp(r, STAMP_START);
    TRY(set_up(r));
    gn_gpu_order(r->g, r->commands, GPU_COPIES, r->shaders | GPU_INDIRECT);
    TRY(run_kernels(r, input));
    gn_stamp(r, STAMP_TRACED);
    gn_publish(r);
    gn_gpu_copy(r->g, r->commands, r->counters, 0, r->report->readback, 0, sizeof(frame_counters));
    gn_gpu_barrier_to_host(r->g, r->commands);
    return GN_SUCCESS;
}

// After a failure the header may point at memory that was given up, or never filled. A header of no size has
// no lights anywhere. Its arrays are the zeros after it, so that writing it needs no memory.
static void empty_mask(const recording *r) {
    const gpu_range *range = r->view->ranges[VIEW_MASK_FRAME];
    VkDeviceAddress zeros = range->address + sizeof(gni_header);
    const gni_header empty[2] = {{.surfaces.address = zeros,
                                  .lists.address = zeros,
                                  .entries = zeros,
                                  .table = zeros,
                                  .table_shift = 31}};
    gn_gpu_order(r->g, r->commands, GPU_COPIES | r->shaders, GPU_COPIES);
    r->g->vk.CmdUpdateBuffer(r->commands, range->buffer, range->offset, sizeof empty, empty);
    gn_publish(r);
}

static gn_result record_mask(recording *r, const surface_input *input, uint32_t penumbra_rays,
                             uint32_t noise_seed) {
    // Steps of the golden ratio spread any run of seeds evenly.
    r->frame.noise_shift = noise_seed * 2654435769u;
    TRY(gn_set_penumbra_rays(r, penumbra_rays));
    choose_features(r);
    gn_result result = record_passes(r, input);
    if (result != GN_SUCCESS)
        empty_mask(r);
    *r->view->last_mask = *r;
    r->view->last_mask_world = result == GN_SUCCESS ? r->view->world->recordings : 0;
    r->report->has_shadows = result == GN_SUCCESS;
    r->report->has_sum[SIDE_SEEN] = r->report->has_sum[SIDE_FAR] = false;
    r->view->mask_width = result == GN_SUCCESS && !takes_points(r) ? r->view->region.width : 0;
    r->view->mask_height = r->view->region.height;
    return result;
}

// Reading the input may record the upload of a table of pages.
static gn_result record_pixels(recording *r, const gn_camera *camera, const gn_shadow_desc *d) {
    surface_input input;
    gn_wait_for_readers(r);
    TRY(gn_read_input(r, camera, d, &input));
    return record_mask(r, &input, d->penumbra_rays, d->noise_seed);
}

gn_result gn_record_shadows(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                            const gn_shadow_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_shadow_desc d = gn_default_shadows();
    recording r;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(gn_begin_recording(view, commands, &r));
    TRY(gn_set_camera(&r, camera));
    REQUIRE(r.g, max_u32(d.viewport_x, d.viewport_y) <= GN_MAX_VIEW_SIZE, "desc.viewport_x or _y is above %d",
            GN_MAX_VIEW_SIZE);
    r.frame.first_texel = (uvec2){d.viewport_x, d.viewport_y};
    TRY(gn_ask_for_edges(&r, d.antialiases));
    view->last_mask_world = 0;
    return GPU_PASS(r.g, commands, "gnomon: shadows", record_pixels(&r, camera, &d));
}

static gn_result record_points(recording *r, const gn_points_desc *d, const surface_input *input) {
    gn_wait_for_readers(r);
    return record_mask(r, input, d->penumbra_rays, d->noise_seed);
}

gn_result gn_record_points(gn_view *view, VkCommandBuffer commands, const gn_points_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_points_desc d = gn_default_points();
    recording r;
    surface_input input;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(gn_begin_recording(view, commands, &r));
    TRY(gn_read_points(&r, &d, &input));
    return GPU_PASS(r.g, commands, "gnomon: points", record_points(&r, &d, &input));
}
