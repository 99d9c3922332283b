// Gathers one light's answers in the window of pixels around a surface. Only the neighbours of its own tile count.
// A workgroup takes one tile, with an invocation for each pixel.
#ifndef GNOMON_SHADOWS_PENUMBRA_WINDOW_GLSL
#define GNOMON_SHADOWS_PENUMBRA_WINDOW_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/jobs/runner.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/penumbra.glsl"
#include "shadows/surfaces/thin.glsl"

layout(local_size_x = GNI_TILE, local_size_y = GNI_TILE) in;

#define NO_ANSWER -1.0

struct tap {
    vec3 origin, normal;
    float light;
    uint number; // the surface's, in the tile
};

shared vec4 tap_points[GNI_TILE_PIXELS]; // the origin and the light
shared uint tap_normals[GNI_TILE_PIXELS]; // The last byte holds the class.

// The task's one item is a tile.
uvec4 surfaces_of_pixel(task work, bool has_task) {
    uvec2 pixel = tile_at(work.first) * GNI_TILE + gl_LocalInvocationID.xy;
    uvec4 numbers = uvec4(GN_NO_SURFACE);
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        if (has_task && is_in_view(pixel))
            numbers[s] = gn_surface(uvec2(push.frames), pixel, s);
    return numbers;
}

// Takes the first of a pixel's surfaces out of `numbers`.
tap take_tap(task work, inout uvec4 numbers) {
    uint number = min(min(numbers.x, numbers.y), min(numbers.z, numbers.w));
    numbers = mix(numbers, uvec4(GN_NO_SURFACE), equal(numbers, uvec4(number)));
    tap t = tap(vec3(0), vec3(0), NO_ANSWER, number);
    if (number != GN_NO_SURFACE) {
        surface s = load_surface(work.first * TILE_SAMPLES + number);
        light_record light = FRAME.lights.at[work.entry];
        if (HAS_THIN)
            s = facing(s, light);
        vec3 direction;
        bool is_reached = is_in_reach(light, s.origin, direction);
        vec2 cosine = cosines(s, direction);
        t = tap(s.origin, smooth_normal_of(s), NO_ANSWER, number);
        if (is_reached && needs_ray(cosine) && is_soft_ray(light, s, cosine))
            t.light = read_share(work.entry, tile_at(work.first), number);
    }
    return t;
}

tap take_next_tap(task work, inout uvec4 numbers) {
    return SAMPLES > 1 ? take_tap(work, numbers) : tap(vec3(0), vec3(0), NO_ANSWER, GN_NO_SURFACE);
}

// A pixel's first surface stands for it in its neighbours' windows, after a barrier.
void share_tap(tap own) {
    tap_points[gl_LocalInvocationIndex] = vec4(own.origin, own.light);
    tap_normals[gl_LocalInvocationIndex] = packSnorm4x8(vec4(own.normal, 0)) | own.number << 24;
}

vec4 in_class(uint number, bool has_classes) {
    return vec4(equal(uvec4(has_classes ? number % FAN_CLASSES : 0), uvec4(0, 1, 2, 3)));
}

plane fit_plane(tap own, bool has_classes) {
    window w = start_window(in_class(own.number, has_classes));
    float pixel_size = pixel_size_at(distance_along_axis(own.origin - CAMERA.eye));
    [[unroll]] for (int y = -FILTER_RADIUS; y <= FILTER_RADIUS; y++) {
        [[unroll]] for (int x = -FILTER_RADIUS; x <= FILTER_RADIUS; x++) {
            uvec2 at = uvec2(ivec2(gl_LocalInvocationID.xy) + ivec2(x, y));
            uint index = (at.y * GNI_TILE + at.x) % GNI_TILE_PIXELS, packed = tap_normals[index];
            vec4 other = tap_points[index];
            bool is_on_surface = are_alike(own.origin, own.normal, other.xyz, unpackSnorm4x8(packed).xyz, pixel_size);
            bool is_alike = (x != 0 || y != 0) && max(at.x, at.y) < GNI_TILE && other.w >= 0 && is_on_surface;
            add_tap(w, is_alike, vec2(x, y), in_class(packed >> 24, has_classes), other.w - own.light);
        }
    }
    return fit_window(w, own.light);
}

#endif
