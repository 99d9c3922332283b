// A light's extent is the tiles and the stretch of depth that it may reach. The mask is sized from the
// extents of this frame, so a camera cut cannot overflow it.
#ifndef GNOMON_SHADOWS_LIGHTS_EXTENT_H
#define GNOMON_SHADOWS_LIGHTS_EXTENT_H

#include "shadows/view.h"

typedef struct light_extent {
    const gn_light_desc *light;
    uint32_t first[2], end[2]; // columns and rows of tiles
    float near, far;
} light_extent;

static inline uint32_t extent_pitch(const light_extent *extent) {
    return extent->end[0] - extent->first[0];
}

static inline uint64_t extent_tiles(const light_extent *extent) {
    return (uint64_t)extent_pitch(extent) * (extent->end[1] - extent->first[1]);
}

// Returns the index of the extent's first tile, in rows of its own pitch that start from tile (0, 0).
static inline uint32_t extent_first_tile(const light_extent *extent) {
    return extent->first[1] * extent_pitch(extent) + extent->first[0];
}

// Fills the view's `extents` with the lights that may reach its region, in rising order of id.
gn_result gn_find_extents(recording *r, uint32_t *count);

// Frees what gn_find_extents keeps in a view.
void gn_forget_extents(gn_view *view);

#endif
