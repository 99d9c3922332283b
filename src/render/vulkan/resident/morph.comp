// Applies morph targets to an attribute that skinning leaves alone.
#version 460
#extension GL_GOOGLE_include_directive : require

#include "render/vulkan/resident/morph_push.h"

layout(local_size_x = MORPH_GROUP) in;
PUSH_CONSTANTS(morph_push)

void main() {
    uint index = flat_invocation();
    if (index >= push.value_count)
        return;
    float value = push.rest.at[index];
    for (uint i = 0u; i < push.target_count; i++) {
        float weight = push.target_weights.at[i];
        morph_offsets_record offsets = push.targets.at[i];
        if (weight != 0.0 && !IS_NULL(offsets.values))
            value += weight * offsets.values.at[index];
    }
    push.morphed.at[index] = push.is_clamped != 0u ? clamp(value, 0.0, 1.0) : value;
}
