// Texture filtering in software. Texels are read from buffers, so every device filters alike.
#ifndef GNOMON_SHADING_TEXTURE_GLSL
#define GNOMON_SHADING_TEXTURE_GLSL

#include "gpu/color.glsl"
#include "shading/records.h"

#define MAX_ANISOTROPY 8.0

bvec2 has_flags(texture_record t, uint of_u, uint of_v) {
    return notEqual(uvec2(t.flags) & uvec2(of_u, of_v), uvec2(0));
}

vec4 bytes_at(const_words image, uint index) {
    return vec4(uvec4(image.at[index]) >> uvec4(0, 8, 16, 24) & 255u);
}

// Takes one bilinear or nearest sample of a mip level.
vec4 sample_level(texture_record t, vec2 uv, uint level, bool is_nearest) {
    bvec2 repeats = has_flags(t, TEXTURE_REPEAT_U, TEXTURE_REPEAT_V);
    uv = mix(uv, fract(uv), repeats);
    [[dont_flatten]] if ((t.flags & (TEXTURE_MIRROR_U | TEXTURE_MIRROR_V)) != 0u)
        uv = mix(uv, abs(uv - 2.0 * roundEven(0.5 * uv)), has_flags(t, TEXTURE_MIRROR_U, TEXTURE_MIRROR_V));
    uvec2 size = max(t.size >> level, 1u), last = size - 1u;
    vec2 place = clamp(uv, 0.0, 1.0) * vec2(size);
    place = is_nearest ? min(floor(place), vec2(last)) : place - 0.5;

    // The coordinates are unsigned, so a texel outside either edge is greater than `last`.
    uvec2 low = uvec2(ivec2(floor(place))), high = low + 1u;
    low = mix(low, mix(uvec2(0), last, repeats), greaterThan(low, last));
    high = mix(high, mix(last, uvec2(0), repeats), greaterThan(high, last));
    uvec2 rows = uvec2(low.y, high.y) * size.x;
    const_words image = t.image.at[level].texels;
    mat4 texels = mat4(bytes_at(image, rows.x + low.x), bytes_at(image, rows.x + high.x),
                       bytes_at(image, rows.y + low.x), bytes_at(image, rows.y + high.x));
    bool is_srgb = (t.flags & TEXTURE_SRGB) != 0u;
    [[dont_flatten]] if (is_srgb) {
        [[unroll]] for (uint i = 0u; i < 4u; i++)
            texels[i] = vec4(from_srgb_bytes(texels[i].rgb), texels[i].a);
    }
    vec2 blend = fract(place);
    vec4 upper = texels[0] + (texels[1] - texels[0]) * blend.x, lower = texels[2] + (texels[3] - texels[2]) * blend.x;
    return (upper + (lower - upper) * blend.y) * vec4(vec3(is_srgb ? 1.0 : 1.0 / 255.0), 1.0 / 255.0);
}

// Filters anisotropically. `footprint` holds the derivatives of `uv` over a pixel. Its minor axis picks two mip levels,
// and taps are spread along its major axis; the coarser level needs only half as many. A sampler that blends neither
// texels nor levels takes a single tap.
vec4 sample_texture(texture_record t, vec2 uv, mat2 footprint) {
    vec2 sides = vec2(length(footprint[0] * vec2(t.size)), length(footprint[1] * vec2(t.size)));
    sides = mix(vec2(1e9), sides, lessThan(sides, vec2(1e9)));
    vec2 along = sides.x > sides.y ? footprint[0] : footprint[1];
    float longer = max(sides.x, sides.y);
    float shorter = max(max(min(sides.x, sides.y), 1.0), longer / MAX_ANISOTROPY);
    float detail = min(log2(shorter), float(t.last_level));
    detail = (t.flags & TEXTURE_NEAREST_LEVEL) != 0u ? floor(detail + 0.5) : detail;
    float blend = fract(detail);
    uint level = uint(detail);
    const uint unblended = TEXTURE_MINIFIES_NEAREST | TEXTURE_NEAREST_LEVEL;
    bool is_one_tap = level == t.last_level || (t.flags & unblended) == unblended;
    uint fine_taps = is_one_tap ? 1u : uint(max(longer / shorter + 0.6, 1.0));
    uint coarse_taps = blend > 0.0 ? (fine_taps + 1u) / 2u : 0u;
    bool is_nearest = (t.flags & (longer <= 1.0 ? TEXTURE_NEAREST : TEXTURE_MINIFIES_NEAREST)) != 0u;

    vec4 sum = vec4(0);
    vec2 shares = 1.0 / vec2(fine_taps, max(coarse_taps, 1u));
    [[dont_unroll]] for (uint i = 0u; i < fine_taps + coarse_taps; i++) {
        bool is_coarse = i >= fine_taps;
        float share = is_coarse ? shares.y : shares.x;
        float place = (float(is_coarse ? i - fine_taps : i) + 0.5) * share - 0.5;
        sum += share * (is_coarse ? blend : 1.0 - blend) *
               sample_level(t, uv + place * along, level + uint(is_coarse), is_nearest);
    }
    return sum;
}

vec2 transform_uv(texture_record t, vec3 uv) {
    return vec2(dot(t.u_row, uv), dot(t.v_row, uv));
}

#endif
