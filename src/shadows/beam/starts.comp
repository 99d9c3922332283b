#version 460
#extension GL_GOOGLE_include_directive : require
// Makes the lights' starts (starts.glsl), a subgroup for each. Beginning with the roots, it opens the largest node whose
// children in the light's reach still fit. They take its place, so a walk meets the leaves in the same order as it would
// from the roots, and multiplies their opacities to the same bits.
#include "shadows/answers/answers.glsl"
#include "shadows/beam/starts.glsl"

#define MOST_TRIED 16 // The pass waits for this kernel.

struct start_child {
    vec3 lo, hi;
    visit below;
    float priority; // It is negative for a child that will not be opened.
};

// A start serves the part of a ball that lies in a box.
struct served_region {
    vec3 centre, lo, hi;
    float radius;
};

shared start_child children[BVH_MAX_WIDTH];

served_region region_of(light_record light, uint octant) {
    vec3 centre;
    float disc_radius;
    bound_disc(light, centre, disc_radius);
    float radius = reach_of_starts(light) * 1.001;
    float margin = disc_radius + (max3(abs(centre)) + min(radius, max3(WORLD.hi - WORLD.lo))) / 65536.0;
    bvec3 is_above = notEqual(uvec3(octant) & uvec3(1, 2, 4), uvec3(0));
    vec3 below = mix(vec3(radius), vec3(0), is_above), above = octant == ALL_OCTANTS ? below : radius - below;
    return served_region(centre, centre - below - margin, centre + above + margin, radius + margin);
}

// Gives this lane's child of a node, and returns whether the start needs it.
bool place_child(start_child parent, served_region region, uint tags, out start_child own) {
    visit node = parent.below;
    const_vec4s nodes = WORLD.tops[node.space & 1u].nodes;
    if (node.space <= TAG_INSTANCE)
        nodes = INSTANCE(node.space).nodes;
    child c = load_child(nodes, node, tags);
    vec3 centre = (c.lo + c.hi) / 2, half_size = (c.hi - c.lo) / 2;
    float size = max3(abs(centre) + half_size), slack = 0;
    if (node.space > TAG_INSTANCE) {
        centre -= WORLD.tops[node.space & 1u].shift;
        size += max3(abs(centre));
    } else {
        vec4 rows[3] = placement(node.space, vec3(0));
        size = max3(abs_times(rows, vec3(size)) + abs(instance_origin(node.space, vec3(0))));
        centre = place_point(rows, centre);
        half_size = abs_times(rows, half_size);
        slack = INSTANCE(node.space).inverse_rows[0].w;
    }
    half_size += slack + size / 1048576.0;
    own = start_child(max(centre - half_size, parent.lo), min(centre + half_size, parent.hi), c.below, -1);
    vec3 lo = max(own.lo, region.lo), hi = min(own.hi, region.hi), sides = hi - lo;
    if (!REFERENCE_IS_LEAF(c.below.reference))
        own.priority = dot(sides, sides);
    return c.is_met && min3(sides) >= 0 && distance(clamp(region.centre, lo, hi), region.centre) <= region.radius;
}

// Returns how many children the start has after trying to open one of them.
uint open_child(uint count, uint opened, served_region region, uint tags) {
    start_child old = children[min(LANE, count - 1)], own;
    uint needed = lanes_with(place_child(children[opened], region, tags, own)), added = uint(bitCount(needed));
    bool fits = count - 1 + added <= START_WIDTH;
    share();
    if (fits && LANE > opened && LANE < count)
        children[LANE - 1 + added] = old;
    if (fits && is_among(needed))
        children[opened + added - uint(bitCount(needed >> LANE))] = own;
    if (!fits && LANE == opened)
        children[opened].priority = -1;
    share();
    return fits ? count - 1 + added : count;
}

void main() {
    uint entry = min(flat_workgroup(), FRAME.start_count - 1) / LIGHT_STARTS;
    uint octant = flat_workgroup() - entry * LIGHT_STARTS, count = 0;
    light_record light = FRAME.lights.at[entry];
    if (octant > ALL_OCTANTS || (octant < ALL_OCTANTS && !is_lamp(light)) || !has_answers(entry_at(entry)))
        return;
    served_region region = region_of(light, octant);
    [[unroll]] for (uint level = 0; level < TOP_LEVELS; level++) {
        children[count] = start_child(vec3(-HUGE), vec3(HUGE), visit(WORLD.tops[level].root, TOP_SPACE(level)), HUGE);
        count += uint(!IS_NULL(WORLD.tops[level].nodes));
    }
    share();
    for (uint tried = 0; tried < MOST_TRIED; tried++) {
        float priority = LANE < count ? children[LANE % BVH_MAX_WIDTH].priority : -1, first = -least(-priority);
        uint opened = lanes_with(priority == first && priority >= 0);
        if (opened == 0)
            break;
        count = open_child(count, uint(findLSB(opened)), region, light.mask << TAG_MASK_SHIFT);
    }
    uint start = 1 + flat_workgroup();
    start_child own = children[LANE % BVH_MAX_WIDTH];
    if (LANE < START_WIDTH) {
        START_CORNER(start, 0) = LANE < count ? vec4(own.lo, uintBitsToFloat(own.below.reference)) : vec4(0);
        START_CORNER(start, 1) = LANE < count ? vec4(own.hi, uintBitsToFloat(own.below.space)) : vec4(vec3(0), uintBitsToFloat(NO_CHILD));
    }
    if (LANE == 0 && octant == ALL_OCTANTS)
        light_records(FRAME.lights).at[entry].first_start = start - octant;
}
