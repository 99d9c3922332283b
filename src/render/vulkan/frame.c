// A frame's passes, in order. Each layer of glass goes through them first, and then what lies behind it all.
#include "render/common/camera.h"
#include "render/vulkan/choices.h"
#include "render/vulkan/state.h"

#include <time.h>

typedef struct drawing {
    const render_frame *frame;
    bool has_glass;
    uint32_t layer; // as gn_visibility_desc counts them
    gn_camera camera;
    camera_record record;
} drawing;

static void mark(const renderer *r, uint32_t stage) {
    VkQueryPool times = r->counts->queries;
    if (times && stage == 0)
        vkCmdResetQueryPool(r->b.commands, times, 0, STAGE_COUNT + 1);
    if (times)
        vkCmdWriteTimestamp(r->b.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times, stage);
}

static gn_result record_changes(renderer *r, drawing *d) {
    backend *b = &r->b;
    const render_frame *frame = d->frame;
    look_record *look = &r->shading.look;
    TRY(instances_update(b, &r->instances));
    dbox bounds = frame->camera.orthographic ? instances_bounds(&r->instances, true) : dbox_empty();
    TRY(camera_describe(b->g, frame, &r->setup, bounds, &d->record, &d->camera));
    TRY(shading_begin(b, &r->shading, &r->setup, frame, d->has_glass));
    if (frame->shadows == RENDER_SHADOWS_CASCADES)
        look->mapped_light = cascades_choose_light(r->instances.s);
    return lights_update(b, &r->lights, frame->shadows != RENDER_SHADOWS_OFF, look->mapped_light);
}

static gn_result record_world(renderer *r, const drawing *d) {
    gn_gpu_zero(r->b.g, r->b.commands, r->shading.counts, sizeof(frame_counts));
    gn_gpu_barrier(r->b.g, r->b.commands);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, d->camera.position, sizeof update.focus);
    return gn_record_world(r->world, r->b.commands, &update);
}

static gn_result record_shadow_map(renderer *r, const drawing *d) {
    look_record *look = &r->shading.look;
    if (look->mapped_light == NO_LIGHT)
        return GN_SUCCESS;
    return cascades_record_map(&r->b, &r->cascades, &r->instances, &r->setup, d->frame,
                               lights_to_sun(&r->lights, look->mapped_light), look);
}

static gn_result record_visibility(renderer *r, const drawing *d, seen *layer) {
    if (d->layer == 0 && !is_traced(r)) {
        uint32_t phase = d->frame->forgets_culling ? PHASE_IN_VIEW : PHASE_EARLY;
        layer->image = r->raster.visibility.as_read;
        return raster_record(&r->b, &r->raster, &d->record, r->setup.culling ? phase : PHASE_ALL);
    }
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = layer->push.visibility = r->traced->address;
    desc.layer = d->layer;
    return gn_record_visibility(r->view, r->b.commands, &d->camera, &desc);
}

// The library's barriers make the look visible too.
static gn_result record_mask(renderer *r, const drawing *d, const seen *layer) {
    const shading *pass = &r->shading;
    TRY(gn_gpu_upload(r->b.g, r->b.commands, pass->look_range, 0, &pass->look, sizeof pass->look));
    gn_shadow_desc desc = gn_default_shadows();
    desc.buffer = layer->push.visibility;
    desc.visibility = layer->image;
    desc.penumbra_rays = d->frame->penumbra_rays;
    return gn_record_shadows(r->view, r->b.commands, &d->camera, &desc);
}

static gn_result record_layer(renderer *r, drawing *d) {
    backend *b = &r->b;
    bool is_first = d->layer == (d->has_glass ? 1 : 0);
    mark(r, STAGE_UPDATE);
    if (is_first)
        TRY(record_changes(r, d));
    TRY(record_world(r, d));

    mark(r, STAGE_SHADOW_MAP);
    if (is_first)
        TRY(record_shadow_map(r, d));

    mark(r, STAGE_VISIBILITY);
    seen layer = {.push = {.camera = d->record,
                           .mask = gn_get_mask(r->view),
                           .instances = r->instances.range->address,
                           .lights = r->lights.range->address,
                           .look = r->shading.look_range->address},
                  .samples = r->setup.samples};
    TRY(record_visibility(r, d, &layer));

    mark(r, STAGE_MASK);
    TRY(record_mask(r, d, &layer));

    mark(r, STAGE_MAP_LOOKUP);
    if (r->shading.look.mapped_light != NO_LIGHT)
        TRY(cascades_record_lookup(b, &r->cascades, &layer));

    mark(r, STAGE_SHADING);
    TRY(d->layer > 0 ? shading_record_glass(b, &r->shading, &layer)
                     : shading_record_picture(b, &r->shading, &layer));

    mark(r, STAGE_COUNT);
    gn_gpu_copy(b->g, b->commands, r->shading.counts, 0, r->counts, 0, sizeof(frame_counts));
    gn_gpu_barrier_to_host(b->g, b->commands);
    return GN_SUCCESS;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static gn_result submit_layer(renderer *r, drawing *d) {
    gn_result result = backend_begin(&r->b);
    if (result == GN_SUCCESS) {
        double start = now_ms();
        result = record_layer(r, d);
        r->so_far.cpu_ms += now_ms() - start;
        r->so_far.memory_bytes[RENDER_MEMORY_STAGING] += r->b.g->staging_bytes;
    }
    return backend_end(&r->b, result);
}

// Only the GPU knows whether a layer was the last, so each is waited for, and none is ever left out.
static gn_result peel_glass(renderer *r, drawing *d) {
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    do {
        REQUIRE(r->b.g, d->layer <= RENDER_MAX_GLASS_LAYERS,
                "a pixel shows more than %d translucent surfaces", RENDER_MAX_GLASS_LAYERS);
        d->layer++;
        TRY(submit_layer(r, d));
        TRY(renderer_finish_layer(r, &r->so_far));
    } while (counts->has_clear_glass);
    d->layer = 0;
    return GN_SUCCESS;
}

static gn_result draw(renderer *r, const render_frame *frame) {
    REQUIRE(r->b.g, r->is_sized, "the renderer has no size, since a resize failed");
    TRY(setup_check_frame(r->b.g, render_describe_device(r->device), r->instances.s, frame));
    TRY(renderer_fit_view(r, frame->show == RENDER_SHOW_COST));
    drawing d = {.frame = frame,
                 .has_glass = r->instances.glass_count > 0 && frame->show == RENDER_SHOW_PICTURE};
    r->so_far = (render_stats){0};
    if (d.has_glass)
        TRY(peel_glass(r, &d));
    return submit_layer(r, &d);
}

bool render_draw(renderer *r, const render_frame *frame, failure *why) {
    gn_result result = draw(r, frame);
    r->has_frame = result == GN_SUCCESS;
    return renderer_explain(r, result, why);
}
