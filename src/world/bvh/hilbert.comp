#version 460
#extension GL_GOOGLE_include_directive : require
// Does one step of building BVHs on the GPU, which hilbert.c explains. An invocation has one triangle.
#include "world/batch.glsl"
#include "world/bvh/hilbert.h"

layout(constant_id = 0) const uint STEP = HILBERT_KEYS;

#define CELL_BITS 20

// Returns a cell's place along the curve, in two halves of 30 bits (Skilling 2004).
uvec2 hilbert_index(uvec3 cell) {
    for (uint bit = 1u << CELL_BITS - 1; bit > 1; bit >>= 1) {
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            bool is_set = (cell[axis] & bit) != 0;
            uint swapped = is_set ? 0 : (cell.x ^ cell[axis]) & bit - 1;
            cell[axis] ^= swapped;
            cell.x ^= is_set ? bit - 1 : swapped;
        }
    }
    // The bits, taken from each axis in turn, are now the index's Gray code.
    uvec2 index = uvec2(0);
    uint parity = 0;
    for (int bit = CELL_BITS - 1; bit >= 0; bit--) {
        [[unroll]] for (int axis = 0; axis < 3; axis++) {
            parity ^= cell[axis] >> bit & 1u;
            index = uvec2(index.x << 1 | index.y >> 29, (index.y << 1 | parity) & 0x3fffffffu);
        }
    }
    return index;
}

// A key ends with its triangle, so no two are equal.
void write_key(hilbert_job job, uint triangle) {
    uvec3 corners = job.indices.at[triangle];
    vec3 a = job.positions.at[corners.x], b = job.positions.at[corners.y], c = job.positions.at[corners.z];
    vec3 centre = (min(a, min(b, c)) + max(a, max(b, c))) / 2;
    vec3 place = clamp((centre - job.lo) / job.side, 0, 1);
    job.keys.at[triangle] = uvec3(hilbert_index(uvec3(place * float((1u << CELL_BITS) - 1))), triangle);
}

bool is_less(uvec3 a, uvec3 b) {
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

uint count_less(sort_keys keys, uint first, uint end, uvec3 key) {
    uint low = first;
    while (low < end) {
        uint middle = (low + end) / 2;
        if (is_less(keys.at[middle], key))
            low = middle + 1;
        else
            end = middle;
    }
    return low - first;
}

// A key's place among merged runs is the number of lesser keys in them.
void merge_key(hilbert_job job, uint index) {
    uvec3 key = job.keys.at[index];
    uint own_run = index / job.run_length, first_run = own_run - own_run % MERGED_RUNS;
    uint place = first_run * job.run_length + index % job.run_length;
    for (uint i = 1; i < MERGED_RUNS; i++) {
        uint first = (first_run + (own_run + i) % MERGED_RUNS) * job.run_length;
        place += count_less(job.keys, first, min(first + job.run_length, job.triangle_count), key);
    }
    job.merged_keys.at[place] = key;
}

// The levels are stored from the root down, so this counts back from the last.
uint reference_of(hilbert_job job, uint child) {
    uint width = push.bvh_width, first_below = 0, count_below = job.triangle_count;
    uint count = (count_below + width - 1) / width;
    uint first = job.child_count - count;
    while (child < first) {
        first_below = first;
        count_below = count;
        count = (count + width - 1) / width;
        first -= count;
    }
    uint skipped = (child - first) * width;
    return REFERENCE(first_below + skipped, min(width, count_below - skipped), uint(first_below == 0));
}

// There are fewer children than triangles, so the first invocations also have a child each.
void write_shape(hilbert_job job, uint index) {
    uint triangle = job.keys.at[index].z;
    job.triangle_ids.at[index] = triangle;
    for (uint i = 0; i < job.corner_stride; i++)
        job.leaf_corners.at[index * job.corner_stride + i] = job.corners.at[triangle * job.corner_stride + i];
    if (index < job.child_count) {
        job.nodes.at[2 * index] = uvec4(0, 0, 0, reference_of(job, index));
        job.nodes.at[2 * index + 1] = uvec4(0);
    }
}

void main() {
    uint index;
    hilbert_job job = const_hilbert_jobs(push.jobs).at[find_job(index)];
    if (index >= job.triangle_count)
        return;
    if (STEP == HILBERT_KEYS)
        write_key(job, index);
    else if (STEP == HILBERT_MERGE)
        merge_key(job, index);
    else
        write_shape(job, index);
}
