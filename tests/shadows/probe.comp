#version 460
#extension GL_GOOGLE_include_directive : require
// Reads a mask as a host's shader does, into plain arrays.

#include "gnomon/gnomon.glsl"
#include "probe.h"

layout(local_size_x = 64) in;
PUSH_CONSTANTS(probe_push)

uvec2 mask, pixel;
uint index, sample_index;

bool note(uint light, float visibility) {
    if (visibility > 0.0)
        push.lit.at[index * push.light_words + light / 32u] |= 1u << (light % 32u);
    if (!IS_NULL(push.shares))
        push.shares.at[index * push.light_count + light] = floatBitsToUint(visibility);
    return IS_NULL(push.shares) ? visibility == 0.0 || visibility == 1.0 : visibility >= 0.0 && visibility <= 1.0;
}

float look_up(uint id) {
    if (push.color != 0u && push.of_points != 0u)
        return gn_point_color_visibility(mask, index, id)[push.color - 1u];
    if (push.color != 0u)
        return gn_color_visibility(mask, pixel, sample_index, id)[push.color - 1u];
    if (push.of_points != 0u)
        return gn_point_visibility(mask, index, id);
    return gn_visibility(mask, pixel, sample_index, id);
}

bool look_up_each() {
    bool is_sound = look_up(LIGHT_ID(0u) + 1u) == 0.0;
    for (uint i = 0u; i < push.light_count; i++)
        is_sound = note(i, look_up(LIGHT_ID(i))) && is_sound;
    return is_sound;
}

bool step_to_next(inout gn_lights lights, out uint id, out float visibility) {
    if (push.color == 0u)
        return gn_next_light(lights, id, visibility);
    vec3 color;
    bool found = gn_next_light_color(lights, id, color);
    visibility = color[push.color - 1u];
    return found;
}

bool walk() {
    gn_lights lights;
    if (push.of_points != 0u)
        lights = gn_lights_at_point(mask, index);
    else
        lights = gn_lights_at(mask, pixel, sample_index);
    bool is_sound = true;
    uint id, last = 0u;
    float visibility;
    while (step_to_next(lights, id, visibility)) {
        uint light = min(LIGHT_INDEX(id), push.light_count - 1u);
        is_sound = note(light, visibility) && is_sound && id > last && id == LIGHT_ID(light);
        last = id;
    }
    return is_sound;
}

void main() {
    index = flat_invocation();
    if (index >= push.sample_count)
        return;
    mask = uvec2(push.mask);
    pixel = uvec2(index / push.samples % push.width, index / push.samples / push.width);
    sample_index = index % push.samples;
    for (uint i = 0u; i < push.light_words; i++)
        push.lit.at[index * push.light_words + i] = 0u;
    for (uint i = 0u; i < (IS_NULL(push.shares) ? 0u : push.light_count); i++)
        push.shares.at[index * push.light_count + i] = 0u;

    bool is_sound;
    if (push.by_id != 0u)
        is_sound = look_up_each();
    else
        is_sound = walk();
    uint surface = 0u;
    if (push.of_points == 0u)
        surface = gn_surface(mask, pixel, sample_index);
    push.surfaces.at[index] = is_sound ? surface : PROBE_FAULT;
}
