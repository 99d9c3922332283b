#version 460
#extension GL_GOOGLE_include_directive : require
// Measures all of a TLAS's boxes from a new anchor.
#include "world/tlas/shift.h"

layout(local_size_x = SHIFT_GROUP) in;
PUSH_CONSTANTS(shift_push)

void main() {
    uint child = flat_invocation();
    if (child < push.count) {
        vec3 lo = push.children.at[2 * child].xyz, hi = push.children.at[2 * child + 1].xyz;
        push.children.at[2 * child].xyz = SHIFTED_SIDE(abs, lo, push.shift, -1.0);
        push.children.at[2 * child + 1].xyz = SHIFTED_SIDE(abs, hi, push.shift, 1.0);
    }
}
