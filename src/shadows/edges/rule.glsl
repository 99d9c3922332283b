// Chooses the samples that get rays of their own at the edge of a hard shadow.
//
// A surface's first ray starts at one of its samples, which is its **lead**. Every other sample lies in the triangle
// between that lead and those of two neighbouring pixels, one beside it and one above or below. So a straight edge
// can part the sample from its lead only if one of those two pixels has another answer.
//
// No answer may depend on another tile. So along a tile's border the leads are the outermost samples, and no sample
// lies beyond them.
//
// A word holds a strip of 8 x 1 pixels, with four bits for each. The tile's left half comes first, from the top down.
#ifndef GNOMON_SHADOWS_EDGES_RULE_GLSL
#define GNOMON_SHADOWS_EDGES_RULE_GLSL

#include "shadows/constants.h"

#define STRIP_PIXELS 8u
#define HALF_STRIPS (TILE_STRIPS / 2u)
#define LOWEST_BITS 0x11111111u // of each pixel

// Returns the pixel of the tile that a bit belongs to, counted over all the strips. GNI_FIRST_SAMPLE is its inverse.
uvec2 pixel_of_bit(uint bit) {
    uint strip = bit / 32u;
    return uvec2(strip / HALF_STRIPS * STRIP_PIXELS + bit % 32u / 4u, strip % HALF_STRIPS);
}

// Returns the lead of a surface, given its pixel in the tile and its set of samples. Samples 0 to 3 are a pixel's
// highest, rightmost, leftmost and lowest.
uint lead_of(uvec2 pixel, uint samples) {
    uint outermost = pixel.y == 0u ? 0u : pixel.y == 15u ? 3u : pixel.x == 0u ? 2u : pixel.x == 15u ? 1u : 0u;
    return (samples >> outermost & 1u) != 0u ? outermost : uint(findLSB(samples));
}

// Returns the sets of a surface's samples that lie left of its lead, right of it, above it and below it.
uvec4 sides_of_lead(uvec2 pixel, uint samples) {
    return uvec4(0x50d4u, 0x2b0au, 0x7310u, 0x08ceu) >> 4u * lead_of(pixel, samples) & samples;
}

// Answers fall into four levels: dark, dim, bright and lit. Returns the bit for that of a byte.
uint level_of(uint answer) {
    return answer == 0u ? 1u : answer < 128u ? 2u : answer < 255u ? 4u : 8u;
}

// Returns the lowest bit of each pixel that has any.
uint pixels_with_any(uint strip) {
    strip |= strip >> 2;
    return (strip | strip >> 1) & LOWEST_BITS;
}

// A pixel has the levels of those of its surfaces that have a ray. Two disagree only if they have none in common, which
// spares most silhouettes. Returns all four bits of each pixel that does.
uint disagreeing(uint levels, uint others) {
    return (pixels_with_any(levels) & pixels_with_any(others) & ~pixels_with_any(levels & others)) * 15u;
}

// Returns the strips beside, above and below one. Where the tile ends, it is its own neighbour, and so agrees.
uvec3 strips_around(uint strip) {
    uint row = strip % HALF_STRIPS;
    return uvec3(strip ^ HALF_STRIPS, strip - uint(row > 0u), strip + uint(row + 1u < HALF_STRIPS));
}

// Returns the samples of a strip that need their own rays. `around` has the levels of strips_around, and `sides` joins
// the sides_of_lead of all its surfaces.
uint samples_at_edges(uint strip, uint levels, uvec3 around, uvec4 sides) {
    uint left = levels << 4 | (strip < HALF_STRIPS ? 0u : around.x >> 28);
    uint right = levels >> 4 | (strip < HALF_STRIPS ? around.x << 28 : 0u);
    return (disagreeing(levels, left) & sides.x) | (disagreeing(levels, right) & sides.y) |
           (disagreeing(levels, around.y) & sides.z) | (disagreeing(levels, around.z) & sides.w);
}

#endif
