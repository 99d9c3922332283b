#version 460
#extension GL_GOOGLE_include_directive : require
// Makes the jobs of a sum. A workgroup takes a block if there are classes, and otherwise a tile. A job's entry is its
// class.
#include "shadows/jobs/runner.glsl"
#include "shadows/sums/items.glsl"

layout(local_size_x = GNI_TILE_PIXELS) in;
#define THREAD gl_LocalInvocationID.x

shared uint marks[SKY_CLASSES * MARK_WORDS], surface_count;

// Returns a bit for a sample of each surface to trace.
uint marks_of(uvec4 numbers) {
    uint bits = 0, chosen = main_sample(numbers, GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++) {
        uvec4 same = uvec4(equal(numbers, uvec4(numbers[s]))) << uvec4(0, 1, 2, 3);
        bool is_first = findLSB(same.x | same.y | same.z | same.w) == s && numbers[s] != GN_NO_SURFACE;
        bits |= uint(is_first && (SUM.traces_every_surface != 0 || s == chosen)) << s;
    }
    return bits;
}

void mark_block(uint block) {
    [[unroll]] for (uint tile = 0; tile < 4; tile++) {
        uvec2 in_block = pixel_in_tile(tile) * GNI_TILE + pixel_in_tile(THREAD);
        uint place = tile * 16 + THREAD / SKY_CLASSES;
        atomicOr(marks[class_of(in_block) * MARK_WORDS + place / 8],
                 marks_of(surfaces_at(block_corner(block) + in_block)) << place % 8 * 4);
    }
}

void count_tile(uint tile) {
    if (INPUT == INPUT_POINTS) {
        atomicAdd(surface_count, uint(tile * GNI_TILE_PIXELS + THREAD < push.width));
        return;
    }
    uvec4 numbers = surfaces_at(tile_at(tile) * GNI_TILE + pixel_in_tile(THREAD));
    numbers = mix(numbers + 1, uvec4(0), equal(numbers, uvec4(GN_NO_SURFACE)));
    atomicMax(surface_count, max(max(numbers.x, numbers.y), max(numbers.z, numbers.w)));
}

// The jobs are of even size, which keeps each as compact as it can be.
void cut_into_jobs(uint first, uint count, uint own_class) {
    uint jobs = (count + (1u << push.packet_shift) - 1) >> push.packet_shift;
    uint index = jobs > 0 ? reserve_jobs(JOBS_SUMS, jobs) : 0;
    for (uint i = 0; i < jobs; i++)
        write_job(JOBS_SUMS, index + i,
                  job(first + count * i / jobs, count * (i + 1) / jobs - count * i / jobs, own_class, own_class + 1));
}

void main() {
    uint group = flat_workgroup();
    if (group >= push.group_count)
        return;
    if (THREAD < SKY_CLASSES * MARK_WORDS)
        marks[THREAD] = 0;
    if (THREAD == 0)
        surface_count = 0;
    barrier();
    if (has_classes())
        mark_block(group);
    else
        count_tile(group);
    barrier();
    if (has_classes() && THREAD < SKY_CLASSES) {
        uint set = group * SKY_CLASSES + THREAD, count = 0;
        [[unroll]] for (uint word = 0; word < MARK_WORDS; word++) {
            MARKS(set, word) = marks[THREAD * MARK_WORDS + word];
            count += uint(bitCount(marks[THREAD * MARK_WORDS + word]));
        }
        cut_into_jobs(set * SET_ITEMS, count, THREAD);
    } else if (THREAD == 0) {
        cut_into_jobs(group * TILE_SAMPLES, surface_count, 0);
    }
}
