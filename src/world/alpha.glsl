// Reads the alpha of a mesh that is not opaque.
#ifndef GNOMON_WORLD_ALPHA_GLSL
#define GNOMON_WORLD_ALPHA_GLSL

#include "gpu/wrap.glsl"
#include "world/records.h"

float alpha_texel(alpha_record record, ivec2 texel) {
    uint index = wrap_texel(texel.y, record.height, record.wrap_v) * record.width +
                 wrap_texel(texel.x, record.width, record.wrap_u);
    return unpackUnorm4x8(record.texels.at[index / 4u] >> (index % 4u * 8u)).x;
}

float sample_alpha(alpha_record record, vec2 uv) {
    vec2 place = texel_place(uv, uvec2(record.width, record.height), record.nearest != 0u);
    ivec2 first = ivec2(floor(place));
    vec2 blend = fract(place);
    return mix(mix(alpha_texel(record, first), alpha_texel(record, first + ivec2(1, 0)), blend.x),
               mix(alpha_texel(record, first + ivec2(0, 1)), alpha_texel(record, first + ivec2(1, 1)), blend.x),
               blend.y);
}

// Returns the share of light that a triangle stops, at the given barycentric weights.
float opacity_at(const_instances instances, uint instance, uint triangle, vec3 weights) {
    alpha_record record = instances.at[instance].alpha.at[0];
    uvec3 corners = instances.at[instance].indices.at[triangle];
    float alpha = record.alpha;
    if (!IS_NULL(record.vertex_alphas))
        alpha *= dot(weights, vec3(record.vertex_alphas.at[corners.x], record.vertex_alphas.at[corners.y],
                                   record.vertex_alphas.at[corners.z]));
    if (!IS_NULL(record.texels))
        alpha *= sample_alpha(record, mat3x2(record.uvs.at[corners.x], record.uvs.at[corners.y],
                                             record.uvs.at[corners.z]) * weights);
    bool is_cutout = (instances.at[instance].flags & INSTANCE_CUTOUT) != 0;
    // The margin keeps an alpha that is exactly at the cutoff from flickering with the rounding of the weights.
    return is_cutout ? float(alpha * 1.000001 >= record.cutoff) : clamp(alpha, 0.0, 1.0);
}

#endif
