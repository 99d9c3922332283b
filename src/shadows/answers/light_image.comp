#version 460
#extension GL_GOOGLE_include_directive : require
// Writes one light's visibility, averaged over each pixel's covered samples.
#include "shadows/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 5, r8) uniform writeonly image2D image;

void main() {
    uvec2 mask = uvec2(push.frames), pixel = gl_GlobalInvocationID.xy;
    if (is_in_view(pixel)) {
        float sum = 0, covered = 0;
        for (uint s = 0; s < FRAME.header.samples; s++) {
            sum += gn_visibility(mask, pixel, s, push.light_id);
            covered += float(gn_surface(mask, pixel, s) != GN_NO_SURFACE);
        }
        imageStore(image, ivec2(pixel + FRAME.first_texel), vec4(covered > 0 ? sum / covered : 1));
    }
}
