// Private: how a mask is stored, for gnomon.glsl and the library. It may change in any release.
//
// A tile's distinct surfaces are numbered, and each run of them is a packet with a list of lights, a bit for
// each entry. A light's entry says where its answers are: a block for each tile in its rectangle on the
// screen.
#ifndef GNOMON_LAYOUT_H
#define GNOMON_LAYOUT_H

#ifdef VULKAN
#define GN__UINT uint
#define GN__ADDRESS uvec2
#define GN__STRUCT(name) struct name
#else
#include <stdint.h>
#define GN__UINT uint32_t
#define GN__ADDRESS uint64_t
#define GN__STRUCT(name)      \
    typedef struct name name; \
    struct name
#endif

#define GN__TILE 16u
#define GN__TILE_PIXELS 256u

#define GN__ENTRY_ID(entry) (entry).x
#define GN__ENTRY_BASE(entry) (entry).y  // the word at which tile (0, 0) would start, modulo 2^32
#define GN__ENTRY_PITCH(entry) (entry).z // tiles in a row of the rectangle
#define GN__ENTRY_BITS(entry) (entry).w  // of an answer: 1 or 8, or 0 for a light that always reads as lit

#define GN__HASH(id, shift) ((id)*2654435769u >> (shift))

GN__STRUCT(gn__header) {
    GN__ADDRESS surfaces; // 16 bits a sample: its surface's number in the tile
    GN__ADDRESS lists;
    GN__ADDRESS entries;
    GN__ADDRESS answers;
    GN__ADDRESS table; // open addressing, from a light's id to its entry's index plus 1
    GN__UINT table_shift, width;
    GN__UINT height, samples, tiles_across, packet_shift;
    GN__UINT list_words, group_shift, entry_count, tiles_down;
};

#endif
