#version 460
#extension GL_GOOGLE_include_directive : require
#include "records.h"

#include "gpu/math.glsl"

PUSH_CONSTANTS(draw_push)
#define DRAW push.draws.at[0]

layout(location = 0) out vec3 relative;
layout(location = 1) out vec3 normal;
layout(location = 2) out vec3 position;
layout(location = 3) flat out uint triangle;

void main() {
    uint index = DRAW.indices.at[gl_VertexIndex];
    relative = place_point(DRAW.relative_from_object, DRAW.positions.at[index]);
    normal = times(DRAW.normal_from_object, DRAW.normals.at[index]);
    position = place_point(DRAW.input_from_relative, relative);
    triangle = gl_VertexIndex / 3;
    gl_Position = DRAW.clip_from_relative[0] * relative.x + DRAW.clip_from_relative[1] * relative.y +
                  DRAW.clip_from_relative[2] * relative.z + DRAW.clip_from_relative[3];
}
