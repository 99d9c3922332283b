#version 460
#extension GL_GOOGLE_include_directive : require
// Finds where each sensor's rays start, a subgroup for each. It serves every tracer.
#include "shadows/beam/walk.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/sensors/lift.glsl"

#define SENSORS FRAME.sensors

void touch_leaf(inout contacts c, visit leaf, vec3 position, vec3 normal) {
    uint index = REFERENCE_FIRST(leaf.reference) + min(LANE, REFERENCE_COUNT(leaf.reference) - 1);
    const_vec4s triangles = INSTANCE(leaf.space).triangles;
    mat3 corners = mat3(triangles.at[3 * index].xyz, triangles.at[3 * index + 1].xyz, triangles.at[3 * index + 2].xyz);
    touch_triangle(c, position, normal, corners, placement(leaf.space, vec3(0)), INSTANCE(leaf.space).inverse_rows);
}

// A driver may assume that there is no NaN, so this reads the bits. They must be below those of 2^60.
bool are_coordinates(vec3 v) {
    return all(lessThan(floatBitsToUint(v) & 0x7fffffffu, uvec3(0x5d800000u)));
}

void main() {
    uint sensor = min(flat_workgroup(), SENSORS.count - 1);
    vec3 from_origin = SENSORS.sensors.at[2 * sensor], normal = SENSORS.sensors.at[2 * sensor + 1];
    bool is_sensor = are_coordinates(from_origin) && are_coordinates(normal);
    vec3 position = SENSORS.origin + (is_sensor ? from_origin : vec3(0));
    normal = unit(is_sensor ? normal : vec3(0));
    beam box = box_beam(position, vec3(0), max3(abs(position)) / 524288.0);
    contacts c = contacts(0, vec3(0), vec3(0));
    walk w = start_walk(SENSORS.contact_mask << TAG_MASK_SHIFT, box, true);
    while (w.size > 0) {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference))
            touch_leaf(c, next, position, normal);
        else
            descend(w, next, box);
    }
    c.lift = -least(-c.lift);
    merge_boxes(c.lo, c.hi);
    vec3 origin = position + step_off(c, normal);
    if (LANE == 0 && sensor == flat_workgroup()) {
        SENSORS.starts.at[2 * sensor] = vec4(origin, 0);
        SENSORS.starts.at[2 * sensor + 1] = vec4(normal, 0);
        finish_listing();
    }
}
