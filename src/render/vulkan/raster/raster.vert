// Reads its vertex through the instance's record, so the pipelines have no vertex input.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "shading/camera.glsl"
#include "render/vulkan/raster/draw_push.h"

PUSH_CONSTANTS(draw_push)

layout(location = 0) flat out uint instance;
invariant gl_Position;

void main() {
    instance = uint(gl_InstanceIndex);
    vec3 position = push.instances.at[instance].vertices.at[gl_VertexIndex].position;
    vec3 relative = place_point(relative_rows(push.camera, push.instances, instance), position);
    gl_Position = to_clip(push.camera, push.depth, relative);
}
