#version 460
#extension GL_GOOGLE_include_directive : require
// Takes each pair of normals through an RGBA8 texel, in place.

#include "gnomon/gnomon.glsl"
#include "gpu/types.h"

layout(local_size_x = 1) in;
PUSH_CONSTANTS(vec3s)

void main() {
    uint first = 2u * gl_WorkGroupID.x;
    vec3 to_camera = push.at[first], triangle_normal, smooth_normal;
    vec4 texel = gn_surface_normals(-to_camera, to_camera, push.at[first + 1u]);
    gni_unpack_normals(unpackUnorm4x8(packUnorm4x8(texel)), triangle_normal, smooth_normal);
    push.at[first] = triangle_normal;
    push.at[first + 1u] = smooth_normal;
}
