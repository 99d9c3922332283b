// This header is private. It tells gnomon.glsl and the library how a mask is stored, which may change with
// the minor version.
//
// Each light that may reach the view has an entry, which says where its answers are. It has a block of them
// for each tile in its rectangle on the screen. A tile's distinct surfaces are numbered, and each run of them
// is a packet. A packet's list of lights has a bit for each entry.
#ifndef GNOMON_LAYOUT_H
#define GNOMON_LAYOUT_H

#ifdef VULKAN
#define GNI_UINT uint
#define GNI_ADDRESS uvec2
#define GNI_STRUCT(name) struct name
#else
#include <stdint.h>
#define GNI_UINT uint32_t
#define GNI_ADDRESS uint64_t
#define GNI_STRUCT(name)      \
    typedef struct name name; \
    struct name
#endif

#define GNI_TILE 16u
#define GNI_TILE_PIXELS 256u

#define GNI_ENTRY_ID(entry) (entry).x
#define GNI_ENTRY_BASE(entry) (entry).y  // the word at which tile (0, 0) would start, modulo 2^32
#define GNI_ENTRY_PITCH(entry) (entry).z // tiles in a row of the rectangle
#define GNI_ENTRY_BITS(entry) (entry).w  // the kind of answer

// Each kind of answer is named by the bits that it takes for a surface.
#define GNI_ANSWER_NONE 0u // The light always reads as lit.
#define GNI_ANSWER_BIT 1u
#define GNI_ANSWER_BYTE 8u
#define GNI_TILE_WORDS(samples, bits) (GNI_TILE_PIXELS / 32u * (samples) * (bits))

#define GNI_HASH(id, shift) ((id)*2654435769u >> (shift))

GNI_STRUCT(gni_header) {
    GNI_ADDRESS surfaces; // Each sample has 16 bits, which hold its surface's number in the tile.
    GNI_ADDRESS lists;
    GNI_ADDRESS entries;
    GNI_ADDRESS answers;
    GNI_ADDRESS table; // a hash table from a light's id to its entry's index plus 1
    GNI_ADDRESS costs; // a word for each packet, or null
    GNI_UINT table_shift, width;
    GNI_UINT height, samples, tiles_across, packet_shift;
    GNI_UINT list_words, group_shift, entry_count, tiles_down;
    GNI_UINT unused, unused_too;
};

#endif
