// The camera's primary rays, whose origins are relative to its eye. A place is a position on the screen, in pixels from
// the viewport's centre.
#ifndef GNOMON_SHADOWS_CAMERA_CAMERA_GLSL
#define GNOMON_SHADOWS_CAMERA_CAMERA_GLSL

#include "shadows/frame.glsl"

#define IS_ORTHOGRAPHIC (CAMERA.is_orthographic != 0u)

struct primary_ray {
    vec3 origin, direction;
};

// Returns the pixel on the screen that a pixel of the visibility buffer shows.
uvec2 shown_pixel(uvec2 pixel) {
    if (IS_PACKED)
        pixel = gn_packed_pixel(pixel, FRAME.packing.at[pixel.y * push.width + pixel.x]);
    return pixel;
}

vec2 view_place(uvec2 pixel, uint sample_index) {
    return vec2(pixel) + sample_place(SAMPLES, sample_index) - CAMERA.centre;
}

primary_ray ray_through(vec2 place) {
    vec3 aside = place.x * CAMERA.dx + place.y * CAMERA.dy;
    return IS_ORTHOGRAPHIC ? primary_ray(aside, CAMERA.forward) : primary_ray(vec3(0), CAMERA.forward + aside);
}

float distance_along_axis(vec3 from_eye) {
    return dot(CAMERA.rows[2].xyz, from_eye);
}

float pixel_size_at(float t) {
    return CAMERA.pixel_size * (IS_ORTHOGRAPHIC ? 1.0 : t);
}

// Closeness is 1 / t in perspective and -t otherwise. Like depth, it is linear across a plane on the screen.
float closeness_of_depth(vec2 place, float depth) {
    return IS_ORTHOGRAPHIC ? (CAMERA.near_depth - depth) / CAMERA.beta
                           : max((depth - dot(CAMERA.alpha, vec3(place, 1))) / CAMERA.beta, 1e-30);
}

float depth_of_closeness(vec2 place, float closeness) {
    return IS_ORTHOGRAPHIC ? CAMERA.near_depth - CAMERA.beta * closeness
                           : dot(CAMERA.alpha, vec3(place, 1)) + CAMERA.beta * closeness;
}

float distance_of_closeness(float closeness) {
    return IS_ORTHOGRAPHIC ? -closeness : 1.0 / closeness;
}

#endif
