// The steps that a view's gn_record_* calls share.
#include "shadows/camera/camera.h"
#include "shadows/view.h"

#define JOB_BYTES 12
#define MAX_RETRIED_JOBS (1u << 20)
#define MAX_RETRIED_GROUPS (1u << 21) // a launch of this many is within every driver's limit

// Past its room, a walk's stack grows by one for each level. Few sizes mean few pipelines.
static uint32_t stack_size(const gn_world *world) {
    uint32_t levels =
        world->mesh_levels + max_u32(world->tops[TOP_STATIC].levels, world->tops[TOP_MOVING].levels);
    uint32_t step = world->g->lanes < TREE_MAX_WIDTH ? 96 : 16;
    return (uint32_t)align_up(STACK_ROOM + levels + 1, step);
}

gn_result gn_begin_recording(gn_view *view, VkCommandBuffer commands, recording *r) {
    gpu *g = view->g;
    const gn_world *world = view->world;
    const gn_view_desc *d = &view->desc;
    REQUIRE(g, commands, "commands is null");
    REQUIRE(g, g->frame > g->finished_frame, "no frame is open: call gn_begin_frame first");
    REQUIRE(g, world->recorded_frame == g->frame,
            "the world is not recorded: call gn_record_world first, in each frame");
    *r = (recording){.view = view, .g = g, .commands = commands};
    r->frame.world = world->record;
    r->push = (frame_push){.instances = world->record.instances, .anchor = world->record.anchor};
    r->frame.header = (gni_header){.width = d->width,
                                   .height = d->height,
                                   .samples = d->samples,
                                   .tiles_across = divide_up(d->width, GNI_TILE),
                                   .tiles_down = divide_up(d->height, GNI_TILE),
                                   .packet_shift = 5};
    r->constants[CONSTANT_LANES] = g->lanes;
    r->constants[CONSTANT_STACK] = stack_size(world);
    r->constants[CONSTANT_SAMPLES] = d->samples;
    r->constants[CONSTANT_FEATURES] = (g->limits_loops ? FEATURE_LOOP_LIMIT : 0) |
                                      (g->runs_every_branch ? FEATURE_EVERY_BRANCH : 0) |
                                      (world->has_cutouts ? FEATURE_CUTOUTS : 0);
    TRY(gn_open_report(view, &r->report));
    r->frame.unfinished_walks = r->report->readback->address + offsetof(report_counters, unfinished_walks);
    return GN_SUCCESS;
}

gn_result gn_set_camera(recording *r, const gn_camera *camera) {
    TRY(gn_read_camera(r->g, camera, r->view->desc.width, r->view->desc.height, &r->frame.camera, &r->eye));
    r->frame.camera.eye = vec3_rounded(dvec3_sub(r->eye, r->view->world->origin));
    return GN_SUCCESS;
}

uint32_t gn_round_capacity(const gpu *g, uint64_t wanted, uint32_t fan) {
    uint32_t limit = min_u32(MAX_RETRIED_JOBS, MAX_RETRIED_GROUPS / max_u32(fan, 1));
    return !g->limits_loops ? 0 : wanted < limit ? (uint32_t)wanted : limit;
}

gn_result gn_upload_frame(recording *r, view_range record, view_range counters) {
    gn_view *view = r->view;
    VkDeviceSize size = 0;
    for (uint32_t i = 0; i < JOB_LISTS; i++)
        r->rounds[i].jobs = gpu_pack(&size, (VkDeviceSize)r->rounds[i].capacity * JOB_BYTES);
    VkDeviceAddress jobs, unused;
    TRY(gn_view_reserve(view, VIEW_JOBS, size, &jobs));
    TRY(gn_view_reserve(view, counters, sizeof(frame_counters), &r->frame.counters));
    TRY(gn_view_reserve(view, record, sizeof r->frame, &unused));
    r->record = view->ranges[record];
    r->push.frames = r->record->address;
    r->counters = view->ranges[counters];

    frame_counters *start;
    TRY(gn_gpu_begin_upload(r->g, r->commands, r->counters, 0, sizeof *start, &start));
    memset(start, 0, sizeof *start);
    for (uint32_t i = 0; i < JOB_LISTS; i++) {
        r->rounds[i].jobs += jobs;
        r->rounds[i].height = r->rounds[i].depth = 1;
        start->rounds[i] = r->rounds[i];
    }
    return gn_gpu_upload(r->g, r->commands, r->record, 0, &r->frame, sizeof r->frame);
}

gpu_kernel gn_view_kernel(const recording *r, gpu_shader shader) {
    gpu_kernel kernel = {.shader = shader};
    memcpy(kernel.constants, r->constants, sizeof kernel.constants);
    return kernel;
}

gn_result gn_run_round(const recording *r, const gpu_kernel *kernel, uint32_t round) {
    frame_push push = r->push;
    push.round = round;
    gn_gpu_barrier(r->g, r->commands);
    // The last round takes the passes over a soft light one by one, so that each has all of a driver's loops.
    uint32_t runs = round == ROUNDS - 1 ? max_u32(push.passes, 1) : 1;
    for (push.pass = 0; push.pass < runs; push.pass++)
        TRY(gn_gpu_run_indirect(r->g, r->commands, kernel, &push, sizeof push, r->counters,
                                round * sizeof(job_list)));
    return GN_SUCCESS;
}

gn_result gn_run_rounds(const recording *r, const gpu_kernel *kernel, uint32_t first) {
    for (uint32_t round = first; round < ROUNDS && r->rounds[round].capacity > 0; round++)
        TRY(gn_run_round(r, kernel, round));
    if (r->rounds[1].capacity == 0)
        return GN_SUCCESS;
    gn_gpu_barrier(r->g, r->commands);
    return gn_gpu_upload(r->g, r->commands, r->counters, sizeof(job_list), &r->rounds[1],
                         (ROUNDS - 1) * sizeof(job_list));
}
