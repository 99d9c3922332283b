// Finds the lights of the froxels that a stretch of a tile's depth overlaps. light_lists.c makes the sets.
#ifndef GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_GLSL
#define GNOMON_SHADOWS_LIGHTS_LIGHT_LISTS_GLSL

#include "shadows/camera/camera.glsl"
#include "shadows/lights/emitter.glsl"

// Slices and buckets of depth are evenly spaced in this measure.
float depth_measure(float t) {
    return IS_ORTHOGRAPHIC ? t : log2(max(t, 1e-30));
}

uint slice_at(float t) {
    return uint(clamp((depth_measure(t) - FRAME.slice_start) * FRAME.slice_scale, 0.0, FROXEL_SLICES - 1.0));
}

uint froxel_word(uvec2 tile, vec2 stretch, uint word) {
    uint words = FRAME.header.list_words - 1;
    uint rows = push.tiles_across, started = rows + FRAME.header.tiles_down, unended = started + FROXEL_SLICES;
    const_words sets = FRAME.froxel_sets;
    return sets.at[tile.x * words + word] & sets.at[(rows + tile.y) * words + word] &
           sets.at[(started + slice_at(stretch.y)) * words + word] &
           sets.at[(unended + slice_at(stretch.x)) * words + word];
}

// A froxel is loose, so its lights are tested again against this bound on the stretch itself.
capsule capsule_around(uvec2 tile, vec2 stretch) {
    primary_ray ray = ray_through((vec2(tile) + 0.5) * GNI_TILE - CAMERA.centre);
    return capsule_along(CAMERA.eye + ray.origin, ray.direction, stretch,
                         pixel_size_at(stretch.y) * (GNI_TILE * 0.75 + 1));
}

#endif
