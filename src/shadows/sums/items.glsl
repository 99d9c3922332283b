// The items of a sum's jobs. With one class they are surfaces. With several, a **block** of 2 x 2 tiles has 64 pixels of
// each class. Those have a **set** of marks, with a bit for each of their samples, in which each surface to trace marks
// one sample. An item is then the rank of a mark in its set.
#ifndef GNOMON_SHADOWS_SUMS_ITEMS_GLSL
#define GNOMON_SHADOWS_SUMS_ITEMS_GLSL

#include "shadows/sums/tally.glsl"
#include "shadows/surfaces/load.glsl"

#define SUM FRAME.sum
#define MARKS(set, word) ELEMENT(words, FRAME.sum_marks, (set) * MARK_WORDS + (word))
#define TALLY(index) ELEMENT(uvec4s, FRAME.header.sums, index)
#define CHROMA(index) ELEMENT(words, FRAME.header.chromas, index)
#define SET_ITEMS (32u * MARK_WORDS)

bool has_classes() {
    return INPUT != INPUT_POINTS && SUM.classes > 1;
}

// Only a sum over far sides knows of thin surfaces.
surface load_summed_surface(uint index) {
    surface s = load_surface(index);
    if (HAS_THIN)
        return far_side_of(s);
    return s;
}

uvec2 block_corner(uint block) {
    uint across = (push.tiles_across + 1) / 2;
    return uvec2(block % across, block / across) * (2 * GNI_TILE);
}

// Returns the surface's number at each sample of a pixel. With one sample, the others have none.
uvec4 surfaces_at(uvec2 pixel) {
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        numbers[s] = gn_surface(uvec2(push.frames), pixel, s);
    return numbers;
}

uint first_surface_of(uvec2 pixel) {
    return (pixel.y / GNI_TILE * push.tiles_across + pixel.x / GNI_TILE) * TILE_SAMPLES;
}

uint surface_of_sum_item(uint item) {
    if (!has_classes())
        return item;
    uint set = item / SET_ITEMS, rank = item % SET_ITEMS, word = 0, bits = 0;
    [[unroll]] for (uint i = 0; i < MARK_WORDS; i++) {
        uint marks = MARKS(set, i), count = uint(bitCount(marks));
        bool is_here = bits == 0 && rank < count;
        rank -= bits == 0 && !is_here ? count : 0;
        word = is_here ? i : word;
        bits = is_here ? marks : bits;
    }
    uint mark = word * 32 + nth_bit(bits, rank), own = set % SKY_CLASSES;
    uvec2 pixel = block_corner(set / SKY_CLASSES) + pixel_in_tile(mark / 4) * CLASS_SIDE +
                  uvec2(own % CLASS_SIDE, own / CLASS_SIDE);
    return first_surface_of(pixel) + gn_surface(uvec2(push.frames), pixel, mark % SAMPLES) % TILE_SAMPLES;
}

#endif
