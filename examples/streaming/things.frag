#version 460
#extension GL_GOOGLE_include_directive : require
#include "gnomon/normals.glsl"
#include "things.glsl"

#define LEAF_SIDE 64

layout(location = 0) in vec3 from_camera;
layout(location = 1) in vec3 smooth_normal;
layout(location = 2) in vec4 color;
layout(location = 3) in vec2 uv;
layout(location = 4) in float vertex_sway;

layout(location = 0) out vec4 albedo;
layout(location = 1) out vec4 normal;
layout(location = 2) out float sway;
layout(location = 3) out vec4 surface_normals;

void main() {
    vec3 face = normalize(cross(dFdy(from_camera), dFdx(from_camera)));
    albedo = color;
    normal = vec4(smooth_normal == vec3(0) ? face : normalize(smooth_normal), 0);
    sway = vertex_sway;
    surface_normals = gn_surface_normals(face, -from_camera, normal.xyz);

    // The alpha test is the one that gnomon is given, so a leaf's shadow has the leaf's outline.
    ivec2 texel = clamp(ivec2(uv * LEAF_SIDE), 0, LEAF_SIDE - 1);
    if (unpackUnorm4x8(leaves.at[(texel.y * LEAF_SIDE + texel.x) / 4])[texel.x % 4] < 0.5)
        discard;
}
