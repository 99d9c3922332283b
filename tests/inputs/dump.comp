#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
// Copies what was drawn, and the points that the library made of it, to where the CPU can read them.
#include "records.h"

#include "gnomon/gnomon.glsl"
#include "shadows/frame.h"

layout(local_size_x = 64) in;
PUSH_CONSTANTS(dump_push)
#define FRAME frame_records(push.mask).at[0]

layout(binding = 0) uniform IMAGE positions;
layout(binding = 1) uniform IMAGE shading;

void main() {
    uint index = flat_invocation(), samples = FRAME.header.samples, sample_index = index % samples;
    uvec2 pixel = uvec2(index / samples % FRAME.header.width, index / samples / FRAME.header.width);
    if (pixel.y >= FRAME.header.height)
        return;
    ivec2 texel = ivec2(pixel + FRAME.first_texel);
    vec4 shaded = texelFetch(shading, texel, int(sample_index));
    uint surface = gn_surface(uvec2(push.mask), pixel, sample_index);
    uint tile = pixel.y / GNI_TILE * FRAME.header.tiles_across + pixel.x / GNI_TILE;
    uint number = tile * GNI_TILE_PIXELS * samples + surface;
    vec3 rebuilt = vec3(0);
    if (push.has_points != 0 && surface != GN_NO_SURFACE)
        rebuilt = uintBitsToFloat(
            uvec4s(gni_page(FRAME.points, number)).at[gni_index_in_page(FRAME.points, number)].xyz);
    push.samples.at[index] =
        drawn_sample(texelFetch(positions, texel, int(sample_index)).xyz, shaded.xyz, shaded.w - 1, rebuilt);
}
