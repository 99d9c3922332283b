// Lays glass over a sample, and a pixel over its background.
#ifndef GNOMON_SHADING_COMPOSITE_GLSL
#define GNOMON_SHADING_COMPOSITE_GLSL

#include "shading/display.glsl"
#include "render/vulkan/shade/layer.glsl"

// Of a sample or a pixel, `cover` is surfaces, `shadow` is caught shadow, and the rest is open background.
struct shaded {
    vec3 color; // exposed
    float cover, shadow;
    float unlit; // the share of the colour that is not tone-mapped
};

// All the glass in front of a point. Zero bits are no glass.
struct veil {
    vec3 color, through;
    float unlit;
};

veil read_veil(uint place) {
    uvec4 bits = LOOK.veil.at[place];
    vec4 shares = vec4(unpackUnorm2x16(bits.z), unpackUnorm2x16(bits.w));
    return veil(vec3(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y).x), 1.0 - shares.rgb, shares.a);
}

// Returns whether anything behind it could still show.
bool add_to_veil(uint place, veil behind) {
    veil front = read_veil(place);
    vec3 color = min(front.color + front.through * behind.color, 60000.0), through = front.through * behind.through;
    float unlit = front.unlit + luminance(front.through) * behind.unlit;
    bool is_clear = max3(through) > 1.0 / 1024.0;
    vec3 stopped = is_clear ? 1.0 - through : vec3(1);
    LOOK.veil.at[place] = uvec4(packHalf2x16(color.rg), packHalf2x16(vec2(color.b, 0)), packUnorm2x16(stopped.rg),
                                packUnorm2x16(vec2(stopped.b, unlit)));
    return is_clear;
}

// One alpha cannot tint or add, so the glass's tint of the background, and its highlights, become cover.
shaded under_veil(shaded s, veil v) {
    float grey = min3(v.through), open = 1.0 - s.cover;
    vec3 tint = (v.through - grey) * (open - s.shadow) * LOOK.background_color;
    vec3 color = v.color + v.through * s.color * s.cover + tint;
    float cover = max(1.0 - grey * open, min(max3(color), 1.0));
    return shaded(color / max(cover, 1e-6), cover, min(grey * s.shadow, 1.0 - cover),
                  min((v.unlit + luminance(v.through) * s.unlit) / max(cover, 1e-6), 1.0));
}

// The colour and alpha to store. Pages blend sRGB values, so there a shadow's alpha is on that curve too.
vec4 over_background(vec3 toned, shaded s) {
    float open = max(1.0 - s.cover - s.shadow, 0.0);
    if (LOOK.background == BACKGROUND_COLOR)
        return vec4(min(toned, 1.0) * s.cover + LOOK.background_color * open, 1);
    float alpha = 1.0 - (1.0 - s.cover) * to_srgb(vec3(open / max(1.0 - s.cover, 1e-6))).x;
    return vec4(min(toned, 1.0) * (s.cover / max(alpha, 1e-6)), alpha);
}

vec4 linear_over_background(shaded s) {
    float alpha = min(s.cover + s.shadow, 1.0);
    if (LOOK.background == BACKGROUND_COLOR)
        return vec4(s.color * s.cover + LOOK.background_color * (1.0 - alpha), 1);
    return vec4(s.color * s.cover, alpha);
}

#endif
