// The steps that a view's gn_record_* calls share.
#include "shadows/camera/camera.h"
#include "shadows/tracers/tracers.h"

void gn_describe_view(gn_view *view, recording *r) {
    gpu *g = view->g;
    const gn_world *world = view->world;
    const gn_view_desc *d = &view->desc;
    const gn_region *region = &view->region;
    *r = (recording){.view = view, .g = g};
    r->shaders = GPU_KERNELS | (gn_find_tracer(world->tracer)->is_launch ? GPU_LAUNCHES : 0);
    r->frame.world = world->record;
    r->push = (frame_push){.instances = world->record.instances, .anchor = world->record.anchor};
    r->frame.header = (gni_header){.width = region->width,
                                   .height = region->height,
                                   .samples = d->samples,
                                   .tiles_across = divide_up(region->width, GNI_TILE),
                                   .tiles_down = divide_up(region->height, GNI_TILE)};
    // Each distinct value makes a pipeline, so a constant stays 1 in the kernels that do not use it.
    for (uint32_t i = 0; i < GPU_CONSTANTS; i++)
        r->constants[i] = 1;
    r->constants[CONSTANT_SAMPLES] = d->samples;
    r->constants[CONSTANT_INPUT] = INPUT_TRIANGLES;
    r->constants[CONSTANT_ARRAYS] = 0;
    r->constants[CONSTANT_FEATURES] = gn_driver_features(g) | (world->has_cutouts ? FEATURE_CUTOUTS : 0);
}

gn_result gn_begin_recording(gn_view *view, VkCommandBuffer commands, recording *r) {
    gpu *g = view->g;
    REQUIRE(g, commands, "commands is null");
    REQUIRE(g, g->frame > g->finished_frame, "no frame is open: call gn_begin_frame first");
    REQUIRE(g, view->world->recorded_frame == g->frame,
            "the world is not recorded: call gn_record_world first, in each frame");
    gn_describe_view(view, r);
    r->commands = commands;
    TRY(gn_open_report(view, &r->report));
    r->frame.unfinished_tasks = r->report->readback->address + offsetof(report_counters, unfinished_tasks);
    return GN_SUCCESS;
}

gn_result gn_set_camera(recording *r, const gn_camera *camera) {
    TRY(gn_read_camera(r->g, camera, r->view->desc.width, r->view->desc.height, &r->frame.camera, &r->eye));
    r->frame.camera.eye = vec3_rounded(dvec3_sub(r->eye, r->view->world->origin));
    // Places on the screen are whole eighths of a pixel, so this shift rounds none of them.
    r->frame.camera.first_pixel = (uvec2){r->view->region.x, r->view->region.y};
    r->frame.camera.centre.x -= (float)r->view->region.x;
    r->frame.camera.centre.y -= (float)r->view->region.y;
    return GN_SUCCESS;
}

gn_result gn_set_penumbra_rays(recording *r, uint32_t rays) {
    REQUIRE(r->g, rays >= 1 && rays <= GN_MAX_PENUMBRA_RAYS, "desc.penumbra_rays is %u, not 1 to %d", rays,
            GN_MAX_PENUMBRA_RAYS);
    r->penumbra_rays = rays;
    return GN_SUCCESS;
}

static bool is_paged(const frame_record *f, const job_list lists[JOB_LISTS]) {
    uint32_t shifts = f->header.surfaces.page_shift | f->header.lists.page_shift |
                      f->surface_samples.page_shift | f->visibility.page_shift | f->points.page_shift |
                      f->unpeeled.page_shift | f->votes.page_shift | f->fans.page_shift |
                      f->pending.page_shift | f->edge_marks.page_shift | f->header.sums.page_shift |
                      f->sum_marks.page_shift | f->header.chromas.page_shift | f->traits.words.page_shift;
    for (uint32_t i = 0; i < JOB_LISTS; i++)
        shifts |= lists[i].jobs.page_shift;
    return shifts != 0;
}

void gn_choose_arrays(recording *r, bool has_pages) {
    bool is_gathered = r->frame.is_gathered || r->constants[CONSTANT_INPUT] != INPUT_TRIANGLES;
    r->constants[CONSTANT_ARRAYS] = (r->frame.has_edges && is_gathered ? ARRAYS_BY_SAMPLE : 0) |
                                    (has_pages ? ARRAYS_PAGED : 0) | (r->frame.packing ? ARRAYS_PACKED : 0) |
                                    (r->has_traits ? ARRAYS_TRAITS : 0) |
                                    (r->frame.has_thin ? ARRAYS_THIN : 0);
}

gn_result gn_upload_frame(recording *r, view_range record, view_range counters) {
    gn_view *view = r->view;
    job_list lists[JOB_LISTS];
    TRY(gn_start_job_lists(r, lists));
    TRY(gn_view_reserve(view, counters, sizeof(frame_counters), &r->frame.counters));
    TRY(gn_view_reserve(view, record, sizeof r->frame, &r->push.frames));
    r->counters = view->ranges[counters];
    r->push.width = r->frame.header.width;
    r->push.height = r->frame.header.height;
    r->push.tiles_across = r->frame.header.tiles_across;
    r->push.packet_shift = r->frame.header.packet_shift;
    gn_choose_arrays(r, is_paged(&r->frame, lists));

    frame_counters *start;
    TRY(gn_gpu_begin_upload(r->g, r->commands, r->counters, 0, sizeof *start, &start));
    memset(start, 0, sizeof *start);
    memcpy(start->job_lists, lists, sizeof lists);
    return gn_gpu_upload(r->g, r->commands, view->ranges[record], 0, &r->frame, sizeof r->frame);
}

gpu_kernel gn_view_kernel(const recording *r, gpu_shader shader) {
    gpu_kernel kernel = {.shader = shader};
    memcpy(kernel.constants, r->constants, sizeof kernel.constants);
    return kernel;
}

void gn_wait_for_readers(const recording *r) {
    gn_gpu_order(r->g, r->commands, GPU_APPLICATION | GPU_COPIES, GPU_COPIES | r->shaders);
}

void gn_publish(const recording *r) {
    gn_gpu_order(r->g, r->commands, GPU_COPIES | r->shaders, GPU_APPLICATION);
}

void gn_stamp(const recording *r, uint32_t index) {
    VkQueryPool pool = r->commands ? r->report->readback->queries : VK_NULL_HANDLE;
    bool starts_sum = index == STAMP_SUM_START || index == STAMP_FAR_SUM_START;
    if (pool && (index == STAMP_START || starts_sum))
        r->g->vk.CmdResetQueryPool(r->commands, pool, index, starts_sum ? 2 : STAMP_COUNT);
    if (pool)
        r->g->vk.CmdWriteTimestamp(r->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, index);
}
