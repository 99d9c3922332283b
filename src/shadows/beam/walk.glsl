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

// A beam's low sides pass a point p at t = p * lo_rate + lo_offset, and its high sides likewise.
struct slabs {
    vec3 lo_rate, hi_rate, lo_offset, hi_offset;
};

struct visit {
    uint reference, space;
};

// A walk is the same in every lane.
struct walk {
    uint size; // the entries on the stack
    uint tags; // An instance is entered only if it has one of these.
    bool is_narrow; // The beam does not widen, which allows a cheaper test.
    uint space;
    const_vec4s nodes;
    slabs sides;
};

struct child {
    visit below;
    bool is_met;
    float enter;
    vec3 lo, hi;
};

shared uvec2 team_walk_stack[GROUP_TEAMS][STACK_SIZE];
#define walk_stack team_walk_stack[own_team]
shared vec4 team_top_sides[GROUP_TEAMS][3]; // the beam's slabs in trace space, which serve both TLASes
#define top_sides team_top_sides[own_team]

#define LEAST_SPEED 1e-18 // Its reciprocal times any coordinate is finite.

slabs slabs_between(vec3 lo, vec3 hi, vec3 lo_speed, vec3 hi_speed) {
    vec3 lo_rate = 1 / lo_speed, hi_rate = 1 / hi_speed;
    return slabs(lo_rate, hi_rate, -lo * lo_rate, -hi * hi_rate);
}

// A side that is too slow for its reciprocal moves outward a little. A narrow beam's opposite sides must move the same
// way, so where they do not, they stand still around all that they sweep.
slabs sides_of(beam b, bool is_narrow) {
    vec3 growth = b.end_half - b.start_half, lo_speed = b.sweep - growth, hi_speed = b.sweep + growth;
    const vec3 least = vec3(LEAST_SPEED);
    if (is_narrow) {
        bvec3 is_still = lessThanEqual(abs(b.sweep), abs(growth) + least);
        vec3 half_size = b.start_half + mix(vec3(0), max(abs(b.sweep) + growth, 0.0) + least, is_still);
        return slabs_between(b.start - half_size, b.start + half_size, mix(lo_speed, least, is_still),
                             mix(hi_speed, least, is_still));
    }
    return slabs_between(b.start - b.start_half, b.start + b.start_half,
                         mix(lo_speed, -least, lessThan(abs(lo_speed), least)),
                         mix(hi_speed, least, lessThan(abs(hi_speed), least)));
}

// Widens a beam by `slack`, and by the rounding of the tests that follow.
beam padded(beam b, float slack) {
    float at_start = slack + max3(abs(b.start) + b.start_half) / 1048576.0;
    return beam(b.start, b.start_half + at_start, b.sweep,
                b.end_half + (at_start + max3(abs(b.sweep) + b.end_half) / 1048576.0));
}

// This slab test solves six inequalities in t. It returns the stretch over which the beam touches the box.
vec2 stretch_in_box(slabs s, bool is_narrow, vec3 lo, vec3 hi) {
    vec3 past_hi = hi * s.lo_rate + s.lo_offset, past_lo = lo * s.hi_rate + s.hi_offset;
    vec3 first = min(past_hi, past_lo), last = max(past_hi, past_lo);
    if (!is_narrow) {
        bvec3 lo_rises = greaterThan(s.lo_rate, vec3(0)), hi_rises = greaterThan(s.hi_rate, vec3(0));
        first = max(mix(past_hi, vec3(0), lo_rises), mix(vec3(0), past_lo, hi_rises));
        last = min(mix(vec3(1), past_hi, lo_rises), mix(past_lo, vec3(1), hi_rises));
    }
    return vec2(max(max3(first), 0.0), min(min3(last), 1.0));
}

walk start_walk(uint tags, beam b, bool is_narrow) {
    slabs s = sides_of(padded(b, WORLD.top_rounding), is_narrow);
    walk w = walk(0, tags, is_narrow, NO_SPACE, WORLD.tops[0].nodes, s);
    share();
    top_sides[0] = vec4(s.lo_rate, s.hi_offset.x);
    top_sides[1] = vec4(s.hi_rate, s.hi_offset.y);
    top_sides[2] = vec4(s.lo_offset, s.hi_offset.z);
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

void enter_top(inout walk w, uint level) {
    vec4 first = top_sides[0], second = top_sides[1], third = top_sides[2];
    vec3 shift = WORLD.tops[level].shift;
    w.nodes = WORLD.tops[level].nodes;
    w.sides = slabs(first.xyz, second.xyz, third.xyz - shift * first.xyz,
                    vec3(first.w, second.w, third.w) - shift * second.xyz);
}

// The beam moves to the BLAS's space. The rays stay where they are, and the triangles come to them.
void enter_instance(inout walk w, uint instance, beam b) {
    vec4 inverse_rows[3] = INSTANCE(instance).inverse_rows;
    w.nodes = INSTANCE(instance).nodes;
    b.start = -instance_origin(instance, b.start);
    b = padded(b, inverse_rows[0].w);
    w.sides = sides_of(beam(times(inverse_rows, b.start), abs_times(inverse_rows, b.start_half),
                            times(inverse_rows, b.sweep), abs_times(inverse_rows, b.end_half)), w.is_narrow);
}

// This is a macro, so that only a new instance pays for making the beam.
#define ENTER_SPACE(w, next, make_beam) \
    if (next != w.space) { \
        w.space = next; \
        if (next > TAG_INSTANCE) \
            enter_top(w, next & 1u); \
        else \
            enter_instance(w, next, make_beam); \
    }

child test_child(walk w, uint node) {
    uint index = REFERENCE_FIRST(node) + min(LANE, REFERENCE_COUNT(node) - 1);
    vec4 lo = w.nodes.at[2 * index], hi = w.nodes.at[2 * index + 1];
    uint tag = w.space > TAG_INSTANCE ? floatBitsToUint(hi.w) : ~TAG_INSTANCE;
    visit below = visit(floatBitsToUint(lo.w), (tag & TAG_INSTANCE) != 0 ? tag & TAG_INSTANCE : w.space);
    vec2 stretch = stretch_in_box(w.sides, w.is_narrow, lo.xyz, hi.xyz);
    bvec3 is_met = bvec3(stretch.x <= stretch.y, (tag & w.tags) != 0, LANE < REFERENCE_COUNT(node));
    return child(below, all(is_met), stretch.x, lo.xyz, hi.xyz);
}

// The stack is small, because shared memory limits how many walks a GPU runs at once. Children that it has no room for
// go back as what is left of their node. Returns the lanes whose children it has room for.
uint make_room(inout walk w, uint node, uint chosen) {
    if (w.size + uint(bitCount(chosen)) >= STACK_ROOM) {
        uint room = max(STACK_ROOM, w.size + 2) - w.size - 1, skipped = nth_bit(chosen, room);
        uint taken = bitCount(chosen) > room ? chosen & (1u << skipped) - 1 : chosen;
        uint rest = REFERENCE(REFERENCE_FIRST(node) + skipped, REFERENCE_COUNT(node) - skipped, 0u);
        if (taken != chosen)
            walk_stack[w.size++] = uvec2(rest, w.space);
        chosen = taken;
    }
    return chosen;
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
    ENTER_SPACE(w, node.space, b)
    child c = test_child(w, node.reference);
    push_chosen(w, node.reference, c, lanes_with(c.is_met));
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
