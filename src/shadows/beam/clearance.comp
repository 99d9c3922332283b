#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the soft lamps that have no triangle near them, a subgroup for each. Nothing can cut their samples off, so the
// tracers need not check that for each surface.
#include "shadows/beam/walk.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"

bool may_come_within(visit leaf, vec3 centre, float distance) {
    leaf_triangle t = place_triangle(leaf, centre);
    float height = dot(unit(place_normal(leaf.space, t.normal)), t.corners[0]);
    return may_touch_disc(least_of(t.corners), greatest_of(t.corners), height, distance);
}

void main() {
    uint entry = min(flat_workgroup(), FRAME.header.entry_count - 1);
    light_record light = FRAME.lights.at[entry];
    vec3 centre;
    float radius;
    if (!bound_disc(light, centre, radius) || entry != flat_workgroup())
        return;
    beam box = box_beam(centre, vec3(radius), 0);
    bool is_clear = true;
    walk w = start_walk(light.mask << TAG_MASK_SHIFT, box, true);
    while (w.size > 0 && is_clear) {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference))
            is_clear = !in_any_lane(may_come_within(next, centre, radius));
        else
            descend(w, next, box);
    }
    // A lamp with no clearance is only slower, so a walk that is cut off need not be finished.
    if (is_clear && !was_cut_off() && LANE == 0)
        light_records(FRAME.lights).at[entry].clearance = radius;
}
