// Tone mapping and sRGB encoding, which turn exposed luminance into a picture's bytes.
#ifndef GNOMON_SHADING_DISPLAY_GLSL
#define GNOMON_SHADING_DISPLAY_GLSL

#include "gpu/color.glsl"
#include "gpu/math.glsl"

// This is the Khronos PBR Neutral tone mapper.
vec3 neutral_tone(vec3 color) {
    const float fresnel = 0.04, knee = 0.8 - fresnel, desaturation = 0.15, room = 1.0 - knee;
    float least = min3(color);
    color -= least < 2.0 * fresnel ? least - least * least / (4.0 * fresnel) : fresnel;
    float peak = max(max3(color), knee);
    float compressed = 1.0 - room * room / (peak - knee + room);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (desaturation * (peak - compressed) + 1.0));
}

vec3 to_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    vec3 curve = 1.055 * pow(max(color, 0.003), vec3(1.0 / 2.4)) - 0.055;
    return mix(curve, 12.92 * color, lessThan(color, vec3(0.0031308)));
}

uint to_srgb_bytes(vec4 color) {
    return packUnorm4x8(vec4(to_srgb(color.rgb), color.a));
}

#endif
