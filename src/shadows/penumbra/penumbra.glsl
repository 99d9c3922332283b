// What the surfaces of a tile learn from each other of a soft light: by its word of votes, and by a retry.
#include "shadows/lights/disc.glsl"
#include "shadows/jobs/runner.glsl"

#define VOTE_LIGHT 1u      // counts the probes that saw light
#define VOTE_SHADOW 0x8000u // and those that saw shadow
#define SAW_LIGHT 0x40000000u
#define SAW_SHADOW 0x80000000u
#define HAS_PENUMBRA (SAW_LIGHT | SAW_SHADOW)

#define IS_RETRY (DISC_SAMPLES < MAX_DISC_SAMPLES && push.is_retry != 0)
#define LEAST_SHARE (1 / 255.0)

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

// One ray gives no partial answer, so its penumbra is a tile with answers of both kinds.
uint penumbra_signs(float share) {
    uint signs = (share > 0 ? SAW_LIGHT : 0) | (share < 1 ? SAW_SHADOW : 0);
    return !IS_RETRY && (DISC_SAMPLES == 1 || signs == HAS_PENUMBRA) ? signs : 0;
}

// The first to find a penumbra in a tile leaves the filter a job.
void mark_penumbra(job j, uvec4 entry, light_record light, uint signs) {
    if (signs == 0 || COUNTERS.rounds[FILTER_ROUND].capacity == 0)
        return;
    uint word = votes_word(entry, light, tile_at(j.first / TILE_PLACES));
    uint before = atomicOr(FRAME.votes.at[word], signs) & HAS_PENUMBRA;
    if (before != HAS_PENUMBRA && (before | signs) == HAS_PENUMBRA)
        write_job(FILTER_ROUND, reserve_jobs(FILTER_ROUND, 1), job(j.first / TILE_PLACES, 1, j.entry));
}

// The filter leaves an answer of 0 alone, because that surface may lie behind a wall. With few rays, much of a penumbra
// has that answer too. So such a surface retries with the pattern of its nearest lit neighbour, and if any light
// arrives it stores the least share, which the filter may raise.
float stored_share(float share) {
    return IS_RETRY && share > 0 ? LEAST_SHARE : share;
}

// Negative where a surface needs no retry. What other retries store meanwhile does not count as lit.
float retry_noise(job j, uint place, uvec2 pixel) {
    uvec2 mask = uvec2(push.frames), tile = pixel / GNI_TILE;
    uint votes = FRAME.votes.at[votes_word(gni_entries(FRAME.header.entries).at[j.entry], FRAME.lights.at[j.entry], tile)];
    float noise = -1;
    if ((votes & HAS_PENUMBRA) != HAS_PENUMBRA ||
        gni_entry_visibility(gni_lights_of(mask, tile, place % TILE_PLACES), j.entry) > 0)
        return noise;
    const int side = 2 * FILTER_RADIUS + 1;
    int nearest = side * side;
    [[dont_unroll]] for (int i = 0; i < side * side; i++) {
        ivec2 step = ivec2(i % side, i / side) - FILTER_RADIUS;
        uvec2 other = pixel + uvec2(step);
        int square = step.x * step.x + step.y * step.y;
        if (square > 0 && square < nearest && other / GNI_TILE == tile &&
            gni_entry_visibility(gn_lights_at(mask, other, 0), j.entry) > 1.5 * LEAST_SHARE) {
            nearest = square;
            noise = pixel_noise(other);
        }
    }
    return noise;
}

// What turns a surface's pattern.
float pattern_noise(job j, uint place) {
    uvec2 pixel = uvec2(place, 0);
    uint sample_index;
    if (INPUT != INPUT_POINTS)
        find_sample(place, pixel, sample_index);
    if (IS_RETRY)
        return retry_noise(j, place, pixel);
    return pixel_noise(pixel);
}
