// A workgroup cuts a tile's surfaces into packets, lists each packet's lights, and leaves the tracer jobs for it.
#ifndef GNOMON_SHADOWS_SURFACES_PACKETS_GLSL
#define GNOMON_SHADOWS_SURFACES_PACKETS_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/edges/marks.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/tints/tiles.glsl"

layout(local_size_x = GNI_TILE_PIXELS) in;
#define THREAD gl_LocalInvocationID.x
#define MAX_PACKETS 32u
#define SHARED_WORDS (GNI_TILE_PIXELS / 2)

shared uint packet_groups[MAX_PACKETS], packet_lights[MAX_PACKETS]; // Only the lights that cast shadows count.
shared uint shared_words[SHARED_WORDS];
shared uint casting_packets, split_jobs, first_job, first_split;

// One invocation reads the words of a list that others have written.
#define LIST_WORD(packet, word) coherent_words(page_of(FRAME.header.lists, packet)) \
    .at[index_in_page(FRAME.header.lists, packet) * FRAME.header.list_words + (word)]

// Returns one word of the set of lights that may reach a packet, and gives a bound on its surfaces. surfaces.comp and
// points.comp each define it.
uint candidate_lights(uvec2 tile, uint packet_index, uint word, out capsule around);

void clear_packets() {
    if (THREAD < MAX_PACKETS)
        packet_groups[THREAD] = packet_lights[THREAD] = 0;
    if (THREAD < SHARED_WORDS)
        shared_words[THREAD] = 0;
    if (THREAD == 0)
        casting_packets = split_jobs = 0;
}

void list_entry(uint index, uvec2 tile, uint packet_index) {
    uvec4 entry = entry_at(index);
    clear_answers(entry, tile, packet_index);
    if (HAS_LEADS && GNI_ENTRY_IS_BY_SAMPLE(entry))
        clear_marks(entry, tile, packet_index);
    if (HAS_TINTS && GNI_ENTRY_HAS_COLORS(entry))
        COLOR_WORD(entry, tile, 0) = 0;
    if (has_answers(entry)) {
        uint before = atomicAdd(packet_lights[packet_index], 1);
        if (before == 0)
            atomicOr(casting_packets, 1u << packet_index);
        else if (before % FRAME.job_lights == 0)
            atomicAdd(split_jobs, 1);
    }
}

// Returns those of a word's candidates in `part` that a packet lists.
uint list_part(uvec2 tile, uint packet_index, uint word, uint part) {
    capsule around;
    uint listed = candidate_lights(tile, packet_index, word, around) & part;
    for (uint left = listed; left != 0; left &= left - 1) {
        uint bit = uint(findLSB(left));
        if (FRAME.has_lists == 0 || may_reach(FRAME.lights.at[word * 32 + bit], around))
            list_entry(word * 32 + bit, tile, packet_index);
        else
            listed &= ~(1u << bit);
    }
    return listed;
}

void store_list_word(uint first_packet, uint packet_index, uint word, uint listed) {
    LIST_WORD(first_packet + packet_index, 1 + word) = listed;
    if (listed != 0)
        atomicOr(packet_groups[packet_index], 1u << (word >> FRAME.header.group_shift));
}

// The whole workgroup waits for the longest loop over lights. So where the lists have few words, several invocations
// share each word, and take every second, fourth or eighth of its lights.
void list_lights(uvec2 tile, uint first_packet, uint packet_count) {
    uint word_count = FRAME.header.list_words - 1, items = packet_count * word_count;
    uint shift = uint(items <= SHARED_WORDS) + uint(items <= SHARED_WORDS / 2) + uint(items <= SHARED_WORDS / 4);
    uint part = (shift < 2 ? (shift == 0 ? ~0u : 0x55555555u) : shift == 2 ? 0x11111111u : 0x01010101u) <<
                (THREAD & (1u << shift) - 1);
    for (uint item = THREAD >> shift; item < items; item += GNI_TILE_PIXELS) {
        uint listed = list_part(tile, item / word_count, item % word_count, part);
        if (shift == 0)
            store_list_word(first_packet, item / word_count, item % word_count, listed);
        else if (listed != 0)
            atomicOr(shared_words[item], listed);
    }
    barrier();
    if (shift > 0 && THREAD < items)
        store_list_word(first_packet, THREAD / word_count, THREAD % word_count, shared_words[THREAD]);
}

// Each packet that casts rays gets one job. The jobs that split packets are late, if there is room for them at all. A
// packet keeps its first lights, which in most scenes include the sun, so the longest walks start first.
void reserve_tile_jobs() {
    first_split = split_jobs > 0 ? atomicAdd(COUNTERS.split_jobs, split_jobs) : 0;
    if (first_split + split_jobs > FRAME.spare_jobs)
        split_jobs = 0;
    first_job = reserve_jobs(JOBS_PACKETS, uint(bitCount(casting_packets)), split_jobs);
}

// Gives the ends of a packet's list away to further jobs, and returns the job with the lights that are left.
job split_job(job whole, uint packet_index, uint lights) {
    uint jobs = (lights - 1) / FRAME.job_lights, in_job = lights - jobs * FRAME.job_lights;
    uint number = first_split + atomicAdd(split_jobs, -jobs) - jobs;
    for (uint word = FRAME.header.list_words - 1; word > 0 && jobs > 0; word--) {
        bool is_listed = (packet_groups[THREAD] >> (word - 1 >> FRAME.header.group_shift) & 1u) != 0;
        uint bits = is_listed ? LIST_WORD(packet_index, word) : 0;
        for (; bits != 0 && jobs > 0; bits ^= 1u << findMSB(bits)) {
            uint entry = (word - 1) * 32 + uint(findMSB(bits));
            in_job -= uint(has_answers(entry_at(entry)));
            if (in_job == 0) {
                write_job(JOBS_PACKETS, late_job(JOBS_PACKETS, number + --jobs),
                          job(whole.first, whole.count, entry, whole.end_entry));
                whole.end_entry = entry;
                in_job = FRAME.job_lights;
            }
        }
    }
    return whole;
}

void make_packets(uvec2 tile, uint first_index, uint count) {
    uint shift = push.packet_shift, packet_count = (count + (1u << shift) - 1) >> shift;
    list_lights(tile, first_index >> shift, packet_count);
    groupMemoryBarrier();
    barrier();
    if (THREAD == 0 && casting_packets != 0)
        reserve_tile_jobs();
    barrier();
    if (THREAD < packet_count) {
        uint first = THREAD << shift, packet_index = (first_index >> shift) + THREAD;
        LIST_WORD(packet_index, 0) = packet_groups[THREAD];
        if (FRAME.header.costs != uvec2(0))
            words(FRAME.header.costs).at[packet_index] = 0;
        job own = job(first_index + first, min(count - first, 1u << shift), 0, FRAME.header.entry_count);
        // The count falls to 0 only once every packet that splits has taken its jobs.
        if (packet_lights[THREAD] > FRAME.job_lights && split_jobs > 0)
            own = split_job(own, packet_index, packet_lights[THREAD]);
        if (packet_lights[THREAD] > 0)
            write_job(JOBS_PACKETS, first_job + uint(bitCount(casting_packets & ((1u << THREAD) - 1))), own);
    }
    finish_listing();
}

#endif
