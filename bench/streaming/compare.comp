// Counts the values of two shadow masks that differ. A light that only one of them lists is 0 in the other.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "gnomon/gnomon.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(buffer_reference, std430) buffer totals {
    uint values, shadowed, differing;
};

layout(push_constant) uniform compare_push {
    uvec2 changed, fresh;
    totals sums;
};

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    uint values = 0, shadowed = 0, differing = 0, id;
    float visibility;
    gn_lights lights = gn_lights_at(fresh, pixel, 0);
    while (gn_next_light(lights, id, visibility)) {
        values++;
        shadowed += uint(visibility < 1);
        differing += uint(visibility > 0 && visibility != gn_visibility(changed, pixel, 0, id));
    }
    lights = gn_lights_at(changed, pixel, 0);
    while (gn_next_light(lights, id, visibility))
        differing += uint(visibility > 0 && gn_visibility(fresh, pixel, 0, id) == 0);
    atomicAdd(sums.values, values);
    atomicAdd(sums.shadowed, shadowed);
    atomicAdd(sums.differing, differing);
}
