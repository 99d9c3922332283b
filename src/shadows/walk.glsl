// A subgroup walks the trees together. Each lane tests one child of a node against the whole beam.
#ifndef GNOMON_SHADOWS_WALK_GLSL
#define GNOMON_SHADOWS_WALK_GLSL

#include "shadows/frame.glsl"

layout(local_size_x_id = CONSTANT_LANES) in;
#define LANES gl_WorkGroupSize.x
#define LANE gl_SubgroupInvocationID

// A box that moves by `sweep` and changes its size as t goes from 0 to 1.
struct beam {
    vec3 start, start_half, sweep, end_half;
};

// A beam's sides at t = 0, and the reciprocals of their speeds.
struct slabs {
    vec3 lo, hi, lo_rate, hi_rate;
};

// Where a walk stands in one tree. All but the last three are the same in every lane.
struct cursor {
    const_vec4s nodes;
    slabs sides;
    uint node, pending, depth;
    bool is_tested;
    uint reference, tag;
    float enter;
};

// A node, and its children that are still to visit. Every lane writes each entry, so no barrier is needed.
shared uvec2 walk_stack[2 * TREE_MAX_DEPTH];

// By hand, because NVIDIA's driver 580 miscompiles a subgroupMin of integers that it moves into a subroutine, and one
// of floats is this with more tests.
#define REDUCE_MIN(value) \
    [[unroll]] for (uint step = 1; step < 128; step *= 2) if (step < LANES) value = min(value, subgroupShuffleXor(value, step))

float least(float value) {
    REDUCE_MIN(value);
    return value;
}

vec2 least(vec2 v) {
    return vec2(least(v.x), least(v.y));
}

vec3 least(vec3 v) {
    return vec3(least(v.xy), least(v.z));
}

#define greatest(v) (-least(-(v)))

vec3 reciprocal(vec3 v) {
    return 1.0 / mix(v, vec3(1e-30), lessThan(abs(v), vec3(1e-30)));
}

slabs sides_of(beam b) {
    vec3 growth = b.end_half - b.start_half;
    return slabs(b.start - b.start_half, b.start + b.start_half, reciprocal(b.sweep - growth),
                 reciprocal(b.sweep + growth));
}

// Widened by `slack`, and by the rounding of the tests that follow.
beam padded(beam b, float slack) {
    float at_start = slack + max3(abs(b.start) + b.start_half) / 1048576.0;
    return beam(b.start, b.start_half + at_start, b.sweep,
                b.end_half + (at_start + max3(abs(b.sweep) + b.end_half) / 1048576.0));
}

// Six inequalities in t. Returns where the beam first touches the box, or HUGE.
float enter_box(slabs s, vec3 lo, vec3 hi) {
    vec3 past_hi = (hi - s.lo) * s.lo_rate, past_lo = (lo - s.hi) * s.hi_rate;
    bvec3 lo_rises = greaterThan(s.lo_rate, vec3(0)), hi_rises = greaterThan(s.hi_rate, vec3(0));
    float first = max3(max(mix(past_hi, vec3(0), lo_rises), mix(vec3(0), past_lo, hi_rises)));
    float last = min3(min(mix(vec3(1), past_hi, lo_rises), mix(past_lo, vec3(1), hi_rises)));
    first = max(first, 0.0);
    return first <= min(last, 1.0) ? first : HUGE;
}

// The root stands as the only child of a node that is already tested.
void start_at(inout cursor c, uint root, uint depth) {
    c.node = 0;
    c.pending = 1;
    c.depth = depth;
    c.is_tested = true;
    c.reference = root;
    c.tag = 0;
    c.enter = 0;
}

void test_children(inout cursor c, uint wanted_tags) {
    uint child = REFERENCE_FIRST(c.node) + min(LANE, REFERENCE_COUNT(c.node) - 1);
    vec4 lo = c.nodes.at[2 * child], hi = c.nodes.at[2 * child + 1];
    c.reference = floatBitsToUint(lo.w);
    c.tag = floatBitsToUint(hi.w);
    c.enter = enter_box(c.sides, lo.xyz, hi.xyz);
    c.pending &= subgroupBallot(c.enter <= 1.0 && (wanted_tags == 0 || (c.tag & wanted_tags) != 0)).x;
    c.is_tested = true;
    cost++;
}

