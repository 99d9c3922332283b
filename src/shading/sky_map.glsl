// Looks up an equirectangular sky map. The middle of a row faces -Z, and +X is a quarter of the row to its right.
#ifndef GNOMON_SHADING_SKY_MAP_GLSL
#define GNOMON_SHADING_SKY_MAP_GLSL

#include "shading/records.h"

// Returns atan(y, x) in turns, within 1e-5 radians (Abramowitz and Stegun 4.4.47). Vulkan's own may be off by most
// of a large map's texel, and the C library's is slow.
float turns_of(float y, float x) {
    float tangent = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), 1e-30), square = tangent * tangent;
    float series = 0.9998660 + square * (-0.3302995 + square * (0.1801410 + square * (0.0208351 * square - 0.0851330)));
    float turns = tangent * series * (0.5 / PI);
    turns = abs(y) > abs(x) ? 0.25 - turns : turns;
    turns = x < 0.0 ? 0.5 - turns : turns;
    return y < 0.0 ? -turns : turns;
}

// Both coordinates are from 0 to 1, even for a direction that is not a number.
vec2 place_in_map(sky_map_record map, vec3 direction) {
    float level = sqrt(direction.x * direction.x + direction.z * direction.z);
    return clamp(vec2(fract(turns_of(direction.x, -direction.z) + 0.5 - map.turn), 2.0 * turns_of(level, direction.y)),
                 0.0, 1.0);
}

// The four texels of a bilinear lookup, and their weights.
struct map_taps {
    uvec4 texels;
    vec4 weights;
};

// `row` counts from 1, so 0 and one past the last lie beyond the poles, where the map goes on half a turn away.
// `column` counts from 1 too, and wraps.
uvec2 pair_in_row(uvec2 size, uint row, uint column) {
    uint inside = min(max(row, 1u), size.y);
    uint right = column + (inside == row ? 0u : size.x / 2u);
    right -= right >= size.x ? size.x : 0u;
    return uvec2((right == 0u ? size.x : right) - 1u, right) + (inside - 1u) * size.x;
}

map_taps taps_at(vec2 place, uvec2 size) {
    vec2 corner = place * vec2(size) + 0.5;
    uvec2 cell = uvec2(corner);
    vec2 far = corner - vec2(cell), near = 1.0 - far;
    return map_taps(uvec4(pair_in_row(size, cell.y, cell.x), pair_in_row(size, cell.y + 1u, cell.x)),
                    vec4(near.x * near.y, far.x * near.y, near.x * far.y, far.x * far.y));
}

// The levels lie one after another. Those that halve in width sum as a geometric series.
vec3 map_level(sky_map_record map, vec2 place, uint level) {
    uint halvings = min(level, uint(findLSB(map.width / NARROWEST_SKY_LEVEL))), width = map.width >> halvings;
    uint first = (map.width * map.width - width * width) / 3u * 2u + (level - halvings) * (width * width / 2u);
    map_taps taps = taps_at(place, uvec2(width, width / 2u));
    uvec4 at = taps.texels + first;
    return map.levels.at[at.x] * taps.weights.x + map.levels.at[at.y] * taps.weights.y +
           map.levels.at[at.z] * taps.weights.z + map.levels.at[at.w] * taps.weights.w;
}

// The last level has an alpha of 1, whose lobe is the cosine.
uint last_map_level(sky_map_record map) {
    return uint(findLSB(map.width / SKY_LEVEL_TEXELS));
}

// Returns the map's mean over a GGX lobe. Like the next, it is 1 if there is no map.
vec3 filtered_map(sky_map_record map, vec3 direction, float alpha) {
    if (map.width == 0u)
        return vec3(1);
    vec2 place = place_in_map(map, direction);
    float last = float(last_map_level(map)), level = clamp(last + log2(alpha), 0.0, last);
    uint sharper = min(uint(level), last_map_level(map) - 1u);
    return mix(map_level(map, place, sharper), map_level(map, place, sharper + 1u), level - float(sharper));
}

vec3 diffuse_map(sky_map_record map, vec3 normal) {
    if (map.width == 0u)
        return vec3(1);
    return map_level(map, place_in_map(map, normal), last_map_level(map));
}

// The top byte is the exponent of one step of the other three, as a float stores it.
vec3 unpack_rgbe(uint bits) {
    return vec3(uvec3(bits, bits >> 8, bits >> 16) & 255u) * intBitsToFloat(int(bits >> 24 << 23));
}

bool has_picture(sky_map_record map) {
    return map.picture_size.x != 0u;
}

// Returns the map with its sun, or 1 if it has no picture.
vec3 pictured_map(sky_map_record map, vec3 direction) {
    if (!has_picture(map))
        return vec3(1);
    map_taps taps = taps_at(place_in_map(map, direction), map.picture_size);
    return (unpack_rgbe(map.picture.at[taps.texels.x]) * taps.weights.x +
            unpack_rgbe(map.picture.at[taps.texels.y]) * taps.weights.y +
            unpack_rgbe(map.picture.at[taps.texels.z]) * taps.weights.z +
            unpack_rgbe(map.picture.at[taps.texels.w]) * taps.weights.w) *
           map.picture_scale;
}

#endif
