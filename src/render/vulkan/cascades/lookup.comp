// Looks each surface up in the cascades, with percentage-closer filtering (Reeves, Salesin and Cook 1987).
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/shade/layer.glsl"

#include "render/vulkan/cascades/lookup_push.h"

layout(local_size_x = PIXEL_GROUP, local_size_y = PIXEL_GROUP) in;
PUSH_CONSTANTS(lookup_push)
layout(binding = 1) uniform texture2D depths;

// With the rasteriser's slope-scaled bias, these keep a plane from shadowing itself under the filter. Both are in
// texels. The normal offset is reached under grazing light.
#define NORMAL_OFFSET 3.0
#define DEPTH_OFFSET 0.5
#define DEPTH_ROUNDING 1e-6

// The filter is a box three texels wide, which is what nine bilinear comparisons would give.
float filtered(uint cascade, vec3 place) {
    vec2 corner = place.xy - 1.5, blend = fract(corner);
    ivec2 first = ivec2(corner) + ivec2(cascade % 2u, cascade / 2u) * int(CASCADE_SIZE);
    vec4 across = vec4(1.0 - blend.x, 1, 1, blend.x), down = vec4(1.0 - blend.y, 1, 1, blend.y);
    float depth = max(place.z, 0.0) + DEPTH_ROUNDING, lit = 0.0;
    [[unroll]] for (int y = 0; y < 4; y++)
        [[unroll]] for (int x = 0; x < 4; x++)
            lit += across[x] * down[y] * step(texelFetch(depths, first + ivec2(x, y), 0).x, depth);
    return lit / 9.0;
}

// Uses the finest cascade that holds the point, and fades into the next at its edge.
float sunlight_at(vec3 position, vec3 normal) {
    float left = 1.0, lit = 0.0;
    [[dont_unroll]] for (uint i = 0u; i < CASCADES && left > 0.0; i++) {
        cascade_record c = push.map.at[0].cascades[i];
        vec3 offset = normal * (NORMAL_OFFSET * length(cross(normal, c.to_sun))) + c.to_sun * DEPTH_OFFSET;
        vec3 place = place_point(c.rows, position + offset * c.texel_size);
        vec2 inside = min(place.xy, float(CASCADE_SIZE) - place.xy) - float(CASCADE_BORDER);
        float share = left * clamp(min(inside.x, inside.y) / float(CASCADE_FADE), 0.0, 1.0);
        if (share > 0.0)
            lit += share * filtered(i, place);
        left -= share;
    }
    return lit + left;
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (!is_in_region(push.layer, pixel))
        return;
    uvec4 ids = surface_ids(push.layer, pixel);
    vec4 lit = vec4(1);
    for (uint left = ALL_SAMPLES; left != 0u;) {
        pixel_surface surface = next_surface(push.layer, pixel, ids, left);
        if (surface.hit.x != 0u) {
            surface_point point = point_on(push.layer, surface);
            bvec4 is_own = notEqual(uvec4(surface.samples) & uvec4(1, 2, 4, 8), uvec4(0));
            bool is_backlit = (point.flags & MESH_BACKLIT) != 0u &&
                              dot(point.normal, push.map.at[0].cascades[0].to_sun) < 0.0;
            lit = mix(lit, vec4(sunlight_at(point.position, is_backlit ? -point.normal : point.normal)), is_own);
        }
    }
    push.map.at[0].sun.visibility.at[pixel_index(push.layer, pixel)] = packUnorm4x8(lit);
}
