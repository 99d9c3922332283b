// How far the rounding in a host's images may move a point. input.c sizes both.
#ifndef GNOMON_SHADOWS_SURFACES_IMAGE_ERROR_GLSL
#define GNOMON_SHADOWS_SURFACES_IMAGE_ERROR_GLSL

#include "shadows/frame.glsl"

// Along the camera's axis.
float stored_depth_error(float t) {
    return dot(FRAME.gbuffer.depth_error, vec3(1, t, t * t));
}

// In any direction.
float stored_position_error(vec3 from_eye) {
    vec4 rows[3] = FRAME.gbuffer.from_input;
    return max3(abs(from_eye - vec3(rows[0].w, rows[1].w, rows[2].w))) * FRAME.gbuffer.position_error;
}

#endif