// The nearest child that starts within `limit`, dropping those that do not. Lanes ride in the low bits.
uint nearest_child(inout cursor c, float limit) {
    c.pending &= subgroupBallot(c.enter <= limit).x;
    bool is_mine = LANE < 32 && (c.pending >> LANE & 1u) != 0;
    uint key = is_mine ? (floatBitsToUint(c.enter) & ~31u) | LANE : ~0u;
    REDUCE_MIN(key);
    return key & 31u;
}

// Steps to the next instance of a top level, whose tags are not 0, or to the next leaf of a mesh. With a `limit`
// below HUGE it goes from near to far.
bool next_end(inout cursor c, uint wanted_tags, float limit, out uint reference, out uint tag) {
    bool is_top = wanted_tags != 0, is_found = false, is_over = false;
    reference = tag = 0;
    do {
        if (!c.is_tested)
            test_children(c, wanted_tags);
        uint child = limit < HUGE ? nearest_child(c, limit) : uint(findLSB(c.pending));
        if (c.pending != 0) {
            c.pending &= ~(1u << child);
            reference = subgroupShuffle(c.reference, child);
            if (is_top)
                tag = subgroupShuffle(c.tag, child);
            is_found = is_top ? (tag & TAG_INSTANCE) != 0 : REFERENCE_IS_LEAF(reference);
            if (!is_found) {
                walk_stack[c.depth] = uvec2(c.node, c.pending);
                c.depth += uint(c.pending != 0);
                c.node = reference;
                c.pending = ~0u >> (32 - REFERENCE_COUNT(reference));
                c.is_tested = false;
            }
        } else {
            is_over = c.depth == (is_top ? 0 : TREE_MAX_DEPTH);
            c.depth -= uint(!is_over);
            c.node = is_over ? 0 : walk_stack[c.depth].x;
            c.pending = is_over ? 0 : walk_stack[c.depth].y;
            c.is_tested = is_over;
        }
    } while (!is_found && !is_over);
    return is_found;
}

// A walk over one of the top levels. It is empty where that has no instances.
cursor walk_top_level(uint level, beam b) {
    cursor c;
    c.nodes = WORLD.tops[level].nodes;
    b.start += WORLD.tops[level].shift;
    c.sides = sides_of(padded(b, max3(abs(WORLD.tops[level].shift)) / 1048576.0));
    start_at(c, WORLD.tops[level].root, 0);
    c.pending = uint(!IS_NULL(c.nodes));
    return c;
}

// `wanted_tags` are those of which an instance must have one.
bool next_instance(inout cursor top, uint wanted_tags, float limit, out uint instance, out uint root) {
    uint tag;
    bool is_found = next_end(top, wanted_tags, limit, root, tag);
    instance = tag & TAG_INSTANCE;
    return is_found;
}

// The beam moves to the mesh's space. The rays stay where they are, and the triangles come to them.
cursor walk_mesh(uint instance, uint root, beam b) {
    cursor c;
    c.nodes = INSTANCE(instance).nodes;
    c.sides = slabs(vec3(0), vec3(0), vec3(0), vec3(0));
    if (!REFERENCE_IS_LEAF(root)) {
        vec4 inverse_rows[3] = INSTANCE(instance).inverse_rows;
        b.start = -instance_origin(instance, b.start);
        b = padded(b, inverse_rows[0].w);
        c.sides = sides_of(beam(times(inverse_rows, b.start), abs_times(inverse_rows, b.start_half),
                                times(inverse_rows, b.sweep), abs_times(inverse_rows, b.end_half)));
    }
    start_at(c, root, TREE_MAX_DEPTH);
    return c;
}

// Gives each lane one triangle of the leaf; lanes past its end get the last again, and are not `is_own`.
bool next_leaf(inout cursor mesh, float limit, out uint triangle, out bool is_own) {
    uint leaf, tag;
    bool is_found = next_end(mesh, 0, limit, leaf, tag);
    triangle = REFERENCE_FIRST(leaf) + min(LANE, REFERENCE_COUNT(leaf) - 1);
    is_own = LANE < REFERENCE_COUNT(leaf);
    cost++;
    return is_found;
}

struct triangle_corners {
    vec3 a, b, c;
    vec3 normal; // in the mesh's own space
};

triangle_corners place_triangle(uint instance, uint triangle, vec4 rows[3]) {
    const_vec4s triangles = INSTANCE(instance).triangles;
    vec4 a = triangles.at[3 * triangle], b = triangles.at[3 * triangle + 1], c = triangles.at[3 * triangle + 2];
    return triangle_corners(place_point(rows, a.xyz), place_point(rows, b.xyz), place_point(rows, c.xyz),
                            vec3(a.w, b.w, c.w));
}

#endif
