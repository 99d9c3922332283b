#version 460
#extension GL_GOOGLE_include_directive : require
// Fills the mask for hard lights, a subgroup for each job.
#include "shadows/beam/hard.glsl"
#include "shadows/tracers/fill.glsl"

void main() {
    fill_mask(join_team());
}
