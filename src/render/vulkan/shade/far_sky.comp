// Keeps what the far sides of thin surfaces see of the sky, since the mask holds only one sky at a time.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/far_sky.glsl"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(shade_push)

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (!is_in_region(push.layer, pixel))
        return;
    for (uint i = 0u; i < SAMPLES; i++)
        FAR_SKY_AT(push.layer, pixel, i) = pack_far_sky(gn_openness_at(push.layer.mask, pixel, i));
}
