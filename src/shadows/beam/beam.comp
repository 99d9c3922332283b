#version 460
#extension GL_GOOGLE_include_directive : require
// The mask by the beam tracer: a subgroup for each packet.
#include "shadows/beam/lanes.glsl"

#include "shadows/beam/lift.glsl"
#include "shadows/beam/ray_set.glsl"

#define ANY in_any_lane

void store_bits(uvec2 place, uint lit) {
    uint bits = word_of(set_of(lit), LANE);
    if (LANE * 32 < PACKET && bits != 0)
        atomicOr(words(FRAME.header.answers).at[place.x + LANE], bits << place.y);
}

#include "shadows/tracers/fill.glsl"
#ifdef SOFT
#include "shadows/beam/soft.glsl"
#else
#include "shadows/beam/hard.glsl"

#include "shadows/tracers/answer_hard.glsl"
#endif

// A subgroup too small for a packet takes a part of one. The second round gives each light a subgroup, and the third
// each ray.
void main() {
    job j;
    uint piece;
    bool has_job = read_job(flat_workgroup(), LIMITS_LOOPS || PACKET < DRIVER_PACKET, j, piece);
    if (PACKET < DRIVER_PACKET && push.round == 0) {
        has_job = has_job && piece * PACKET < j.count;
        j = job(j.first + piece * PACKET, min(j.count - piece * PACKET, PACKET), 0);
    } else if (LIMITS_LOOPS && push.round == 1) {
        has_job = has_job && piece >= j.entry;
        j.entry = piece;
    } else if (LIMITS_LOOPS && push.round == 2) {
        has_job = has_job && piece < j.count;
        j = job(j.first + piece, 1, j.entry);
    }
    if (has_job)
        fill_mask(j);
}
