// The tiles and the stretch of depth that a light may reach. The mask is sized from these, so a camera cut
// cannot overflow it.
#ifndef GNOMON_SHADOWS_LIGHTS_EXTENT_H
#define GNOMON_SHADOWS_LIGHTS_EXTENT_H

#include "shadows/view.h"

typedef struct light_extent {
    const gn_light_desc *light;
    uint32_t first[2], end[2]; // columns and rows of tiles
    float near, far;
} light_extent;

// Fills the view's `extents` with the lights that may reach it, in rising order of id.
gn_result gn_find_extents(const recording *r, uint32_t *count);

#endif
