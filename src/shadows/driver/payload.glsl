// The payload of the ray-tracing pipeline's rays.
#ifndef GNOMON_SHADOWS_DRIVER_PAYLOAD_GLSL
#define GNOMON_SHADOWS_DRIVER_PAYLOAD_GLSL

#include "shadows/tracers/passage.glsl"

struct payload {
    bool is_blocked;
    passage crossed;
};

#endif
