// A subgroup walks (traverses) gnomon's wide BVHs together. Each lane tests one child of a node against the whole beam,
// or takes one triangle of a leaf. One stack holds the nodes of the TLASes and of the BLASes, each with its space.
#ifndef GNOMON_SHADOWS_BEAM_WALK_GLSL
#define GNOMON_SHADOWS_BEAM_WALK_GLSL

#include "shadows/beam/lanes.glsl"
#include "shadows/tracers/cost.glsl"

layout(constant_id = CONSTANT_STACK) const uint STACK_SIZE = TOP_LEVELS;

// An instance's index names its object space. The two TLASes' spaces come after all of those.
#define TOP_SPACE(level) (TAG_INSTANCE + 1 + (level))
#define NO_SPACE 0u

// A beam is a box that moves by `sweep` and changes its size as t goes from 0 to 1.
struct beam {
    vec3 start, start_half, sweep, end_half;
};

// These are a beam's sides at t = 0, and the reciprocals of their speeds.
struct slabs {
    vec3 lo, hi, lo_rate, hi_rate;
};

struct visit {
    uint reference, space;
};

// A walk is the same in every lane.
struct walk {
    uint size; // the entries on the stack
    uint tags; // An instance is entered only if it has one of these.
    uint space;
    const_vec4s nodes;
    slabs sides;
};

struct child {
    visit below;
    float enter; // HUGE where the beam misses it
    vec3 lo, hi;
};

shared uvec2 walk_stack[STACK_SIZE];

vec3 reciprocal(vec3 v) {
    return 1.0 / mix(v, vec3(1e-30), lessThan(abs(v), vec3(1e-30)));
}

slabs sides_of(beam b) {
    vec3 growth = b.end_half - b.start_half;
    return slabs(b.start - b.start_half, b.start + b.start_half, reciprocal(b.sweep - growth),
                 reciprocal(b.sweep + growth));
}

// Widens a beam by `slack`, and by the rounding of the tests that follow.
beam padded(beam b, float slack) {
    float at_start = slack + max3(abs(b.start) + b.start_half) / 1048576.0;
    return beam(b.start, b.start_half + at_start, b.sweep,
                b.end_half + (at_start + max3(abs(b.sweep) + b.end_half) / 1048576.0));
}

// This slab test solves six inequalities in t. It returns where the beam first touches the box, or HUGE.
float enter_box(slabs s, vec3 lo, vec3 hi) {
    vec3 past_hi = (hi - s.lo) * s.lo_rate, past_lo = (lo - s.hi) * s.hi_rate;
    bvec3 lo_rises = greaterThan(s.lo_rate, vec3(0)), hi_rises = greaterThan(s.hi_rate, vec3(0));
    float first = max3(max(mix(past_hi, vec3(0), lo_rises), mix(vec3(0), past_lo, hi_rises)));
    float last = min3(min(mix(vec3(1), past_hi, lo_rises), mix(past_lo, vec3(1), hi_rises)));
    first = max(first, 0.0);
    return first <= min(last, 1.0) ? first : HUGE;
}

walk start_walk(uint tags) {
    walk w = walk(0, tags, NO_SPACE, WORLD.tops[0].nodes, slabs(vec3(0), vec3(0), vec3(0), vec3(0)));
    share();
    [[unroll]] for (uint i = 0; i < TOP_LEVELS; i++) {
        uint level = TOP_LEVELS - 1 - i;
        walk_stack[w.size] = uvec2(WORLD.tops[level].root, TOP_SPACE(level));
        w.size += uint(!IS_NULL(WORLD.tops[level].nodes));
    }
    return w;
}

// lavapipe may run a turn of a loop that has ended, so the index stays in range.
visit pop(inout walk w) {
    w.size = max(w.size, 1) - 1;
    share();
    count_step();
    uvec2 top = walk_stack[w.size];
    return visit(top.x, top.y);
}

// The beam moves to the BVH's space. The rays stay where they are, and the triangles come to them.
void enter_space(inout walk w, uint space, beam b) {
    w.space = space;
    if (space > TAG_INSTANCE) {
        uint level = space & 1u;
        w.nodes = WORLD.tops[level].nodes;
        b.start += WORLD.tops[level].shift;
        b = padded(b, max3(abs(WORLD.tops[level].shift)) / 1048576.0);
    } else {
        vec4 inverse_rows[3] = INSTANCE(space).inverse_rows;
        w.nodes = INSTANCE(space).nodes;
        b.start = -instance_origin(space, b.start);
        b = padded(b, inverse_rows[0].w);
        b = beam(times(inverse_rows, b.start), abs_times(inverse_rows, b.start_half), times(inverse_rows, b.sweep),
                 abs_times(inverse_rows, b.end_half));
    }
    w.sides = sides_of(b);
}

