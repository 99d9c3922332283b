// Records a frame's passes, in order. In each region of the picture, each layer of glass goes through all of
// them, from front to back, and then the opaque layer does. Most frames have one region, and one batch of
// lights in it; pieces/ decides. All the outputs are written from the opaque layer, unless they count glass.
#include "base/clock.h"
#include "render/common/camera.h"
#include "render/vulkan/drawing.h"
#include "render/vulkan/shade/outputs.h"

static void fit_camera(const vulkan_renderer *r, drawing *d) {
    dbox bounds = d->frame->camera.orthographic ? instances_bounds(&r->instances, true) : dbox_empty();
    fitted_camera fitted = camera_fit(d->frame, picture_size(r), bounds);
    gn_camera *camera = &d->library_camera;
    d->camera = fitted.record;
    d->clip_depth = fitted.depth;
    *camera = gn_default_camera();
    camera->reversed_depth = true;
    memcpy(camera->position, &fitted.eye, sizeof camera->position);
    memcpy(camera->clip_from_relative, fitted.clip_from_relative, sizeof camera->clip_from_relative);
}

static gn_result record_changes(vulkan_renderer *r, drawing *d) {
    const render_frame *frame = d->frame;
    TRY(instances_update(&r->w, &r->instances));
    fit_camera(r, d);
    uint32_t untraced = cascades_begin(&r->cascades, r->instances.s, frame);
    TRY(lights_update(&r->w, &r->lights, frame->shadows != GNR_SHADOWS_OFF, untraced));
    return shading_begin_frame(&r->w, &r->shading, frame, &d->camera, pieces_budget(r));
}

gn_result begin_piece(vulkan_renderer *r, drawing *d, bool starts_frame) {
    workspace *w = &r->w;
    if (w->commands)
        return GN_SUCCESS;
    TRY(workspace_begin(w));
    d->start = seconds_now();
    if (starts_frame)
        TRY(renderer_begin_figures(r));
    pass_timer_mark(w, &r->timer, INTERVAL_UPDATE);
    if (starts_frame)
        TRY(record_changes(r, d));
    gn_gpu_zero(w->g, w->commands, r->shading.counts, sizeof(frame_counts));
    gn_gpu_barrier(w->g, w->commands);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, d->library_camera.position, sizeof update.focus);
    return gn_record_world(r->world, w->commands, &update);
}

gn_result submit_piece(vulkan_renderer *r, const drawing *d) {
    workspace *w = &r->w;
    gn_gpu_copy(w->g, w->commands, r->shading.counts, 0, r->counts, 0, sizeof(frame_counts));
    gn_gpu_barrier_to_host(w->g, w->commands);
    uint64_t *staged = &r->so_far.memory_bytes[GNR_MEMORY_STAGING];
    *staged = max_u64(*staged, w->g->staging_bytes);
    r->so_far.cpu_ms += 1000 * (seconds_now() - d->start);
    return workspace_end(w, GN_SUCCESS);
}

visible_layer describe_layer(const vulkan_renderer *r, const drawing *d) {
    rectangle region = d->piece.region;
    visible_layer layer = {.push.layer = {.camera = d->camera,
                                          .mask = gn_get_mask(r->view),
                                          .instances = r->instances.range->address,
                                          .picture = r->shading.record->address,
                                          .corner = pack_pixel(region.corner),
                                          .size = pack_pixel(region.size)},
                           .region = region,
                           .samples = r->setup.samples,
                           .outputs = d->layer_outputs};
    if (d->layer == 0 && !is_traced(r) && !is_nearest_layer(d)) {
        uvec2 window = d->sweep.window.corner;
        layer.image = r->raster.visibility.as_read;
        layer.first_texel = (uvec2){region.corner.x - window.x, region.corner.y - window.y};
    }
    return layer;
}

static gn_result record_visibility(vulkan_renderer *r, drawing *d, visible_layer *layer) {
    if (!has_samples(layer->outputs) || is_nearest_layer(d))
        return GN_SUCCESS;
    if (!layer->image.view)
        return trace_layer(r, d);
    if (d->is_rasterised)
        return GN_SUCCESS;
    d->is_rasterised = true;
    r->submitted.counts_draws = d->sweep.pixels_done == 0;
    bool is_whole = count_pixels(d->sweep.window.size) == count_pixels(d->sweep.size);
    uint32_t phase = is_whole && !d->frame->forgets_culling ? PHASE_EARLY : PHASE_IN_VIEW;
    return raster_record(&r->w, &r->raster, &d->camera, d->clip_depth, d->sweep.window.corner,
                         r->setup.culling ? phase : PHASE_ALL);
}

static bool is_lit_by_sky(const vulkan_renderer *r, const visible_layer *layer) {
    return layer->outputs & SHOW_PICTURE && r->shading.sky.rays > 0;
}

