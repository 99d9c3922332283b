// Records a frame's passes, in order. Each layer of glass goes through all of them, from front to back, and
// then the opaque layer does.
#include "base/clock.h"
#include "render/common/camera.h"
#include "render/vulkan/drawing.h"

static void fit_camera(const renderer *r, drawing *d) {
    dbox bounds = d->frame->camera.orthographic ? instances_bounds(&r->instances, true) : dbox_empty();
    fitted_camera fitted = camera_fit(d->frame, (uvec2){r->setup.width, r->setup.height}, bounds);
    gn_camera *camera = &d->library_camera;
    d->camera = fitted.record;
    *camera = gn_default_camera();
    camera->reversed_depth = true;
    memcpy(camera->position, &fitted.eye, sizeof camera->position);
    memcpy(camera->clip_from_relative, fitted.clip_from_relative, sizeof camera->clip_from_relative);
}

// Only a frame's first layer records this.
static gn_result record_changes(renderer *r, drawing *d) {
    const render_frame *frame = d->frame;
    TRY(instances_update(&r->w, &r->instances));
    fit_camera(r, d);
    uint32_t untraced = cascades_begin(&r->cascades, r->instances.s, frame);
    TRY(lights_update(&r->w, &r->lights, frame->shadows != GNR_SHADOWS_OFF, untraced));
    return shading_begin(&r->w, &r->shading, &r->setup, frame, d->has_glass);
}

static gn_result record_update(renderer *r, drawing *d) {
    if (d->layer == (d->has_glass ? 1 : 0))
        TRY(record_changes(r, d));
    if (d->has_glass)
        TRY(prepare_glass(r, d));
    gn_gpu_zero(r->w.g, r->w.commands, r->shading.counts, sizeof(frame_counts));
    gn_gpu_barrier(r->w.g, r->w.commands);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, d->library_camera.position, sizeof update.focus);
    return gn_record_world(r->world, r->w.commands, &update);
}

static gn_result record_visibility(renderer *r, const drawing *d, visible_layer *layer) {
    *layer = (visible_layer){.push.layer = {.camera = d->camera,
                                            .mask = gn_get_mask(r->view),
                                            .instances = r->instances.range->address,
                                            .lights = r->lights.range->address,
                                            .picture = r->shading.record->address},
                             .samples = r->setup.samples};
    if (d->layer == 0 && !is_traced(r)) {
        uint32_t phase = d->frame->forgets_culling ? PHASE_IN_VIEW : PHASE_EARLY;
        layer->image = r->raster.visibility.as_read;
        return raster_record(&r->w, &r->raster, &d->camera, r->setup.culling ? phase : PHASE_ALL);
    }
    return trace_layer(r, d, layer);
}

static gn_result record_shadows(renderer *r, const drawing *d, visible_layer *layer) {
    gn_shadow_desc desc = gn_default_shadows();
    desc.buffer = layer->push.layer.visibility;
    desc.packing = r->shading.picture.packing;
    desc.visibility = layer->image;
    desc.penumbra_rays = d->frame->penumbra_rays;
    TRY(gn_record_shadows(r->view, r->w.commands, &d->library_camera, &desc));
    return cascades_record(&r->w, &r->cascades, &r->instances, &r->lights, d->frame, layer);
}

static gn_result record_layer(renderer *r, drawing *d) {
    workspace *w = &r->w;
    visible_layer layer;

    pass_timer_mark(w, &r->timer, INTERVAL_UPDATE);
    TRY(record_update(r, d));

    pass_timer_mark(w, &r->timer, INTERVAL_VISIBILITY);
    TRY(record_visibility(r, d, &layer));

    pass_timer_mark(w, &r->timer, INTERVAL_SHADOWS);
    TRY(record_shadows(r, d, &layer));

    pass_timer_mark(w, &r->timer, INTERVAL_SHADING);
    TRY(d->layer > 0 ? shading_record_glass(w, &r->shading, &layer)
                     : shading_record_picture(w, &r->shading, &layer));

    pass_timer_mark(w, &r->timer, INTERVAL_COUNT);
    gn_gpu_copy(w->g, w->commands, r->shading.counts, 0, r->counts, 0, sizeof(frame_counts));
    gn_gpu_barrier_to_host(w->g, w->commands);
    return GN_SUCCESS;
}

gn_result submit_layer(renderer *r, drawing *d) {
    gn_result result = workspace_begin(&r->w);
    if (result == GN_SUCCESS) {
        double start = seconds_now();
        result = record_layer(r, d);
        r->so_far.cpu_ms += 1000 * (seconds_now() - start);
        r->so_far.memory_bytes[GNR_MEMORY_STAGING] += r->w.g->staging_bytes;
    }
    return workspace_end(&r->w, result);
}

static gn_result draw(renderer *r, const render_frame *frame) {
    const gnr_device_info *device = render_describe_device(r->device);
    REQUIRE(r->w.g, frame->shadows != GNR_SHADOWS_CASCADES || device->has_raster,
            "%s cannot rasterise, so it cannot draw cascades", device->name);
    TRY(renderer_fit_view(r, frame->show == GNR_OUTPUT_COST));
    drawing d = {.frame = frame,
                 .has_glass = r->instances.glass_count > 0 && frame->show == GNR_OUTPUT_PICTURE};
    r->so_far = (gnr_stats){0};
    if (d.has_glass)
        TRY(peel_glass(r, &d));
    return submit_layer(r, &d);
}

bool render_draw(renderer *r, const render_frame *frame, failure *why) {
    r->has_frame = false;
    if (!r->is_sized)
        return FAIL(why, "the renderer has no size, since a resize failed");
    if (!camera_check(frame, (uvec2){r->setup.width, r->setup.height}, why))
        return false;
    gn_result result = draw(r, frame);
    r->has_frame = result == GN_SUCCESS;
    return renderer_explain(r, result, why);
}
