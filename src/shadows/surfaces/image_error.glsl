// Bounds how far the rounding in a host's G-buffer may move a point. input.c finds the coefficients.
#ifndef GNOMON_SHADOWS_SURFACES_IMAGE_ERROR_GLSL
#define GNOMON_SHADOWS_SURFACES_IMAGE_ERROR_GLSL

#include "shadows/frame.glsl"

// This error lies along the camera's axis.
float stored_depth_error(float t) {
    return dot(FRAME.gbuffer.depth_error, vec3(1, t, t * t));
}

// This error may lie in any direction.
float stored_position_error(vec3 from_eye) {
    vec4 rows[3] = FRAME.gbuffer.from_input;
    return max3(abs(from_eye - vec3(rows[0].w, rows[1].w, rows[2].w))) * FRAME.gbuffer.position_error;
}

#endif
