// This header is private. It tells gnomon.glsl and the library how a mask is stored, which may change with
// the minor version.
//
// Each light that may reach the view has an entry, which says where its answers are. It has a block of them
// for each tile in its rectangle on the screen. A light whose rectangle is divided has an entry for each
// part, one after another. A tile's distinct surfaces are numbered, and each run of them is a packet. A
// packet's list of lights has a bit for each entry. A block has an answer for each surface, or, if its light
// is antialiased, for each sample.
//
// An entry that tinted glass may shade also has a block of colours for each tile. Its first word is not 0 if
// a ray of that tile has met such glass. The answers are then luminances, and the rest of the block holds
// those of red, of green and of blue.
#ifndef GNOMON_LAYOUT_H
#define GNOMON_LAYOUT_H

#if defined(GNOMON_HLSLI)
#define GNI_UINT uint
#define GNI_ADDRESS uint64_t
#define GNI_STRUCT(name) struct name
#elif defined(VULKAN)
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

// An entry is a uvec4. Its x and y are the address at which the block of tile (0, 0) would start.
#define GNI_ENTRY_ID(entry) (entry).z
#define GNI_ENTRY_BITS(entry) ((entry).w & 15u)              // the kind of answer
#define GNI_ENTRY_CONTINUES(entry) (((entry).w & 16u) != 0u) // The next entry is of the same light.
#define GNI_ENTRY_IS_BY_SAMPLE(entry) (((entry).w & 32u) != 0u)
#define GNI_ENTRY_HAS_COLORS(entry) (((entry).w & 64u) != 0u)
#define GNI_ENTRY_PITCH(entry) ((entry).w >> 7) // tiles in a row of the rectangle
#define GNI_ENTRY_SHAPE(bits, continues, is_by_sample, has_colors, pitch) \
    ((bits) | (continues) << 4 | (is_by_sample) << 5 | (has_colors) << 6 | (pitch) << 7)

// Each kind of answer is named by the bits that it takes for a surface.
#define GNI_ANSWER_NONE 0u // The light always reads as lit.
#define GNI_ANSWER_BIT 1u
#define GNI_ANSWER_BYTE 8u
#define GNI_TILE_WORDS(samples, bits) (GNI_TILE_PIXELS / 32u * (samples) * (bits))

// This is the word of a block of colours at which a channel starts. Channel 3 would start the next block.
#define GNI_CHANNEL_START(samples, channel) (2u + (channel)*GNI_TILE_WORDS(samples, GNI_ANSWER_BYTE))

// A tint has a luminance of 1. Its chroma is its red and its blue less 1, which is stored over this range.
#define GNI_CHROMA_RANGE 16.0
#define GNI_TINT_OF(chroma) \
    (1.0f + vec3((chroma).x, dot(chroma, vec2(0.2126f, 0.0722f)) / -0.7152f, (chroma).y))

// Answers by sample fill the left half of a tile row by row, and then the right. This gives a pixel's first.
#define GNI_FIRST_SAMPLE(x, y) ((x) % GNI_TILE / 8u * 512u + (y) % GNI_TILE * 32u + (x) % 8u * 4u)

#define GNI_HASH(id, shift) ((id)*2654435769u >> (shift))

// An array that is too large for one buffer lies in several, which are its pages.
GNI_STRUCT(gni_array) {
    GNI_ADDRESS address; // of the elements, or of a table of the pages' addresses
    GNI_UINT page_shift; // A page has 2 to this power of elements. It is 0 if there are no pages.
    GNI_UINT page_bits;  // the bits of an index that choose its page
};

// loads.hlsli reads these fields one by one, in this order.
GNI_STRUCT(gni_header) {
    gni_array
        surfaces;    // For each pixel, each sample has 16 bits, which hold its surface's number in the tile.
    gni_array lists; // one for each packet
    // Each surface has a uvec4 from the last sum over directions: three floats, and an octahedral direction.
    // The address is 0 if there has been none.
    gni_array sums;
    gni_array chromas; // Each sum has one, as two SNORM16 values. The address is 0 if no mesh is tinted.
    GNI_ADDRESS entries;
    GNI_ADDRESS table;  // a hash table from a light's id to its first entry's index plus 1
    GNI_ADDRESS costs;  // a word for each packet, or null
    GNI_ADDRESS colors; // for each entry that has colours, the address that those of tile (0, 0) would have
    GNI_UINT table_shift, width;
    GNI_UINT height, samples, tiles_across, packet_shift;
    GNI_UINT list_words, group_shift, entry_count, tiles_down;
    GNI_ADDRESS unused;
};

#endif