static gn_result record_shown_sky(vulkan_renderer *r, const visible_layer *layer) {
    bool is_shown = layer->outputs & SHOW_SKY && r->shading.shown_sky.rays > 0;
    return is_shown ? gn_record_sky(r->view, r->w.commands, &r->shading.shown_sky) : GN_SUCCESS;
}

static gn_result record_sky(vulkan_renderer *r, const visible_layer *layer) {
    if (!is_lit_by_sky(r, layer))
        return record_shown_sky(r, layer);
    if (shading_needs_far_sky(&r->shading)) {
        gn_sky_desc behind = r->shading.sky;
        behind.far_side = true;
        TRY(gn_record_sky(r->view, r->w.commands, &behind));
        TRY(shading_keep_far_sky(&r->w, layer));
    }
    return gn_record_sky(r->view, r->w.commands, &r->shading.sky);
}

static gn_result record_shadows(vulkan_renderer *r, const drawing *d, visible_layer *layer) {
    gn_shadow_desc desc = gn_default_shadows();
    desc.buffer = layer->push.layer.visibility;
    desc.packing = r->shading.picture.packing;
    desc.visibility = layer->image;
    desc.viewport_x = layer->first_texel.x;
    desc.viewport_y = layer->first_texel.y;
    desc.penumbra_rays = d->frame->penumbra_rays;
    desc.antialiases = antialiases_shadows(r, d);
    TRY(gn_record_shadows(r->view, r->w.commands, &d->library_camera, &desc));
    // The sum of the lights starts with the sky.
    if (d->piece.first_light == 0)
        TRY(record_sky(r, layer));
    return cascades_record(&r->w, &r->cascades, &r->instances, &r->lights, d->frame, layer);
}

static gn_result record_outputs(vulkan_renderer *r, const drawing *d, const visible_layer *layer) {
    workspace *w = &r->w;
    bool is_first = d->piece.first_light == 0;
    // Each of libgnomon's calls ends with a barrier. Where none has come since the records were uploaded, the
    // labels need their own.
    if (d->counts_glass && !has_samples(layer->outputs))
        gn_gpu_barrier(w->g, w->commands);
    if (is_first && layer->outputs & SHOW_LABELS)
        TRY(outputs_record_labels(w, &r->shading, layer,
                                  (needs_centres(r, d) ? r->centres : r->traced)->address));
    if (layer->outputs & SHOW_PICTURE)
        TRY(shading_record_picture(w, &r->shading, layer));
    // The picture's rays favour the bright parts of a sky's map, and then cannot measure an even sky.
    if (is_first && is_lit_by_sky(r, layer) && !is_even_sky(&r->shading.sky))
        TRY(record_shown_sky(r, layer));
    if (layer->outputs & SHOW_MEASURES)
        TRY(outputs_record_measures(w, &r->shading, layer));
    if (!has_samples(layer->outputs))
        gn_gpu_barrier(w->g, w->commands);
    return GN_SUCCESS;
}

static bool is_last_batch(const drawing *d) {
    return d->piece.end_light == d->light_count;
}

static bool is_last_region(const drawing *d) {
    return d->sweep.pixels_done + count_pixels(d->piece.region.size) == count_pixels(d->sweep.size);
}

// A layer's later batches reuse the visibility of its first.
static gn_result record_piece(vulkan_renderer *r, drawing *d, visible_layer *layer) {
    workspace *w = &r->w;
    bool is_first = d->piece.first_light == 0, is_opaque = d->layer == 0;
    r->submitted = (struct submitted_piece){.is_pending = true,
                                            .is_opaque = is_opaque,
                                            .ends_region = d->is_last_layer && is_last_batch(d),
                                            .has_samples = has_samples(layer->outputs),
                                            .has_shadows = has_samples(layer->outputs),
                                            .work = d->piece.work};
    bool traces_centres = is_first && layer->outputs & SHOW_LABELS && needs_centres(r, d) && !d->counts_glass;
    bool traces_samples =
        is_first && has_samples(layer->outputs) && !layer->image.view && !is_nearest_layer(d);
    uint32_t rays = (traces_samples ? layer->samples : 0) + traces_centres;
    r->submitted.work.units[STAGE_CAMERA] = (double)(rays * d->piece.work.pixels);
    TRY(shading_begin_batch(w, &r->shading, layer, d->piece.first_light, is_last_batch(d)));

    pass_timer_mark(w, &r->timer, INTERVAL_VISIBILITY);
    if (is_first)
        TRY(record_visibility(r, d, layer));
    if (traces_centres)
        TRY(trace_centres(r, d));

    pass_timer_mark(w, &r->timer, INTERVAL_SHADOWS);
    if (has_samples(layer->outputs))
        TRY(record_shadows(r, d, layer));

    pass_timer_mark(w, &r->timer, INTERVAL_SHADING);
    TRY(is_opaque ? record_outputs(r, d, layer) : shading_record_glass(w, &r->shading, layer));

    pass_timer_mark(w, &r->timer, INTERVAL_COUNT);
    return GN_SUCCESS;
}

