#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_ray_query : require
#include "shadows/driver/query.glsl"

#include "shadows/driver/driver.glsl"

layout(local_size_x = DRIVER_PACKET) in;

void main() {
    run_invocation(flat_invocation());
}
