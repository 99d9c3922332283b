#version 460
#extension GL_GOOGLE_include_directive : require
// Runs as many iterations of a loop as the first word says, and counts them in the second.

#include "gpu/types.h"

layout(local_size_x = 1) in;
PUSH_CONSTANTS(words)

void main() {
    for (uint turn = 0; turn < push.at[0]; turn++)
        atomicAdd(push.at[1], 1);
}
