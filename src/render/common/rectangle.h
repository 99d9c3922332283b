// Rectangles of a picture's pixels.
#ifndef GNOMON_RENDER_RECTANGLE_H
#define GNOMON_RENDER_RECTANGLE_H

#include "base/vectors.h"

typedef struct rectangle {
    uvec2 corner, size;
} rectangle;

static inline uint64_t count_pixels(uvec2 size) {
    return (uint64_t)size.x * size.y;
}

// Packs the low 16 bits of each coordinate for a push constant.
static inline u32 pack_pixel(uvec2 pixel) {
    return (pixel.x & 0xffff) | pixel.y << 16;
}

static inline uvec2 unpack_pixel(u32 halves) {
    return (uvec2){halves & 0xffff, halves >> 16};
}

#endif
