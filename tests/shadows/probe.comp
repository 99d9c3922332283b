#version 460
#extension GL_GOOGLE_include_directive : require
// Reads a mask as a host's shader does, into plain arrays.

#include "gnomon/gnomon.glsl"
#include "probe.h"

layout(local_size_x = 64) in;
PUSH_CONSTANTS(probe_push)

bool note(uint index, uint light, float visibility) {
    if (visibility == 1.0)
        push.lit.at[index * push.light_words + light / 32u] |= 1u << (light % 32u);
    return visibility == 0.0 || visibility == 1.0;
}

void main() {
    uint index = flat_invocation();
    if (index >= push.sample_count)
        return;
    uvec2 mask = uvec2(push.mask);
    uvec2 pixel = uvec2(index / push.samples % push.width, index / push.samples / push.width);
    uint sample_index = index % push.samples;
    for (uint i = 0u; i < push.light_words; i++)
        push.lit.at[index * push.light_words + i] = 0u;

    bool is_sound = true;
    if (push.by_id != 0u) {
        for (uint i = 0u; i < push.light_count; i++)
            is_sound = note(index, i, gn_visibility(mask, pixel, sample_index, LIGHT_ID(i))) && is_sound;
        is_sound = is_sound && gn_visibility(mask, pixel, sample_index, LIGHT_ID(0u) + 1u) == 0.0;
    } else {
        gn_lights lights = gn_lights_at(mask, pixel, sample_index);
        uint id, last = 0u;
        float visibility;
        while (gn_next_light(lights, id, visibility)) {
            uint light = min(LIGHT_INDEX(id), push.light_count - 1u);
            is_sound = note(index, light, visibility) && is_sound && id > last && id == LIGHT_ID(light);
            last = id;
        }
    }
    push.surfaces.at[index] = is_sound ? gn_surface(mask, pixel, sample_index) : PROBE_FAULT;
}
