// The part of tracers/tracer.glsl that the hard and the soft beam share. A team is a subgroup.
#ifndef GNOMON_SHADOWS_BEAM_TEAM_GLSL
#define GNOMON_SHADOWS_BEAM_TEAM_GLSL

#include "shadows/beam/lanes.glsl" // for in_any_lane
#include "shadows/beam/lift.glsl"  // for trace_lift
#include "shadows/beam/ray_set.glsl"
#include "shadows/tracers/tracer.glsl"

uint own_lane() {
    return LANE;
}

uint gather_rays(uint rays) {
    uint bits = word_of(set_of(rays), LANE);
    return LANE * 32 < TEAM_RAYS ? bits : 0;
}

#endif
