#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require
#include "gnomon/gnomon.glsl"

#define AMBIENT 0.02

struct light {
    vec3 vector; // A point light's position, or the direction in which the sun shines.
    float range; // It is 0 for the sun.
    vec3 color;
};

layout(buffer_reference, std430) readonly buffer light_array {
    light at[];
};

layout(push_constant) uniform lighting_push {
    uvec2 mask;
    light_array lights;
    vec3 eye;
    float near;
    vec3 right, down, forward;
} frame;

layout(binding = 0) uniform texture2D albedos;
layout(binding = 1) uniform texture2D normals;
layout(binding = 2) uniform texture2D depths;

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 result;

vec3 irradiance(light l, vec3 position, vec3 normal) {
    if (l.range == 0)
        return l.color * max(-dot(normal, l.vector), 0);
    vec3 to_light = l.vector - position;
    float square = dot(to_light, to_light), share = square / (l.range * l.range);
    return l.color * (max(dot(normal, normalize(to_light)), 0) * max(1 - share * share, 0) / square);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec3 ray = frame.forward + place.x * frame.right + place.y * frame.down;
    vec3 position = frame.eye + ray * (frame.near / texelFetch(depths, pixel, 0).x);
    vec3 normal = texelFetch(normals, pixel, 0).xyz;

    // The shadow mask lists the lights that reach this pixel, so the engine needs no light culling of its own.
    vec3 sum = vec3(AMBIENT);
    gn_lights lights = gn_lights_at(frame.mask, uvec2(pixel), 0);
    uint id;
    float visibility;
    while (gn_next_light(lights, id, visibility))
        if (visibility > 0)
            sum += visibility * irradiance(frame.lights.at[id], position, normal);
    result = vec4(texelFetch(albedos, pixel, 0).rgb * sum, 1);
}
