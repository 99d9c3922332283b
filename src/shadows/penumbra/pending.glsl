// A surface is pending while it needs more samples of a soft light. Each light has a set of them for each tile: a word
// that counts them, and then a bit for each surface. review.comp writes the sets.
//
// As many bits again mark the surfaces that are **calm**: they are done, and had the same answer as all of their
// window. The filter leaves those alone, or it would carry what a review has blurred at an edge twice as far.
#ifndef GNOMON_SHADOWS_PENUMBRA_PENDING_GLSL
#define GNOMON_SHADOWS_PENUMBRA_PENDING_GLSL

#include "shadows/penumbra/penumbra.glsl"

#define PENDING_COUNT(set) ELEMENT(words, FRAME.pending, set)
#define PENDING_BITS(set, word) ELEMENT(words, FRAME.pending, (set) + 1 + (word))
#define CALM_BITS(set, word) PENDING_BITS(set, TILE_SAMPLES / 32 + (word))

const bool IS_PENDING = (FEATURES & FEATURE_PENDING) != 0;

uint pending_set(uint entry_index, uvec2 tile) {
    return votes_word(entry_at(entry_index), FRAME.lights.at[entry_index], tile) * PENDING_WORDS(SAMPLES);
}

bool is_pending(uint set, uint number) {
    return (PENDING_BITS(set, number / 32) >> number % 32 & 1u) != 0;
}

bool is_calm(uint set, uint number) {
    return (CALM_BITS(set, number / 32) >> number % 32 & 1u) != 0;
}

// Returns the number of the pending surface that has `rank` others before it.
uint nth_pending(uint set, uint rank) {
    uint word = 0, bits = PENDING_BITS(set, 0);
    while (rank >= bitCount(bits) && word + 1 < TILE_SAMPLES / 32) {
        rank -= bitCount(bits);
        word++;
        bits = PENDING_BITS(set, word);
    }
    return word * 32 + nth_bit(bits, rank);
}

#endif
