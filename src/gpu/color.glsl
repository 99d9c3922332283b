// The formulas of colour that shadows and shading both need.
#ifndef GNOMON_GPU_COLOR_GLSL
#define GNOMON_GPU_COLOR_GLSL

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

// This gives a grey exactly, so that full light stays 1.
float share_of_color(vec3 shares) {
    return shares.y + luminance(shares - shares.y);
}

// This runs for every texel, where pow() would be slow. The polynomial is within a sixth of an 8-bit step.
vec3 from_srgb_bytes(vec3 b) {
    const float s = 1.0 / 255.0;
    vec3 high = 0.49946429 * s * s * s - b * (0.10176008 * s * s * s * s);
    vec3 curve = 0.00118452 + b * (0.02553103 * s + b * (0.57558025 * s * s + b * high));
    return mix(curve, b * (s / 12.92), lessThan(b, vec3(10.5)));
}

#endif
