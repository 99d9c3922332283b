#version 460
#extension GL_GOOGLE_include_directive : require
#include "things.glsl"

layout(location = 0) out vec3 from_camera;
layout(location = 1) out vec3 smooth_normal;
layout(location = 2) out vec4 color; // Its alpha says whether it glows.
layout(location = 3) out vec2 uv;
layout(location = 4) out float sway;

void main() {
    vertex v = vertices.at[gl_InstanceIndex * vertices_per_instance + gl_VertexIndex];
    placement p = placements.at[gl_InstanceIndex];
    sway = v.weight;
    from_camera = vec4(v.position, 1) * p.rows;
    from_camera.x += wind * sway * sin(2 * seconds + 40 * p.seed + v.position.y);
    smooth_normal = vec4(v.normal, 0) * p.rows;
    color = vec4(pow(unpackUnorm4x8(v.color).bgr, vec3(2.2)), v.color >> 24 & 1);
    if (v.color >> 25 != 0)
        color.rgb *= pow(0.6 + 0.4 * cos(6.3 * p.seed + vec3(0, 1.5, 3)), vec3(2));
    if (sway > 0)
        color.rgb *= mix(vec3(0.7, 0.9, 1), vec3(3, 1.1, 0.6), pow(p.seed, 4));
    uv = v.uv;
    gl_Position = clip_from_relative * vec4(from_camera, 1);
}
