// A light as shadow rays see it, in trace space. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADOWS_LIGHTS_RECORD_H
#define GNOMON_SHADOWS_LIGHTS_RECORD_H

#include "gpu/types.h"
#include "shadows/constants.h"

// Only lights/emitter.c and lights/emitter.glsl know what the fields from `position` to `radius` mean.
STRUCT(light_record) {
    vec4 position; // homogeneous: a lamp's position and 1, or the unit direction toward a sun and 0
    vec3 axis;     // the way that a spot light points
    float cone_cosine;
    float cone_sine, range;
    float radius; // a lamp's radius, or the sine of a sun's
    u32 mask;
    // For each tile, a soft light has a word of votes, and an antialiased one a block of marks. This is the
    // index that tile (0, 0)'s would have.
    u32 first_block;
    float clearance; // No triangle is this near a soft lamp. beam/clearance.comp sets it.
    u32 unused[2];
};
ASSERT_SIZE(light_record, 64)
CONST_ARRAY(const_lights, light_record, 16)
ARRAY(light_records, light_record, 16)

#endif
