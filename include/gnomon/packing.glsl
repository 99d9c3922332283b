// Reads the word that gn_visibility_desc.packing holds for each pixel of a packed layer.
#ifndef GNOMON_PACKING_GLSL
#define GNOMON_PACKING_GLSL

#define GN_PACKED_RANKS 4u

// Returns the pixel on the screen whose samples lie at `pixel` in the buffers. Both are in one tile of 16 x 16.
uvec2 gn_packed_pixel(uvec2 pixel, uint word) {
    return pixel + uvec2(uint(int(word << 24) >> 24), uint(int(word << 16) >> 24));
}

// Returns 1 for the nearest of a screen pixel's layers in this call, and up to GN_PACKED_RANKS for those behind it. An
// empty pixel has 0, and no rank is skipped.
uint gn_packed_rank(uint word) {
    return word >> 16 & 7u;
}

// Returns a bit for each of the screen pixel's samples that the next call may find more layers for.
uint gn_packed_unfinished(uint word) {
    return word >> 20 & 15u;
}

#endif
