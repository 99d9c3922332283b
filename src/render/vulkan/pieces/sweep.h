// Steps through a picture in regions of whole tiles, from top to bottom. A region is a band of rows, or a
// part of one row of tiles. The picture may be cut into windows first, which no region crosses.
#ifndef GNOMON_VULKAN_PIECES_SWEEP_H
#define GNOMON_VULKAN_PIECES_SWEEP_H

#include "render/common/rectangle.h"

#include <gnomon/gnomon.h>

// The tiles of regions are the larger ones within which the sky is traced.
#define REGION_TILE GN_SKY_TILE_SIZE

typedef struct sweep {
    uvec2 size, window_size;
    rectangle window;
    uvec2 next; // The corner of the next region.
    uint64_t pixels_done;
} sweep;

// A window's sides are whole tiles, or else the picture's.
sweep sweep_begin(uvec2 size, uvec2 window_size);

// Returns the largest region at `next` that has at most `tiles` tiles, which must not be 0.
rectangle sweep_peek(const sweep *s, uint32_t tiles);
void sweep_advance(sweep *s, rectangle region);

static inline bool sweep_is_done(const sweep *s) {
    return s->pixels_done == count_pixels(s->size);
}

uvec2 count_tiles_along(uvec2 size);

static inline uint32_t count_tiles(uvec2 size) {
    return (uint32_t)count_pixels(count_tiles_along(size));
}

#endif
