// Finds the surfaces that the outputs other than the picture show: those at the pixels' centres for labels,
// and the nearest of any kind where glass counts. Centres are always traced. A rasteriser snaps vertices, so
// the triangle that it chose might not lie on the ray.
#include "render/vulkan/drawing.h"
#include "render/vulkan/shade/outputs.h"

static gn_result trace(vulkan_renderer *r, const drawing *d, gn_view *view, gn_visibility_desc desc) {
    gn_region region = region_of_piece(&d->piece);
    TRY(gn_set_region(view, &region));
    r->submitted.has_centres |= view == r->centre_view;
    return gn_record_visibility(view, r->w.commands, &d->library_camera, &desc);
}

static gn_result reserve_hits(vulkan_renderer *r, const drawing *d, uint32_t samples, gpu_range **hits) {
    return workspace_fit(&r->w, GPU_HEAP_DEVICE, count_pixels(d->piece.region.size) * samples * sizeof(uvec2),
                         hits);
}

gn_result trace_centres(vulkan_renderer *r, const drawing *d) {
    TRY(renderer_fit_centre_view(r));
    TRY(reserve_hits(r, d, 1, &r->centres));
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = r->centres->address;
    return trace(r, d, r->centre_view, desc);
}

// The first layer starts from the solid surfaces.
static gn_result record_layer(vulkan_renderer *r, const drawing *d, gn_view *view, const visible_layer *glass,
                              VkDeviceAddress nearest) {
    workspace *w = &r->w;
    r->submitted = (struct submitted_piece){.is_pending = true, .has_samples = view == r->view};
    r->submitted.work.pixels = count_pixels(glass->region.size);
    r->submitted.work.units[STAGE_CAMERA] = (double)(r->submitted.work.pixels * glass->samples);
    TRY(shading_begin_batch(w, &r->shading, glass, 0, true));
    pass_timer_mark(w, &r->timer, INTERVAL_VISIBILITY);
    gn_visibility_desc desc = gn_default_visibility();
    desc.packing = r->packing->address;
    desc.visibility = nearest;
    if (d->layer == 1)
        TRY(trace(r, d, view, desc));
    desc.visibility = glass->push.layer.visibility;
    desc.layer = d->layer;
    TRY(trace(r, d, view, desc));
    TRY(outputs_record_nearest(w, glass, nearest));
    for (uint32_t interval = INTERVAL_SHADOWS; interval <= INTERVAL_COUNT; interval++)
        pass_timer_mark(w, &r->timer, interval);
    return GN_SUCCESS;
}

// Only the GPU knows whether a sample has met nothing but clear glass so far, so the CPU waits for each
// layer.
static gn_result find_nearest(vulkan_renderer *r, drawing *d, gn_view *view, uint32_t samples,
                              gpu_range **hits) {
    TRY(reserve_hits(r, d, samples, hits));
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    do {
        d->layer++;
        TRY(begin_piece(r, d, false));
        visible_layer glass = describe_layer(r, d);
        glass.samples = samples;
        TRY(reserve_layer(r, d, &glass));
        TRY(record_layer(r, d, view, &glass, (*hits)->address));
        TRY(submit_piece(r, d));
        TRY(wait_for_piece(r, d));
    } while (counts->has_clear_glass);
    d->layer = 0;
    return GN_SUCCESS;
}

gn_result find_nearest_centres(vulkan_renderer *r, drawing *d) {
    TRY(renderer_fit_centre_view(r));
    return find_nearest(r, d, r->centre_view, 1, &r->centres);
}

gn_result find_nearest_samples(vulkan_renderer *r, drawing *d) {
    return find_nearest(r, d, r->view, r->setup.samples, &r->traced);
}
