// Composites glass over a sample, and a pixel over its background.
#ifndef GNOMON_SHADING_COMPOSITE_GLSL
#define GNOMON_SHADING_COMPOSITE_GLSL

#include "shading/display.glsl"
#include "shading/records.h"

#define BRIGHTEST 4096.0                   // No channel of an exposed colour is greater.
#define LEAST_TRANSMITTANCE (1.0 / 1024.0) // Glass that transmits no more than this counts as opaque.

// A shaded sample or pixel. Its area is `coverage` surfaces, `shadow` caught shadow, and otherwise background.
struct shaded {
    vec3 color; // It is exposed, but neither tone-mapped nor premultiplied.
    float coverage, shadow;
    float unlit; // The share of the colour that comes from unlit materials, and so skips tone mapping.
};

// Any number of layers of glass, composited from front to back.
struct glass_stack {
    vec3 color, transmittance; // The colour is premultiplied, and so is `unlit`.
    float unlit;
};

// Scales a colour down to BRIGHTEST, and keeps its hue.
vec3 limit_brightness(vec3 color) {
    color = clamp(color, 0.0, 1e30);
    return color * (BRIGHTEST / max(max3(color), BRIGHTEST));
}

// `transmittance` applies to the part of the sample that the surface covers.
glass_stack glass_layer(shaded s, vec3 transmittance) {
    return glass_stack(s.color * s.coverage, mix(vec3(1), transmittance, s.coverage), s.unlit * s.coverage);
}

glass_stack glass_over_glass(glass_stack front, glass_stack behind) {
    return glass_stack(front.color + front.transmittance * behind.color, front.transmittance * behind.transmittance,
                       front.unlit + luminance(front.transmittance) * behind.unlit);
}

bool is_clear(glass_stack glass) {
    return max3(glass.transmittance) > LEAST_TRANSMITTANCE;
}

// A single alpha can neither tint nor add light, so the glass's highlights and its tint of the background become
// coverage.
shaded glass_over_sample(glass_stack glass, shaded s, vec3 background_color) {
    float grey = min3(glass.transmittance), open = 1.0 - s.coverage;
    vec3 tint = (glass.transmittance - grey) * (open - s.shadow) * background_color;
    vec3 color = glass.color + glass.transmittance * s.color * s.coverage + tint;
    float coverage = max(1.0 - grey * open, min(max3(color), 1.0));
    float unlit = glass.unlit + luminance(glass.transmittance) * s.unlit * s.coverage;
    return shaded(color / max(coverage, 1e-6), coverage, min(grey * s.shadow, 1.0 - coverage),
                  min(unlit / max(coverage, 1e-6), 1.0));
}

vec3 tone_mapped(shaded s) {
    return mix(neutral_tone(s.color), min(s.color, 1.0), s.unlit);
}

// Returns a pixel to display, with straight alpha, from `s` and its displayed colour. Browsers blend sRGB values,
// so a shadow's alpha follows the sRGB curve too.
vec4 over_background(vec3 color, shaded s, uint background, vec3 background_color) {
    float open = max(1.0 - s.coverage - s.shadow, 0.0);
    if (background == BACKGROUND_COLOR)
        return vec4(min(color, 1.0) * s.coverage + background_color * open, 1);
    float alpha = 1.0 - (1.0 - s.coverage) * to_srgb(vec3(open / max(1.0 - s.coverage, 1e-6))).x;
    return vec4(min(color, 1.0) * (s.coverage / max(alpha, 1e-6)), alpha);
}

// Returns a linear pixel, with premultiplied alpha.
vec4 linear_over_background(shaded s, uint background, vec3 background_color) {
    float alpha = min(s.coverage + s.shadow, 1.0);
    if (background == BACKGROUND_COLOR)
        return vec4(s.color * s.coverage + background_color * (1.0 - alpha), 1);
    return vec4(s.color * s.coverage, alpha);
}

#endif