// Nobody knows how many layers of glass a region has, so only its last layer counts as progress.
gn_result wait_for_piece(vulkan_renderer *r, const drawing *d) {
    TRY(renderer_wait(r));
    const render_frame *frame = d->frame;
    double lights = is_last_batch(d) ? 1 : (double)d->piece.end_light / d->light_count;
    double pixels =
        (double)d->sweep.pixels_done + (d->is_last_layer ? lights : 0) * (double)d->piece.work.pixels;
    REQUIRE(r->w.g,
            !frame->progress || frame->progress(frame->user, pixels / (double)count_pixels(d->sweep.size)),
            "the frame was cancelled");
    return GN_SUCCESS;
}

gn_result submit_layer(vulkan_renderer *r, drawing *d) {
    visible_layer layer = describe_layer(r, d);
    TRY(reserve_layer(r, d, &layer));
    for (uint32_t first_light = 0;; first_light = d->piece.end_light) {
        TRY(begin_piece(r, d, false));
        TRY(pieces_choose_batch(r, d, first_light));
        TRY(record_piece(r, d, &layer));
        if (r->series && r->submitted.ends_region && is_last_region(d))
            TRY(series_record_readback(r));
        TRY(submit_piece(r, d));
        if (is_last_batch(d))
            return GN_SUCCESS;
        TRY(wait_for_piece(r, d));
    }
}

// Where glass counts, shares and counts cannot use the picture's surfaces, and get a layer of their own.
static gn_result draw_layers(vulkan_renderer *r, drawing *d) {
    uint32_t left = d->outputs;
    d->is_last_layer = false;
    d->layer_outputs = 0;
    if (d->counts_glass && left & SHOW_LABELS)
        TRY(find_nearest_centres(r, d));
    if (d->counts_glass && left & SHOW_MEASURES) {
        TRY(find_nearest_samples(r, d));
        if (left & SHOW_PICTURE) {
            d->layer_outputs = left & SHOW_MEASURES;
            left &= ~SHOW_MEASURES;
            TRY(submit_layer(r, d));
            TRY(wait_for_piece(r, d));
        }
    }
    if (d->has_glass)
        TRY(peel_glass(r, d));
    d->is_last_layer = true;
    d->layer_outputs = left;
    return submit_layer(r, d);
}

// The frame's last region is left to run, unless it must be spilled.
static gn_result draw_region(vulkan_renderer *r, drawing *d) {
    TRY(begin_piece(r, d, false));
    TRY(pieces_choose_region(r, d));
    rectangle region = d->piece.region;
    TRY(shading_begin_region(&r->w, &r->shading, region, r->setup.samples, d->has_glass));
    TRY(draw_layers(r, d));
    if (!is_last_region(d))
        TRY(wait_for_piece(r, d));
    uint32_t window = pack_pixel(d->sweep.window.corner);
    sweep_advance(&d->sweep, region);
    d->is_rasterised = d->is_rasterised && window == pack_pixel(d->sweep.window.corner);
    return renderer_spill_region(r, region);
}

static gn_result draw(vulkan_renderer *r, const render_frame *frame) {
    const gnr_device_info *device = vulkan_describe_device(r->device);
    REQUIRE(r->w.g, frame->shadows != GNR_SHADOWS_CASCADES || device->has_raster,
            "%s cannot rasterise, so it cannot draw cascades", device->name);
    TRY(renderer_fit_view(r, frame_shows(frame, GNR_OUTPUT_COST)));
    uint32_t outputs = outputs_in(frame->planes);
    bool has_glass = r->instances.glass_count > 0;
    drawing d = {.frame = frame,
                 .outputs = outputs,
                 .light_count = has_samples(outputs) ? r->instances.s->light_count : 0,
                 .has_glass = has_glass && outputs & SHOW_PICTURE,
                 .counts_glass = has_glass && frame->counts_glass && outputs != SHOW_PICTURE};
    TRY(begin_piece(r, &d, true));
    TRY(pieces_begin_frame(r, &d));
    while (!sweep_is_done(&d.sweep))
        TRY(draw_region(r, &d));
    return GN_SUCCESS;
}

bool vulkan_draw(renderer *base, const render_frame *frame, failure *why) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    r->has_frame = false;
    if (!vulkan_explain(r->device, renderer_prepare(r, frame), why))
        return false;
    if (!r->is_sized)
        return FAIL(why, "the renderer has no size, since a resize failed");
    if (!camera_check(frame, picture_size(r), why))
        return false;
    gn_result result = workspace_end(&r->w, draw(r, frame));
    r->has_frame = result == GN_SUCCESS;
    return vulkan_explain(r->device, result, why);
}
