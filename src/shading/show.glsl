// Makes a pixel of any output but the picture from its samples, and stores it in each format. A label has one sample.
// `show` is the output's bit.
#ifndef GNOMON_SHADING_SHOW_GLSL
#define GNOMON_SHADING_SHOW_GLSL

#include "shading/false_color.glsl"

struct shown_pixel {
    vec4 mean; // It is premultiplied.
    vec4 nearest;
    float least_depth;
    float mean_value; // That of a share, which takes no notice of the background's kind.
};

bool is_a_share(uint show) {
    return (show & SHOW_SHARES) != 0u;
}

shown_pixel start_shown_pixel() {
    return shown_pixel(vec4(0), vec4(0), HUGE, 0.0);
}

// `share` is that of the pixel's samples.
void show_background(inout shown_pixel shown, look_record look, uint show, float share) {
    float value = (show & (SHOW_LIGHT | SHOW_SKY)) != 0u ? 1.0 : 0.0;
    shown.mean_value += value * share;
    if (look.background == BACKGROUND_SKY)
        shown.mean += vec4(vec3(value), 1) * share;
}

void keep_nearest(inout shown_pixel shown, vec3 value, float depth) {
    shown.nearest = depth < shown.least_depth ? vec4(value, 1) : shown.nearest;
    shown.least_depth = min(shown.least_depth, depth);
}

// `flags` are the instance's. Without the sky, a shadow catcher keeps only the shadows on it.
void show_surface(inout shown_pixel shown, look_record look, uint show, camera_record camera, uint flags, vec3 value,
                  float depth, float share) {
    shown.mean_value += value.x * share;
    if (look.background == BACKGROUND_SKY || (flags & MESH_SHADOW_CATCHER) == 0u) {
        shown.mean += vec4(false_color(show, value, camera, look.shown_depths), 1) * share;
        keep_nearest(shown, value, depth);
    } else if (show == SHOW_SHADOW) {
        shown.mean += vec4(value.x * share);
    } else if (is_a_share(show)) {
        shown.mean.a += (1.0 - value.x) * share;
    }
}

// `color` shows through only if the background is a colour.
vec4 over_color(vec4 premultiplied, uint background, vec3 color) {
    return background == BACKGROUND_COLOR ? vec4(premultiplied.rgb + color * (1.0 - premultiplied.a), 1)
                                          : premultiplied;
}

uint displayed_pixel(look_record look, shown_pixel shown) {
    vec4 stored = shown.mean;
    if (look.background == BACKGROUND_COLOR)
        stored = over_color(stored, BACKGROUND_COLOR, to_srgb(look.background_color));
    return packUnorm4x8(vec4(stored.rgb / max(stored.a, 1e-6), stored.a));
}

// A subpixel has its nearest sample's depth in place of alpha, so that downsampling can find the pixel's.
vec4 linear_pixel(look_record look, uint show, shown_pixel shown) {
    vec4 nearest = look.draws_subpixels != 0u ? vec4(shown.nearest.rgb, shown.least_depth) : shown.nearest;
    return is_a_share(show) ? over_color(shown.mean, look.background, look.background_color) : nearest;
}

// A float holds any id exactly.
uvec3 pixel_values(uint show, shown_pixel shown) {
    vec3 values = is_a_share(show) ? vec3(shown.mean_value) : shown.nearest.rgb;
    return (show & SHOW_IDS) != 0u ? uvec3(values) : floatBitsToUint(values);
}

plane_record plane_of(plane_records planes, uint show, uint format) {
    return planes.at[PLANE_NUMBER(uint(findLSB(show)), format)];
}

// A pixel of the plane takes the first `count` of the words.
void store_words(plane_record plane, uvec2 pixel, uvec4 bits, uint count) {
    uint first = (pixel.y * plane.pitch + pixel.x) * count;
    [[unroll]] for (uint i = 0u; i < 4u; i++) {
        if (i < count)
            plane.pixels.at[first + i] = bits[int(i)];
    }
}

void store_shown(plane_records planes, look_record look, uint show, uvec2 pixel, shown_pixel shown) {
    plane_record plane = plane_of(planes, show, FORMAT_SRGB8);
    if (!IS_NULL(plane.pixels))
        store_words(plane, pixel, uvec4(displayed_pixel(look, shown)), 1u);
    plane = plane_of(planes, show, FORMAT_FLOAT);
    if (!IS_NULL(plane.pixels)) {
        vec4 linear = linear_pixel(look, show, shown);
        store_words(plane, pixel, uvec4(floatBitsToUint(linear.rgb), floatBitsToUint(linear.a)), 4u);
    }
    plane = plane_of(planes, show, FORMAT_VALUES);
    if (!IS_NULL(plane.pixels))
        store_words(plane, pixel, uvec4(pixel_values(show, shown), 0u), (show & SHOW_VECTORS) != 0u ? 3u : 1u);
}

#endif
