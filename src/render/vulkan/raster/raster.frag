// Writes the instance and triangle to the visibility buffer. With CUTOUT, it runs the alpha test at each sample, where
// a primary ray would hit. With DEPTH_ONLY, it has no colour output.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/raster/draw_push.h"
#include "shading/material.glsl"

layout(location = 0) flat in uint instance;
#ifndef DEPTH_ONLY
layout(location = 0) out uvec2 hit;
#endif

#ifdef CUTOUT
layout(constant_id = 0) const uint SAMPLES = 1u;
PUSH_CONSTANTS(draw_push)

uint solid_samples() {
    ivec2 corner = ivec2(bitfieldExtract(int(push.corner), 0, 16), int(push.corner) >> 16);
    vec2 pixel = vec2(ivec2(gl_FragCoord.xy) - corner);
    uint solid = 0u;
    [[dont_unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        view_ray ray = view_ray_through(push.camera, pixel + sample_place(SAMPLES, i));
        surface_point point = find_point(push.camera, push.instances, uvec2(instance, gl_PrimitiveID), ray);
        solid |= uint(passes_alpha_test(point)) << i;
    }
    return solid;
}
#endif

void main() {
#ifndef DEPTH_ONLY
    hit = uvec2(instance, gl_PrimitiveID);
#endif
#ifdef CUTOUT
    uint solid = solid_samples();
    if (solid == 0u)
        discard;
    gl_SampleMask[0] = int(solid);
#endif
}
