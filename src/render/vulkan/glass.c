// Traces the layers, and peels those of glass. Where fringes leave them sparse, the library packs several
// into one.
#include "render/vulkan/drawing.h"

gn_result reserve_layer(vulkan_renderer *r, const drawing *d, visible_layer *layer) {
    workspace *w = &r->w;
    VkDeviceSize pixels = count_pixels(layer->region.size),
                 hit_bytes = pixels * layer->samples * sizeof(uvec2);
    bool has_buffer = (is_traced(r) && has_samples(layer->outputs)) || is_nearest_layer(d);
    if (has_buffer)
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, hit_bytes, &r->traced));
    if (d->layer > 0) {
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, hit_bytes, &r->glass_hits));
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, pixels * sizeof(u32), &r->packing));
    }
    r->shading.picture.packing = d->layer > 0 ? r->packing->address : 0;
    layer->push.layer.visibility = d->layer > 0 ? r->glass_hits->address
                                   : has_buffer ? r->traced->address
                                                : 0;
    return GN_SUCCESS;
}

static gn_result trace(vulkan_renderer *r, const drawing *d, uint32_t layer) {
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = layer > 0 ? r->glass_hits->address : r->traced->address;
    desc.layer = layer;
    desc.packing = d->has_glass ? r->packing->address : 0;
    return gn_record_visibility(r->view, r->w.commands, &d->library_camera, &desc);
}

// The opaque layer is shaded last, but it is traced first, since the glass ends there.
gn_result trace_layer(vulkan_renderer *r, const drawing *d) {
    if (is_traced(r) && d->layer == (d->has_glass ? 1 : 0))
        TRY(trace(r, d, 0));
    return d->layer > 0 ? trace(r, d, d->layer) : GN_SUCCESS;
}

// This is depth peeling. Only the GPU knows whether a layer was the last, so the CPU waits for each.
gn_result peel_glass(vulkan_renderer *r, drawing *d) {
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    d->layer_outputs = SHOW_PICTURE;
    do {
        d->layer++;
        TRY(submit_layer(r, d));
        TRY(wait_for_piece(r, d));
        r->so_far.glass_passes++;
    } while (counts->has_clear_glass);
    d->layer = 0;
    return GN_SUCCESS;
}
