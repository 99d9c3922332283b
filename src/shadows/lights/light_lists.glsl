// The lights that may reach a stretch of a tile: those of its froxels, tested again against the stretch itself.
#ifndef GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_GLSL
#define GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_GLSL

#include "shadows/camera/camera.glsl"

// In which slices and buckets of depth are even.
float depth_measure(float t) {
    return IS_ORTHOGRAPHIC ? t : log2(max(t, 1e-30));
}

uint slice_at(float t) {
    return uint(clamp((depth_measure(t) - FRAME.slice_start) * FRAME.slice_scale, 0.0, FROXEL_SLICES - 1.0));
}

uint froxel_word(uvec2 tile, vec2 stretch, uint word) {
    uint words = FRAME.header.list_words - 1;
    uint rows = FRAME.header.tiles_across, started = rows + FRAME.header.tiles_down, unended = started + FROXEL_SLICES;
    const_words sets = FRAME.froxel_sets;
    return sets.at[tile.x * words + word] & sets.at[(rows + tile.y) * words + word] &
           sets.at[(started + slice_at(stretch.y)) * words + word] &
           sets.at[(unended + slice_at(stretch.x)) * words + word];
}

struct capsule {
    vec3 centre, half_axis;
    float radius;
};

capsule capsule_around(uvec2 tile, vec2 stretch) {
    camera_ray ray = ray_through((vec2(tile) + 0.5) * GNI_TILE - CAMERA.centre);
    vec3 centre = CAMERA.eye + ray.origin + ray.direction * ((stretch.x + stretch.y) / 2);
    return capsule(centre, ray.direction * ((stretch.y - stretch.x) / 2),
                   pixel_size_at(stretch.y) * (GNI_TILE * 0.75 + 1) + max3(abs(centre)) / 65536.0);
}

bool may_reach(light_record light, capsule c) {
    vec3 from_light = c.centre - light.place.xyz;
    float square = dot(c.half_axis, c.half_axis);
    float along = clamp(-dot(from_light, c.half_axis) / max(square, 1e-37), -1.0, 1.0);
    bool is_in_range = length(from_light + c.half_axis * along) <= light.range + c.radius;
    // The distance from the cone's side, which is negative inside it.
    float ahead = dot(from_light, light.axis), aside = length(from_light - light.axis * ahead);
    bool is_in_cone = light.cone_cosine < -1 ||
                      aside * light.cone_cosine - ahead * light.cone_sine <= c.radius + sqrt(square);
    return light.place.w == 0 || (is_in_range && is_in_cone);
}

#endif
