#version 460
#extension GL_GOOGLE_include_directive : require
// Reads a mask's sum as a host's shader does, into a plain array.

#include "gnomon/gnomon.glsl"
#include "openness_probe.h"

layout(local_size_x = 64) in;
PUSH_CONSTANTS(openness_push)

void main() {
    uint index = flat_invocation(), surface = 0u;
    if (index >= push.count)
        return;
    uvec2 mask = uvec2(push.mask), pixel = uvec2(index / push.samples % push.width, index / push.samples / push.width);
    gn_openness open;
    if (push.of_points != 0u) {
        open = gn_openness_at_point(mask, index);
    } else {
        open = gn_openness_at(mask, pixel, index % push.samples);
        surface = gn_surface(mask, pixel, index % push.samples);
    }
    push.found.at[index] = open_sample(open.share, open.contact_share, open.sum, open.direction, open.tint, surface);
}
