#version 460
#extension GL_GOOGLE_include_directive : require
// Writes the open direction and share, averaged over each pixel's covered samples.
#include "shadows/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 5, rgba8) uniform writeonly image2D image;

void main() {
    uvec2 mask = uvec2(push.frames), pixel = gl_GlobalInvocationID.xy;
    if (is_in_view(pixel)) {
        vec4 sum = vec4(0);
        float covered = 0;
        for (uint s = 0; s < FRAME.header.samples; s++) {
            gn_openness open = gn_openness_at(mask, pixel, s);
            float is_covered = float(gn_surface(mask, pixel, s) != GN_NO_SURFACE);
            sum += vec4(open.direction, open.share) * is_covered;
            covered += is_covered;
        }
        imageStore(image, ivec2(pixel + FRAME.first_texel),
                   vec4(0.5 + 0.5 * unit(sum.xyz), covered > 0 ? sum.w / covered : 1));
    }
}
