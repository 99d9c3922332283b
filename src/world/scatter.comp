#version 460
#extension GL_GOOGLE_include_directive : require
// Copies elements from staging memory to their places in an array.
#include "world/scatter.h"

layout(local_size_x = SCATTER_GROUP) in;
PUSH_CONSTANTS(scatter_push)

void main() {
    uint part = flat_invocation(), element = part / push.size;
    if (element < push.count)
        push.array.at[push.indices.at[element] * push.stride + part % push.size] = push.elements.at[part];
}
