// Fills a visibility buffer by tracing primary rays, in place of rasterising, and peels translucent layers.
#include "shadows/beam/beam.h"
#include "shadows/pages.h"
#include "shadows/rehearsals.h"

#define PATCH_BLOCKS 4     // At most this many blocks of samples share a walk.
#define LEAST_TASK_RAYS 16 // A walk for fewer samples is no shorter.

static const uint32_t visibility_code[] = {
#include "visibility.comp.inc"
};
static const uint32_t layers_code[] = {
#include "layers.comp.inc"
};

static uint32_t block_rays(const recording *r) {
    return min_u32(r->g->lanes * CAMERA_RAYS, GNI_TILE_PIXELS * r->frame.header.samples);
}

static uint32_t patch_blocks(const recording *r) {
    uint32_t in_tile = GNI_TILE_PIXELS * r->frame.header.samples / block_rays(r);
    return r->g->runs_every_branch ? 1 : min_u32(PATCH_BLOCKS, in_tile);
}

static gn_result run_walks(recording *r, gpu_kernel kernel, uint32_t task_rays) {
    kernel.constants[CONSTANT_RAYS] = patch_blocks(r);
    r->push.task_rays = task_rays;
    job_plan plan = {.jobs = (uint32_t)(sample_count(&r->frame.header) / task_rays),
                     .items = task_rays,
                     .task_items = task_rays,
                     .group_teams = 1};
    gn_gpu_order(r->g, r->commands, GPU_COPIES | GPU_KERNELS, GPU_KERNELS);
    return gn_run_numbered_jobs(r, &kernel, &plan);
}

// A pass lasts as long as its longest walk, and each pixel of a small view sees much of the scene. So walks
// are halved until there are enough to fill the device.
static gn_result find_solids(recording *r) {
    uint32_t rays = patch_blocks(r) * block_rays(r);
    while (rays > LEAST_TASK_RAYS && sample_count(&r->frame.header) / rays < r->g->busy_subgroups)
        rays /= 2;
    gpu_kernel kernel = gn_walking_kernel(r, GPU_SHADER(visibility_code));
    // A kernel for whole patches is faster. A CPU does without it, since compiling takes it longer than that
    // saves.
    kernel.constants[CONSTANT_TEAMS] = rays < patch_blocks(r) * block_rays(r) || is_cpu(r->g) ? 2 : 1;
    kernel.constants[CONSTANT_FEATURES] |= r->view->world->fringed_instances > 0 ? FEATURE_CUTOUTS : 0;
    return run_walks(r, kernel, rays);
}

static gn_result peel_layer(recording *r, uint32_t layer) {
    gpu_kernel kernel = gn_walking_kernel(r, GPU_SHADER(layers_code));
    kernel.constants[CONSTANT_FEATURES] = gn_driver_features(r->g) | FEATURE_LAYERS |
                                          (r->view->world->fringed_instances > 0 ? FEATURE_CUTOUTS : 0);
    r->push.layer = layer;
    return run_walks(r, kernel, block_rays(r));
}

gn_result gn_rehearse_visibility(recording *r) {
    gn_choose_arrays(r, false);
    TRY(find_solids(r));
    return r->frame.packing ? peel_layer(r, 1) : GN_SUCCESS;
}

// Without packing, a host may ask for any layer of any world. What the last call left then serves only in
// the same frame, and for the same buffer.
static peeling peeling_of(const recording *r, const gn_visibility_desc *d) {
    return (peeling){.camera = r->frame.camera,
                     .size = {r->frame.header.width, r->frame.header.height},
                     .layer = d->layer,
                     .buffer = d->packing ? d->packing : d->visibility,
                     .frame = d->packing ? 0 : r->g->frame};
}

static bool follows(const peeling *last, peeling next) {
    next.layer--;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    return memcmp(last, &next, sizeof next) == 0;
}

static gn_result reserve_peeling(recording *r, const gn_visibility_desc *d) {
    const gni_header *header = &r->frame.header;
    VkDeviceSize pixels = (VkDeviceSize)header->width * header->height;
    r->frame.packing = d->packing;
    r->push.packs = d->packing != 0;
    if (!d->packing)
        TRY(gn_view_reserve(r->view, VIEW_PACKING, pixels * sizeof(u32), &r->frame.packing));
    return gn_reserve_array(r, VIEW_UNPEELED, pixels * header->samples, GN_PEELING_BYTES, &r->frame.unpeeled);
}

static gn_result record_layers(recording *r, const gn_visibility_desc *d, bool resumes) {
    if (d->layer > 0 || d->packing)
        TRY(reserve_peeling(r, d));
    TRY(gn_borrow_array(r, d->visibility, sample_count(&r->frame.header), sizeof(uvec2),
                        &r->frame.visibility));
    r->frame.depth = d->depth;
    r->push.layer = d->layer;
    TRY(gn_upload_frame(r, VIEW_SIDE_FRAME, VIEW_SIDE_COUNTERS));
    if (!resumes)
        TRY(GPU_PASS(r->g, r->commands, "solid surfaces", find_solids(r)));
    for (uint32_t layer = resumes ? d->layer : 1; layer <= d->layer; layer++)
        TRY(GPU_PASS(r->g, r->commands, "layer", peel_layer(r, layer)));
    return GN_SUCCESS;
}

static gn_result fill_buffers(recording *r, const gn_visibility_desc *d, bool resumes) {
    r->shaders = GPU_KERNELS; // Camera rays are the beam's, whatever the tracer.
    gn_result result = record_layers(r, d, resumes);
    gn_publish(r);
    return result;
}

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
    REQUIRE(g, d.packing % 8 == 0, "desc.packing is not a multiple of 8");
    TRY(gn_begin_recording(view, commands, &r));
    TRY(gn_set_camera(&r, camera));
    REQUIRE(g, !view->world->uses_host_tlas, "camera rays cannot be traced through a host's top level");

    peeling next = peeling_of(&r, &d);
    bool resumes = d.layer > 0 && follows(&view->peeling, next);
    REQUIRE(g, resumes || d.layer <= (d.packing ? 1 : GN_MAX_LAYERS),
            "desc.layer is %u, and does not follow the view's last call", d.layer);
    view->peeling = (peeling){0};
    view->last_mask_world = 0;
    TRY(GPU_PASS(g, commands, "gnomon: visibility", fill_buffers(&r, &d, resumes)));
    if (d.layer > 0 || d.packing)
        view->peeling = next;
    return GN_SUCCESS;
}
