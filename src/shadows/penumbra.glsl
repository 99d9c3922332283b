// What a tile notes of a soft light, in its word of votes.
#include "shadows/disc.glsl"
#include "shadows/jobs.glsl"

#define VOTE_LIGHT 1u      // counts the probes that saw light
#define VOTE_SHADOW 0x8000u // and those that saw shadow
#define HAS_PENUMBRA 0x80000000u

uint votes_word(uvec4 entry, light_record light, uvec2 tile) {
    return light.votes + tile.y * GNI_ENTRY_PITCH(entry) + tile.x;
}

// The votes of the four tiles around a surface, so that a tile which a penumbra only clips does not miss it.
uvec2 votes_around(uint place, uvec4 entry, light_record light) {
    uvec2 pixel, counts = uvec2(0);
    uint sample_index;
    find_sample(place, pixel, sample_index);
    uvec2 first = uvec2(light.first_tile & 0xffffu, light.first_tile >> 16);
    uvec2 last = uvec2(light.last_tile & 0xffffu, light.last_tile >> 16);
    [[unroll]] for (uint i = 0; i < 4; i++) {
        uvec2 tile = (max(pixel + uvec2(i & 1u, i >> 1) * GNI_TILE, GNI_TILE / 2) - GNI_TILE / 2) / GNI_TILE;
        uint votes = FRAME.votes.at[votes_word(entry, light, clamp(tile, first, last))] & ~HAS_PENUMBRA;
        counts += uvec2(votes % VOTE_SHADOW, votes / VOTE_SHADOW);
    }
    return counts;
}

// The first to find a penumbra in a tile leaves the filter a job.
void mark_penumbra(job j, uvec4 entry, light_record light) {
    uint word = votes_word(entry, light, tile_at(j.first / TILE_PLACES));
    if (COUNTERS.rounds[FILTER_ROUND].capacity > 0 && (atomicOr(FRAME.votes.at[word], HAS_PENUMBRA) & HAS_PENUMBRA) == 0)
        write_job(FILTER_ROUND, reserve_jobs(FILTER_ROUND, 1), job(j.first / TILE_PLACES, 1, j.entry));
}
