// Fills a visibility buffer by tracing primary rays, in place of rasterising.
#include "shadows/beam/beam.h"
#include "shadows/pages.h"

#define CAMERA_BLOCKS 4 // This many blocks of samples share a walk.

static const uint32_t visibility_code[] = {
#include "visibility.comp.inc"
};

gn_result gn_record_visibility(gn_view *view, VkCommandBuffer commands, const gn_camera *camera,
                               const gn_visibility_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gpu *g = view->g;
    gn_visibility_desc d = gn_default_visibility();
    recording r;
    TRY(GPU_READ_DESC(g, &d, desc));
    REQUIRE(g, view->world->has_bvhs, "the world has no BVHs: create it with traces_visibility");
    REQUIRE(g, d.visibility && d.visibility % 8 == 0, "desc.visibility is 0, or not a multiple of 8");
    REQUIRE(g, d.depth % 4 == 0, "desc.depth is not a multiple of 4");
    REQUIRE(g, d.layer <= GN_MAX_LAYERS, "desc.layer is %u, above %d", d.layer, GN_MAX_LAYERS);
    TRY(gn_begin_recording(view, commands, &r));
    TRY(gn_set_camera(&r, camera));
    REQUIRE(g, !view->world->uses_host_tlas, "camera rays cannot be traced through a host's top level");
    TRY(gn_borrow_array(&r, d.visibility, sample_count(&r.frame.header), sizeof(uvec2), &r.frame.visibility));
    r.frame.depth = d.depth;
    r.push.layer = d.layer;
    r.constants[CONSTANT_FEATURES] |= d.layer > 0 ? FEATURE_LAYERS : 0;

    gpu_kernel kernel = gn_walking_kernel(&r, GPU_SHADER(visibility_code));
    uint32_t tile = GNI_TILE_PIXELS * view->desc.samples, block = min_u32(g->lanes * CAMERA_RAYS, tile);
    uint32_t blocks = d.layer > 0 || g->runs_every_branch ? 1 : min_u32(CAMERA_BLOCKS, tile / block);
    kernel.constants[CONSTANT_RAYS] = blocks;
    job_plan plan = {.jobs = divide_up((uint32_t)sample_count(&r.frame.header), blocks * block),
                     .items = blocks * block,
                     .task_items = blocks * block,
                     .group_teams = 1};
    gn_gpu_barrier(g, commands);
    TRY(gn_upload_frame(&r, VIEW_CAMERA_FRAME, VIEW_CAMERA_COUNTERS));
    TRY(gn_run_numbered_jobs(&r, &kernel, &plan));
    gn_gpu_barrier(g, commands);
    return GN_SUCCESS;
}
