#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_tracing : require
#include "shadows/driver/payload.glsl"

layout(location = 0) rayPayloadInEXT payload carried;

void main() {
    carried.state = HAS_TINTS ? carried.state & ~PAYLOAD_BLOCKED : 0;
}
