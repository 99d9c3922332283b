#version 460
#extension GL_GOOGLE_include_directive : require
// Follows each channel's tracing, with a workgroup for each marked tile of each light.
#include "shadows/beam/fan.glsl"
#include "shadows/edges/marks.glsl"
#include "shadows/tints/tiles.glsl"

#define GROUP_WORDS GNI_TILE_WORDS(1u, GNI_ANSWER_BYTE)
layout(local_size_x = GROUP_WORDS) in;
#define THREAD gl_LocalInvocationID.x

void empty_list(uint list) {
    JOB_LIST(list).width = JOB_LIST(list).count = JOB_LIST(list).early = 0;
    JOB_LIST(list).height = 1;
}

// The packets' jobs serve every channel. Each channel lists those of its later stages again.
void ready_lists(bool has_tints) {
    if (!has_tints)
        empty_list(JOBS_PACKETS);
    empty_list(JOBS_PENUMBRAE);
    empty_list(JOBS_FANS);
    empty_list(JOBS_PENDING);
    empty_list(JOBS_EDGES);
    COUNTERS.split_edge_jobs = 0;
}

// Clears what the stages have noted of a tile.
void ready_tile(uvec4 entry, uvec2 tile) {
    light_record light = FRAME.lights.at[entry.x];
    if (GNI_ENTRY_IS_BY_SAMPLE(entry) && THREAD < TILE_STRIPS)
        EDGE_MARKS(block_of_marks(entry, tile), THREAD) = 0;
    if (THREAD == 0 && has_size(light) && FRAME.votes.address != uvec2(0))
        ELEMENT(words, FRAME.votes, votes_word(entry, light, tile)) = 0;
    if (THREAD == 0 && has_size(light) && FRAME.fans.address != uvec2(0)) {
        uint index = votes_word(entry, light, tile);
        FAN(index).runs[0] = FAN(index).runs[1] = FAN(index).end = FAN(index).glimpses[0] = FAN(index).glimpses[1] = 0;
    }
}

uint luminances(uvec3 channels) {
    uint bytes = 0;
    [[unroll]] for (uint shift = 0; shift < 32; shift += 8)
        bytes |= byte_of(luminance(vec3(channels >> shift & 255u) / 255)) << shift;
    return bytes;
}

void main() {
    task work;
    bool has_task = find_task(flat_workgroup(), 1, work), is_last = push.channel + 1 == CHANNELS;
    if (flat_workgroup() == 0 && THREAD == 0 && !is_last)
        ready_lists(has_task);
    if (!has_task)
        return;
    uvec4 entry = entry_at(work.entry);
    uvec2 tile = tile_at(work.first);
    uint first = gni_answer_place(entry, tile, SAMPLES, 0).x;
    [[unroll]] for (uint s = 0; s < SAMPLES; s++) {
        uint word = s * GROUP_WORDS + THREAD, answers = ANSWERS(entry).at[first + word], left = 0;
        COLOR_WORD(entry, tile, GNI_CHANNEL_START(SAMPLES, push.channel) + word) = answers;
        if (is_last)
            left = luminances(uvec3(COLOR_WORD(entry, tile, GNI_CHANNEL_START(SAMPLES, 0u) + word),
                                    COLOR_WORD(entry, tile, GNI_CHANNEL_START(SAMPLES, 1u) + word), answers));
        ANSWERS(entry).at[first + word] = left;
    }
    if (!is_last)
        ready_tile(entry, tile);
}
