#version 460
#extension GL_GOOGLE_include_directive : require
// Writes every input at once.
#include "records.h"

#include "gnomon/normals.glsl"
#include "gpu/math.glsl"

PUSH_CONSTANTS(draw_push)
#define DRAW push.draws.at[0]

layout(location = 0) in vec3 relative;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 position;
layout(location = 3) flat in uint triangle;

layout(location = 0) out uvec2 visibility;
layout(location = 1) out vec4 surface_normals;
layout(location = 2) out vec4 one_normal;
layout(location = 3) out vec4 positions;
layout(location = 4) out vec4 shading;

// Written apart from the library's own, to check its decoding.
vec3 encode(vec3 n) {
    if (DRAW.normal_encoding >= 2) {
        n /= abs(n.x) + abs(n.y) + abs(n.z);
        float below = max(-n.z, 0);
        n = vec3(n.x + (n.x < 0 ? -below : below), n.y + (n.y < 0 ? -below : below), 0);
    }
    return DRAW.normal_encoding % 2 == 1 ? n / 2 + 0.5 : n;
}

void main() {
    vec3 across = cross(dFdx(relative), dFdy(relative));
    vec4 eye = DRAW.to_camera; // read whole, as Mesa 22 miscompiles the next line otherwise
    vec3 to_camera = eye.xyz - relative * eye.w;
    vec3 given = gl_FrontFacing ? normal : -normal;
    vec3 shaded = unit(given == vec3(0) ? across * sign(dot(across, to_camera)) : given);
    vec4 to_input[3] = DRAW.input_from_relative;

    visibility = uvec2(DRAW.instance, triangle);
    surface_normals = gn_surface_normals(times(to_input, across), times(to_input, to_camera), times(to_input, given));
    one_normal = vec4(encode(times(to_input, shaded)), DRAW.sheet_flag);
    // A test wants the origin exactly, but a rasteriser rounds corners to 1/256 of a pixel.
    positions = vec4(max3(abs(position)) < max3(fwidth(position)) / 64 ? vec3(0) : position, DRAW.coverage_flag);
    shading = vec4(shaded, 1 + DRAW.albedo);
}
