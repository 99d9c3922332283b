#version 460
#extension GL_GOOGLE_include_directive : require
// Writes one light's visibility, averaged over each pixel's covered samples.
#include "shadows/frame.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

#ifdef IN_COLOR
layout(binding = 5, rgba8) uniform writeonly image2D image;
#define VISIBILITY gn_color_visibility
#else
layout(binding = 5, r8) uniform writeonly image2D image;
#define VISIBILITY gn_visibility
#endif

void main() {
    uvec2 mask = uvec2(push.frames), pixel = gl_GlobalInvocationID.xy;
    if (is_in_view(pixel)) {
        vec3 sum = vec3(0);
        float covered = 0;
        for (uint s = 0; s < FRAME.header.samples; s++) {
            sum += VISIBILITY(mask, pixel, s, push.light_id);
            covered += float(gn_surface(mask, pixel, s) != GN_NO_SURFACE);
        }
        vec3 mean = covered > 0 ? sum / covered : vec3(1);
        imageStore(image, ivec2(pixel + FRAME.first_texel), vec4(mean, share_of_color(mean)));
    }
}
