// Reads the alpha and the transmittance of a mesh that is not opaque.
#ifndef GNOMON_WORLD_ALPHA_GLSL
#define GNOMON_WORLD_ALPHA_GLSL

#include "gpu/color.glsl"
#include "gpu/wrap.glsl"
#include "world/records.h"

// These are the values that alpha is interpolated from, across one triangle.
struct alpha_corners {
    mat3x2 uvs;
    vec3 alphas;
};

// `first` is where the triangle's values start in `packed`.
alpha_corners load_alpha_corners(alpha_record record, const_vec2s packed, uint first) {
    alpha_corners corners = alpha_corners(mat3x2(0), vec3(1));
    if (!IS_NULL(record.texels))
        corners.uvs = mat3x2(packed.at[first], packed.at[first + 1], packed.at[first + 2]);
    uint end = first + record.corner_stride;
    if ((record.flags & ALPHA_AT_VERTICES) != 0)
        corners.alphas = vec3(packed.at[end - 2], packed.at[end - 1].x);
    return corners;
}

// Returns the transmittances of a triangle's three vertices.
mat3 load_vertex_tints(alpha_record record, const_vec2s packed, uint first) {
    mat3 tints = mat3(vec3(1), vec3(1), vec3(1));
    uint at = first + (IS_NULL(record.texels) ? 0u : 3u);
    if ((record.flags & ALPHA_TINTED_VERTICES) != 0)
        tints = mat3(vec3(packed.at[at], packed.at[at + 1].x), vec3(packed.at[at + 1].y, packed.at[at + 2]),
                     vec3(packed.at[at + 3], packed.at[at + 4].x));
    return tints;
}

float alpha_texel(alpha_record record, uint index) {
    return unpackUnorm4x8(record.texels.at[index / 4u] >> (index % 4u * 8u)).x;
}

float sample_alpha(alpha_record record, vec2 uv) {
    vec2 place = texel_place(uv, uvec2(record.width, record.height), (record.flags & ALPHA_NEAREST) != 0);
    ivec2 first = ivec2(floor(place));
    uvec2 x = uvec2(first.x, first.x + 1), y = uvec2(first.y, first.y + 1);
    // Wrapping costs more than all the rest, and a card cut from an atlas needs none.
    [[dont_flatten]] if (x[0] >= record.width - 1 || y[0] >= record.height - 1) {
        x = uvec2(wrap_texel(first.x, record.width, record.wrap_u),
                  wrap_texel(first.x + 1, record.width, record.wrap_u));
        y = uvec2(wrap_texel(first.y, record.height, record.wrap_v),
                  wrap_texel(first.y + 1, record.height, record.wrap_v));
    }
    y *= record.width;
    vec2 blend = fract(place);
    return mix(mix(alpha_texel(record, y[0] + x[0]), alpha_texel(record, y[0] + x[1]), blend.x),
               mix(alpha_texel(record, y[1] + x[0]), alpha_texel(record, y[1] + x[1]), blend.x), blend.y);
}

vec3 sample_color(alpha_record record, vec2 uv) {
    vec2 place = texel_place(uv, uvec2(record.width, record.height), (record.flags & ALPHA_NEAREST) != 0);
    ivec2 first = ivec2(floor(place));
    vec3 texels[4];
    [[unroll]] for (int i = 0; i < 4; i++) {
        uint x = wrap_texel(first.x + i % 2, record.width, record.wrap_u);
        uint y = wrap_texel(first.y + i / 2, record.height, record.wrap_v);
        texels[i] = from_srgb_bytes(vec3(unpackUnorm4x8(record.colors.at[y * record.width + x])) * 255.0);
    }
    vec2 blend = fract(place);
    return mix(mix(texels[0], texels[1], blend.x), mix(texels[2], texels[3], blend.x), blend.y);
}

bool has_one_opacity(alpha_record record) {
    return IS_NULL(record.texels) && (record.flags & (ALPHA_AT_VERTICES | ALPHA_TINTED_VERTICES)) == 0;
}

// Returns the share of light that a triangle stops, at the given barycentric weights.
float opacity_at(alpha_record record, alpha_corners corners, vec3 weights) {
    float alpha = record.alpha;
    if ((record.flags & ALPHA_AT_VERTICES) != 0)
        alpha *= dot(weights, corners.alphas);
    if (!IS_NULL(record.texels))
        alpha *= sample_alpha(record, corners.uvs * weights);
    // The margin keeps an alpha that is exactly at the cutoff from flickering with the rounding of the weights.
    return (record.flags & ALPHA_IS_TESTED) != 0 ? float(alpha * 1.000001 >= record.cutoff) : clamp(alpha, 0.0, 1.0);
}

// Returns the share of each colour that passes the part which opacity_at covers. `of_vertices` is interpolated.
vec3 transmittance_at(alpha_record record, vec2 uv, vec3 of_vertices) {
    vec3 transmittance = record.transmittance * of_vertices;
    if (!IS_NULL(record.colors))
        transmittance *= sample_color(record, uv);
    return clamp(transmittance, 0.0, 1.0);
}

#endif
