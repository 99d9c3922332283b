#version 460
#extension GL_GOOGLE_include_directive : require
// Traces the samples at the edges of hard shadows, a subgroup for each job.
#include "shadows/beam/hard.glsl"
#include "shadows/edges/trace.glsl"

void main() {
    trace_edges(join_team());
}
