// A workgroup cuts a tile's surfaces into packets, lists each one's lights, and leaves the tracer a job for it.
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/light_lists.glsl"

layout(local_size_x = GNI_TILE_PIXELS) in;
#define THREAD gl_LocalInvocationID.x
#define MAX_PACKETS 32u

shared uint packet_groups[MAX_PACKETS], casting_packets, first_job;

// The including kernel's: one word of the set of lights that may reach a packet, and a bound on its surfaces.
uint candidate_lights(uvec2 tile, uint packet, uint word, out capsule around);

void clear_packets() {
    if (THREAD < MAX_PACKETS)
        packet_groups[THREAD] = 0;
    if (THREAD == 0)
        casting_packets = 0;
}

// The tracers only set bits, so a listed light's answers start at zero.
void clear_answers(uint index, uvec2 tile, uint packet) {
    uvec4 entry = gni_entries(FRAME.header.entries).at[index];
    uint first = gni_answer_place(entry, tile, SAMPLES, packet << FRAME.header.packet_shift).x;
    for (uint i = 0; i < GNI_ENTRY_BITS(entry) << (FRAME.header.packet_shift - 5); i++)
        words(FRAME.header.answers).at[first + i] = 0;
    if (GNI_ENTRY_BITS(entry) != 0)
        atomicOr(casting_packets, 1u << packet);
}

void list_lights(uvec2 tile, uint first_packet, uint packet_count) {
    uint word_count = FRAME.header.list_words - 1;
    for (uint item = THREAD; item < packet_count * word_count; item += GNI_TILE_PIXELS) {
        uint packet = item / word_count, word = item % word_count;
        capsule around;
        uint listed = candidate_lights(tile, packet, word, around);
        for (uint left = listed; left != 0; left &= left - 1) {
            uint bit = uint(findLSB(left));
            if (FRAME.has_lists == 0 || may_reach(FRAME.lights.at[word * 32 + bit], around))
                clear_answers(word * 32 + bit, tile, packet);
            else
                listed &= ~(1u << bit);
        }
        words(FRAME.header.lists).at[(first_packet + packet) * FRAME.header.list_words + 1 + word] = listed;
        if (listed != 0)
            atomicOr(packet_groups[packet], 1u << (word >> FRAME.header.group_shift));
    }
}

void make_packets(uvec2 tile, uint first_place, uint count) {
    uint shift = FRAME.header.packet_shift, packet_count = (count + (1u << shift) - 1) >> shift;
    list_lights(tile, first_place >> shift, packet_count);
    barrier();
    if (THREAD == 0 && casting_packets != 0)
        first_job = reserve_jobs(0, uint(bitCount(casting_packets)));
    barrier();
    if (THREAD < packet_count) {
        uint first = THREAD << shift, packet = (first_place >> shift) + THREAD;
        words(FRAME.header.lists).at[packet * FRAME.header.list_words] = packet_groups[THREAD];
        if (FRAME.header.costs != uvec2(0))
            words(FRAME.header.costs).at[packet] = 0;
        if ((casting_packets >> THREAD & 1u) != 0)
            write_job(0, first_job + uint(bitCount(casting_packets & ((1u << THREAD) - 1))),
                      job(first_place + first, min(count - first, 1u << shift), 0));
    }
    if (was_cut_off())
        atomicAdd(FRAME.unfinished_walks.at[0], 1);
}