child test_child(walk w, uint node) {
    uint index = REFERENCE_FIRST(node) + min(LANE, REFERENCE_COUNT(node) - 1);
    vec4 lo = w.nodes.at[2 * index], hi = w.nodes.at[2 * index + 1];
    uint tag = w.space > TAG_INSTANCE ? floatBitsToUint(hi.w) : ~TAG_INSTANCE;
    visit below = visit(floatBitsToUint(lo.w), (tag & TAG_INSTANCE) != 0 ? tag & TAG_INSTANCE : w.space);
    float enter = enter_box(w.sides, lo.xyz, hi.xyz);
    return child(below, min(tag & w.tags, uint(LANE < REFERENCE_COUNT(node))) != 0 ? enter : HUGE, lo.xyz, hi.xyz);
}

// The stack is small, because shared memory limits how many walks a GPU runs at once. Children that it has no room for
// go back as what is left of their node. Returns the lanes whose children it has room for.
uint make_room(inout walk w, uint node, uint chosen) {
    uint room = max(STACK_ROOM, w.size + 2) - w.size - 1;
    if (bitCount(chosen) <= room)
        return chosen;
    uint taken = chosen & lanes_with(bitCount(chosen & (1u << LANE % 32) - 1) < room);
    uint skipped = uint(findLSB(chosen & ~taken));
    uint rest = REFERENCE(REFERENCE_FIRST(node) + skipped, REFERENCE_COUNT(node) - skipped, 0u);
    walk_stack[w.size++] = uvec2(rest, w.space);
    return taken;
}

// Pushes some lanes' children, so that the first comes off first.
void push_chosen(inout walk w, uint node, child c, uint chosen) {
    chosen = make_room(w, node, chosen);
    if (is_among(chosen))
        walk_stack[w.size + uint(bitCount(chosen >> LANE)) - 1] = uvec2(c.below.reference, c.below.space);
    w.size += uint(bitCount(chosen));
}

// Pushes the children of a node that a beam enters.
void descend(inout walk w, visit node, beam b) {
    if (node.space != w.space)
        enter_space(w, node.space, b);
    child c = test_child(w, node.reference);
    push_chosen(w, node.reference, c, lanes_with(c.enter <= 1));
}

// Returns a beam that stands still.
beam box_beam(vec3 centre, vec3 half_size, float slack) {
    return padded(beam(centre, half_size, vec3(0), half_size), slack);
}

// This is a lane's triangle of a leaf. Lanes past the leaf's end get the last again, and are not `is_own`.
struct leaf_triangle {
    mat3 corners; // less the point that they were placed from
    vec3 normal;  // in the mesh's own space
    uint index;
    bool is_own;
};

leaf_triangle place_triangle(visit leaf, vec3 from) {
    uint index = REFERENCE_FIRST(leaf.reference) + min(LANE, REFERENCE_COUNT(leaf.reference) - 1);
    const_vec4s triangles = INSTANCE(leaf.space).triangles;
    vec4 rows[3] = placement(leaf.space, from);
    vec4 a = triangles.at[3 * index], b = triangles.at[3 * index + 1], c = triangles.at[3 * index + 2];
    return leaf_triangle(mat3(place_point(rows, a.xyz), place_point(rows, b.xyz), place_point(rows, c.xyz)),
                         vec3(a.w, b.w, c.w), index, LANE < REFERENCE_COUNT(leaf.reference));
}

// These two give the box around a triangle's corners.
vec3 least_of(mat3 corners) {
    return min(corners[0], min(corners[1], corners[2]));
}

vec3 greatest_of(mat3 corners) {
    return max(corners[0], max(corners[1], corners[2]));
}

// Returns the corners in other axes. As in place_point, each goes through the same operations.
mat3 in_axes(mat3 corners, mat3 axes) {
    mat3 turned;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        mat3 rows = transpose(axes);
        precise vec3 corner = fma(rows[0], corners[i].xxx, fma(rows[1], corners[i].yyy, rows[2] * corners[i].z));
        turned[i] = corner;
    }
    return turned;
}

// Returns -1 where a transform has turned the winding against the normal, and otherwise 1.
float winding_of(uint instance) {
    return (INSTANCE(instance).flags & INSTANCE_MIRRORED) != 0 ? -1 : 1;
}

#endif
