// Colours for the quantities that can be shown in place of the picture.
#ifndef GNOMON_SHADING_FALSE_COLOR_GLSL
#define GNOMON_SHADING_FALSE_COLOR_GLSL

#include "shading/camera.glsl"
#include "shading/display.glsl"

// The heat maps reach white at these values.
#define MOST_LIGHTS 64.0
#define MOST_STEPS 16384.0

// The ramp is logarithmic, and runs through black, violet, red, yellow and white, so lighter always means more.
vec3 heat(float value, float most) {
    float t = 4.0 * log2(1.0 + value) / log2(1.0 + most);
    vec3 color = mix(vec3(0), vec3(0.30, 0.08, 0.52), clamp(t, 0.0, 1.0));
    color = mix(color, vec3(0.84, 0.26, 0.28), clamp(t - 1.0, 0.0, 1.0));
    color = mix(color, vec3(0.99, 0.76, 0.15), clamp(t - 2.0, 0.0, 1.0));
    return mix(color, vec3(1), clamp(t - 3.0, 0.0, 1.0));
}

// The low 24 bits of the product are 0xRRGGBB. The factor is odd, so no two ids share a colour. Its bytes are the steps
// of Roberts's R3 sequence, which spreads any run of ids evenly through the cube of colours.
vec3 id_color(uint id) {
    uint bits = id * 0xd1ab8du;
    return vec3(uvec3(bits >> 16 & 255u, bits >> 8 & 255u, bits & 255u)) / 255.0;
}

// Returns the colour to store for a value of the quantity `show`. It takes no sRGB curve.
vec3 false_color(uint show, vec3 value, camera_record camera, vec2 shown_depths) {
    if ((show & SHOW_IDS) != 0u)
        return id_color(uint(value.x));
    if (show == SHOW_ALBEDO)
        return to_srgb(value);
    float far = (value.x - shown_depths.x) / (shown_depths.y - shown_depths.x);
    if (!is_orthographic(camera))
        far = log2(max(value.x / shown_depths.x, 1.0)) / log2(shown_depths.y / shown_depths.x);
    vec3 color = show == SHOW_DEPTH ? vec3(1.0 - 0.9 * far) : value;
    color = (show & (SHOW_NORMALS | SHOW_CAMERA_NORMALS)) != 0u ? 0.5 + 0.5 * value : color;
    color = show == SHOW_LIGHTS ? heat(value.x, MOST_LIGHTS) : color;
    return clamp(show == SHOW_COST ? heat(value.x, MOST_STEPS) : color, 0.0, 1.0);
}

#endif
