// Makes a pixel of a quantity that is shown in place of the picture. What is displayed is the mean of the samples, and
// so is the linear output of a light's or the sky's share. A mean of the other quantities would belong to no surface, so
// their linear output comes from the nearest sample.
#ifndef GNOMON_SHADING_SHOW_GLSL
#define GNOMON_SHADING_SHOW_GLSL

#include "shading/display.glsl"
#include "shading/false_color.glsl"

struct shown_pixel {
    vec4 mean; // It is premultiplied.
    vec4 nearest;
    float least_depth;
};

bool is_a_share(look_record look) {
    return (look.show & (SHOW_LIGHT | SHOW_SKY)) != 0u;
}

shown_pixel start_shown_pixel() {
    return shown_pixel(vec4(0), vec4(0), HUGE);
}

// `share` is that of the pixel's samples.
void show_background(inout shown_pixel shown, look_record look, float share) {
    if (look.background == BACKGROUND_SKY)
        shown.mean += vec4(vec3(is_a_share(look) ? 1.0 : 0.0), 1) * share;
}

void keep_nearest(inout shown_pixel shown, vec3 value, float depth) {
    shown.nearest = depth < shown.least_depth ? vec4(value, 1) : shown.nearest;
    shown.least_depth = min(shown.least_depth, depth);
}

// `flags` are the instance's. Without the sky, a shadow catcher keeps only the shown light's shadow.
void show_surface(inout shown_pixel shown, look_record look, camera_record camera, uint flags, vec3 value, float depth,
                  float share) {
    if (look.background == BACKGROUND_SKY || (flags & MESH_SHADOW_CATCHER) == 0u) {
        shown.mean += vec4(false_color(look.show, value, camera, look.shown_depths), 1) * share;
        keep_nearest(shown, value, depth);
    } else if (is_a_share(look)) {
        shown.mean.a += (1.0 - value.x) * share;
    }
}

// `color` shows through only if the background is a colour.
vec4 over_color(vec4 premultiplied, uint background, vec3 color) {
    return background == BACKGROUND_COLOR ? vec4(premultiplied.rgb + color * (1.0 - premultiplied.a), 1)
                                          : premultiplied;
}

uint displayed_pixel(look_record look, shown_pixel shown) {
    vec4 stored = over_color(shown.mean, look.background, to_srgb(look.background_color));
    return packUnorm4x8(vec4(stored.rgb / max(stored.a, 1e-6), stored.a));
}

// A subpixel has its nearest sample's depth in place of alpha, so that downsampling can find the pixel's.
vec4 linear_pixel(look_record look, shown_pixel shown) {
    vec4 nearest = look.draws_subpixels != 0u ? vec4(shown.nearest.rgb, shown.least_depth) : shown.nearest;
    return is_a_share(look) ? over_color(shown.mean, look.background, look.background_color) : nearest;
}

#endif
