// Writes what a sample shows. A cut-out keeps the samples whose rays would hit it.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/raster/draw_push.h"
#include "shading/surface.glsl"
#include "shading/texture.glsl"

layout(location = 0) flat in uint instance;
#ifndef DEPTH_ONLY
layout(location = 0) out uvec2 seen;
#endif

#ifdef CUTOUT
layout(constant_id = 0) const uint SAMPLES = 1u;
PUSH_CONSTANTS(draw_push)

// The world's rule: the map at full resolution, with the same margin at the cutoff.
bool is_solid(surface_point point) {
    material_record material = INSTANCE_OF(point).material.at[0];
    float alpha = material.base_color.a * vertex_color(point).a;
    if (material.texture_count > 0u) {
        texture_record t = material.textures.at[0];
        vec2 uv = transform_uv(t, vec3(triangle_uvs(point, t.uv_set) * vec3(1, point.weights), 1));
        if (t.role == ROLE_BASE_COLOR)
            alpha *= sample_level(t, uv, 0u, (t.flags & TEXTURE_NEAREST) != 0u).a;
    }
    return alpha * 1.000001 >= material.alpha_cutoff;
}

uint solid_samples() {
    vec2 pixel = vec2(uvec2(gl_FragCoord.xy) % push.camera.size); // cascades lie side by side
    uint solid = 0u;
    [[dont_unroll]] for (uint i = 0u; i < SAMPLES; i++) {
        camera_ray ray = ray_through(push.camera, pixel + sample_place(SAMPLES, i));
        solid |= uint(is_solid(find_point(push.camera, push.instances, uvec2(instance, gl_PrimitiveID), ray))) << i;
    }
    return solid;
}
#endif

void main() {
#ifndef DEPTH_ONLY
    seen = uvec2(instance, gl_PrimitiveID);
#endif
#ifdef CUTOUT
    uint solid = solid_samples();
    if (solid == 0u)
        discard;
    gl_SampleMask[0] = int(solid);
#endif
}
