// What a tile notes of a soft light, in its word of votes.
#include "shadows/disc.glsl"
#include "shadows/jobs.glsl"

#define VOTE_LIGHT 1u      // counts the probes that saw light
#define VOTE_SHADOW 0x8000u // and those that saw shadow
#define HAS_PENUMBRA 0x80000000u

// The first to find a penumbra in a tile leaves the filter a job.
void mark_penumbra(job j, uvec4 entry, light_record light) {
    words answers = words(FRAME.header.answers);
    uint word = votes_word(entry, light, tile_at(j.first / TILE_PLACES));
    if (COUNTERS.rounds[FILTER_ROUND].capacity > 0 && (atomicOr(answers.at[word], HAS_PENUMBRA) & HAS_PENUMBRA) == 0)
        write_job(FILTER_ROUND, reserve_jobs(FILTER_ROUND, 1), job(j.first / TILE_PLACES, 1, j.entry));
}
