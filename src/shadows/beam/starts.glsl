// A light's walks all begin with the same few steps. starts.comp takes those once, and leaves a **start**: one node
// whose children hold all that the light's rays can meet, from any level of any BVH. Their boxes are in trace space, and
// their tags are their spaces. A lamp has a start for each octant around it, and one for the beams that lie in several.
#ifndef GNOMON_SHADOWS_BEAM_STARTS_GLSL
#define GNOMON_SHADOWS_BEAM_STARTS_GLSL

#include "shadows/beam/walk.glsl"
#include "shadows/lights/emitter.glsl"

#define START_WIDTH min(LANES, BVH_MAX_WIDTH)
#define ALL_OCTANTS 8u
#define NO_START 0u
#define NO_CHILD 0xffffffffu // in place of a space

// Starts are numbered from 1.
#define START_CORNER(start, corner) FRAME.starts.at[(((start)-1) * START_WIDTH + min(LANE, START_WIDTH - 1)) * 2 + corner]

// Returns the start that serves a beam from a box to a light.
uint start_for(light_record light, vec3 centre, vec3 half_size) {
    vec3 offset = -toward(light, centre);
    uvec3 is_above = uvec3(greaterThan(offset, vec3(0)));
    bool is_in_one = is_lamp(light) && min3(abs(offset) - half_size) > 0;
    uint octant = is_in_one ? is_above.x + 2 * is_above.y + 4 * is_above.z : ALL_OCTANTS;
    bool is_served = length(abs(offset) + half_size) * light.position.w <= reach_of_starts(light);
    return is_served && light.first_start != NO_START ? light.first_start + octant : NO_START;
}

// Replaces the roots on a new walk's stack with the children of a start that its beam enters.
void skip_to_start(inout walk w, uint start) {
    vec4 lo = START_CORNER(start, 0), hi = START_CORNER(start, 1);
    visit below = visit(floatBitsToUint(lo.w), floatBitsToUint(hi.w));
    vec2 stretch = stretch_in_box(w.sides, w.is_narrow, lo.xyz, hi.xyz);
    count_step();
    share();
    w.size = 0;
    push_lanes(w, below, lanes_with(all(bvec2(stretch.x <= stretch.y, below.space != NO_CHILD))));
}

#endif
