// A workgroup cuts a tile's surfaces into packets, lists each packet's lights, and leaves the tracer a job for it.
#ifndef GNOMON_SHADOWS_SURFACES_PACKETS_GLSL
#define GNOMON_SHADOWS_SURFACES_PACKETS_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"

layout(local_size_x = GNI_TILE_PIXELS) in;
#define THREAD gl_LocalInvocationID.x
#define MAX_PACKETS 32u

shared uint packet_groups[MAX_PACKETS], casting_packets, first_job;

// Returns one word of the set of lights that may reach a packet, and gives a bound on its surfaces. surfaces.comp and
// points.comp each define it.
uint candidate_lights(uvec2 tile, uint packet_index, uint word, out capsule around);

void clear_packets() {
    if (THREAD < MAX_PACKETS)
        packet_groups[THREAD] = 0;
    if (THREAD == 0)
        casting_packets = 0;
}

void list_entry(uint index, uvec2 tile, uint packet_index) {
    uvec4 entry = entry_at(index);
    clear_answers(entry, tile, packet_index);
    if (has_answers(entry))
        atomicOr(casting_packets, 1u << packet_index);
}

void list_lights(uvec2 tile, uint first_packet, uint packet_count) {
    uint word_count = FRAME.header.list_words - 1;
    for (uint item = THREAD; item < packet_count * word_count; item += GNI_TILE_PIXELS) {
        uint packet_index = item / word_count, word = item % word_count;
        capsule around;
        uint listed = candidate_lights(tile, packet_index, word, around);
        for (uint left = listed; left != 0; left &= left - 1) {
            uint bit = uint(findLSB(left));
            if (FRAME.has_lists == 0 || may_reach(FRAME.lights.at[word * 32 + bit], around))
                list_entry(word * 32 + bit, tile, packet_index);
            else
                listed &= ~(1u << bit);
        }
        words(FRAME.header.lists).at[(first_packet + packet_index) * FRAME.header.list_words + 1 + word] = listed;
        if (listed != 0)
            atomicOr(packet_groups[packet_index], 1u << (word >> FRAME.header.group_shift));
    }
}

void make_packets(uvec2 tile, uint first_index, uint count) {
    uint shift = FRAME.header.packet_shift, packet_count = (count + (1u << shift) - 1) >> shift;
    list_lights(tile, first_index >> shift, packet_count);
    barrier();
    if (THREAD == 0 && casting_packets != 0)
        first_job = reserve_jobs(JOBS_PACKETS, uint(bitCount(casting_packets)));
    barrier();
    if (THREAD < packet_count) {
        uint first = THREAD << shift, packet_index = (first_index >> shift) + THREAD;
        words(FRAME.header.lists).at[packet_index * FRAME.header.list_words] = packet_groups[THREAD];
        if (FRAME.header.costs != uvec2(0))
            words(FRAME.header.costs).at[packet_index] = 0;
        if ((casting_packets >> THREAD & 1u) != 0)
            write_job(JOBS_PACKETS, first_job + uint(bitCount(casting_packets & ((1u << THREAD) - 1))),
                      job(first_index + first, min(count - first, 1u << shift), 0));
    }
    finish_listing();
}

#endif
