// The payload of the ray-tracing pipeline's rays.
#ifndef GNOMON_SHADOWS_DRIVER_PAYLOAD_GLSL
#define GNOMON_SHADOWS_DRIVER_PAYLOAD_GLSL

#include "shadows/tracers/passage.glsl"

// A larger payload would slow every ray, so its state also holds the variables of tints/channel.glsl.
#define PAYLOAD_CHANNEL 3u
#define PAYLOAD_MET_TINT 4u
#define PAYLOAD_BLOCKED 8u

struct payload {
    uint state;
    passage crossed;
};

#endif
