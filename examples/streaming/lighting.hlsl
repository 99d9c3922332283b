#include "gnomon/gnomon.hlsli"

#define SUN_ID 0

static const float3 SUN_COLOR = float3(3.4, 2.2, 1.15);
static const float3 LAMP_COLOR = float3(13, 7, 2.6);

struct lighting_push {
    float4 right, down, forward, sun;
    uint64_t mask;
    float near, horizon;
};
[[vk::push_constant]] ConstantBuffer<lighting_push> frame;

[[vk::binding(0)]] Texture2D<float4> albedos;
[[vk::binding(1)]] Texture2D<float4> normals;
[[vk::binding(2)]] Texture2D<float> sways;
[[vk::binding(4)]] Texture2D<float> depths;
[[vk::binding(5)]] StructuredBuffer<float4> lamps; // By ID: the position from the camera, and the range.

float3 sky(float3 direction) {
    float glow = pow(saturate(0.5 - 0.5 * dot(direction, frame.sun.xyz)), 4);
    float3 low = lerp(float3(0.62, 0.56, 0.6), float3(2.6, 1.4, 0.6), glow);
    return lerp(float3(0.16, 0.28, 0.6), low, exp(-7 * max(direction.y, 0)));
}

// A leaf passes on some of the light that falls on its back. For such a thin surface, the mask holds each
// light's visibility on the side that faces it.
float3 response(float3 normal, float3 to_light, bool is_leaf) {
    float cosine = dot(normal, to_light);
    return max(cosine, 0) + (is_leaf ? max(-cosine, 0) : 0) * float3(0.9, 1, 0.4);
}

float3 irradiance(uint id, float3 position, float3 normal, bool is_leaf) {
    if (id == SUN_ID)
        return SUN_COLOR * response(normal, -frame.sun.xyz, is_leaf);
    float3 to_lamp = lamps[id].xyz - position;
    float square = dot(to_lamp, to_lamp), fade = saturate(1 - square / (lamps[id].w * lamps[id].w));
    return LAMP_COLOR * fade / (1 + square) * response(normal, normalize(to_lamp), is_leaf);
}

float4 main(float4 at : SV_Position, [[vk::location(0)]] float2 place : PLACE) : SV_Target {
    uint2 pixel = uint2(at.xy);
    float3 ray = frame.forward.xyz + place.x * frame.right.xyz + place.y * frame.down.xyz;
    float3 position = ray * (frame.near / max(depths[pixel], 1e-6)), normal = normals[pixel].xyz;
    float4 albedo = albedos[pixel];
    bool is_leaf = sways[pixel] > 0;

    // The mask lists the lights that reach this pixel, each with its visibility.
    float3 light = lerp(float3(0.14, 0.13, 0.12), float3(0.2, 0.28, 0.44), 0.5 + 0.5 * normal.y) + 4 * albedo.a;
    gn_lights lights = gn_lights_at(frame.mask, pixel, 0);
    uint id;
    float visibility;
    while (gn_next_light(lights, id, visibility))
        light += visibility * irradiance(id, position, normal, is_leaf);

    // Haze hides the edge of the loaded cells.
    float haze = pow(saturate(length(position) / frame.horizon), 3.5);
    return float4(1 - exp(-1.4 * lerp(albedo.rgb * light, sky(normalize(ray)), haze)), 1);
}
