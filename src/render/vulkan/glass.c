// Peels the layers of glass.
#include "render/vulkan/drawing.h"

gn_result trace_layer(renderer *r, const drawing *d, visible_layer *layer) {
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = layer->push.layer.visibility = r->traced->address;
    desc.layer = d->layer;
    return gn_record_visibility(r->view, r->w.commands, &d->library_camera, &desc);
}

// This is depth peeling. Only the GPU knows whether a layer was the last, so the CPU waits for each.
gn_result peel_glass(renderer *r, drawing *d) {
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    do {
        REQUIRE(r->w.g, d->layer <= GNR_MAX_GLASS_LAYERS, "a pixel shows more than %d translucent surfaces",
                GNR_MAX_GLASS_LAYERS);
        d->layer++;
        TRY(submit_layer(r, d));
        TRY(renderer_finish_layer(r, &r->so_far));
    } while (counts->has_clear_glass);
    d->layer = 0;
    return GN_SUCCESS;
}
