#version 460
#extension GL_GOOGLE_include_directive : require
// Writes a top level's members as VkAccelerationStructureInstanceKHR, in trace space. They are placed just as the other
// shaders place them, so every tracer has an instance in the same place.
#include "world/driver/members.h"

layout(local_size_x = MEMBERS_GROUP) in;
PUSH_CONSTANTS(members_push)

void main() {
    uint place = flat_invocation();
    if (place < push.count) {
        driver_member member = push.members.at[place];
        uint index = member.index_and_mask & TAG_INSTANCE;
        vec3 offset;
        [[unroll]] for (uint i = 0; i < 3; i++)
            offset[i] = push.records.at[index].rows[i].w;
        vec3 origin = anchored(push.records.at[index].anchor, offset, push.anchor);
        [[unroll]] for (uint i = 0; i < 3; i++)
            push.instances.at[4 * place + i] = floatBitsToUint(vec4(push.records.at[index].rows[i].xyz, origin[i]));
        push.instances.at[4 * place + 3] = uvec4(member.index_and_mask, member.offset_and_flags, member.blas);
    }
}
