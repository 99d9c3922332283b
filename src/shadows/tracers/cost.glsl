// Counts an invocation's steps for gn_cost. Only these two functions touch the counter, and no answer depends on it.
#ifndef GNOMON_SHADOWS_TRACERS_COST_GLSL
#define GNOMON_SHADOWS_TRACERS_COST_GLSL

#include "shadows/frame.glsl"

const bool COUNTS_COST = (FEATURES & FEATURE_COST) != 0;

uint counted_steps = 0;

void count_step() {
    counted_steps++;
}

// Adds the steps so far to the packet of a surface.
void report_cost(uint surface_index) {
    if (COUNTS_COST)
        atomicAdd(words(FRAME.header.costs).at[surface_index >> push.packet_shift], counted_steps);
}

#endif
