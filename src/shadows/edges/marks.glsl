// Each hard light has a word of marks for each strip of each tile. They first hold a bit for each surface that has a
// ray. find.comp replaces that by a bit for each sample that needs its own.
#ifndef GNOMON_SHADOWS_EDGES_MARKS_GLSL
#define GNOMON_SHADOWS_EDGES_MARKS_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/edges/rule.glsl"

#define MARKS_AS(type, count, block, index) \
    type(page_of(FRAME.edge_marks, block)).at[index_in_page(FRAME.edge_marks, block) * (count) + (index)]
#define EDGE_MARKS(block, word) MARKS_AS(words, TILE_STRIPS, block, word)
#define FOUR_EDGE_MARKS(block, index) MARKS_AS(uvec4s, TILE_STRIPS / 4, block, index)

// The marked samples of a tile are cut into runs, each as long as a packet. A job counts runs in place of entries.
#define MOST_RUNS 32u

uint block_of_marks(uvec4 entry, uvec2 tile) {
    return FRAME.lights.at[entry.x].first_block + tile.y * GNI_ENTRY_PITCH(entry) + tile.x;
}

void clear_marks(uvec4 entry, uvec2 tile, uint packet_in_tile) {
    uint block = block_of_marks(entry, tile), count = 1u << (push.packet_shift - 5);
    for (uint i = 0; i < count; i++)
        EDGE_MARKS(block, packet_in_tile * count + i) = 0;
}

void mark_rays(packet p, uvec4 entry, uint rays) {
    uint first = p.work.first % TILE_SAMPLES, bits = gather_rays(rays);
    if (bits != 0)
        atomicOr(EDGE_MARKS(block_of_marks(entry, p.tile), first / 32 + own_lane()), bits << first % 32);
}

// Returns the marked bit that has `rank` others before it, or the last if there are too few. Gives their count.
uint nth_mark(uint block, uint rank, out uint count) {
    uint word = 0, before = 0;
    count = 0;
    [[unroll]] for (uint i = 0; i < TILE_STRIPS / 4; i++) {
        uvec4 counts = uvec4(bitCount(FOUR_EDGE_MARKS(block, i)));
        [[unroll]] for (uint j = 0; j < 4; j++) {
            bool is_reached = count <= rank && counts[j] > 0;
            word = is_reached ? 4 * i + j : word;
            before = is_reached ? count : before;
            count += counts[j];
        }
    }
    return word * 32 + nth_bit(EDGE_MARKS(block, word), min(rank, count - 1) - before);
}

#endif
