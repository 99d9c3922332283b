#version 460
#extension GL_GOOGLE_include_directive : require
#include "gnomon/normals.glsl"

layout(location = 0) in vec3 from_camera;
layout(location = 1) in vec3 smooth_normal;
layout(location = 2) in vec3 color;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 surface_normals; // This is the only target that gnomon adds to the G-buffer.

void main() {
    albedo = vec4(color, 1);
    normal = vec4(normalize(smooth_normal), 0);
    surface_normals = gn_surface_normals(cross(dFdx(from_camera), dFdy(from_camera)), -from_camera, smooth_normal);
}
