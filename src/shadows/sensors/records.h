// A call of gn_record_sensors, as its kernels see it. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADOWS_SENSORS_RECORDS_H
#define GNOMON_SHADOWS_SENSORS_RECORDS_H

#include "gpu/types.h"

#define SENSOR_ONE 1073741824.0 // A sum is in fixed point, so it does not depend on the order of its terms.

// A sheaf is a run of directions that lie close together. Their rays from one sensor make one beam.
STRUCT(sheaf) {
    vec3 centre; // This and `half_size` give the box around the directions.
    u32 first;
    vec3 half_size;
    u32 count;
    vec3 x, y, z; // These are its axes. The last runs along it.
    vec2 reach;   // how far the directions meet the plane z = 1 from that axis
    u32 unused;
};
ASSERT_SIZE(sheaf, 80)
CONST_ARRAY(const_sheaves, sheaf, 16)

STRUCT(sensors_record) {
    POINTER(const_vec3s) sensors; // Each is a position and then a normal.
    POINTER(vec4s) starts;        // Each sensor has the origin of its rays, and then its unit normal or zero.
    POINTER(words) sums;
    POINTER(const_vec4s) directions; // They have unit length, and their weights are in w.
    POINTER(const_words) groups;
    POINTER(const_sheaves) sheaves;
    u32 count, group_count;
    vec3 origin;     // in trace space
    u32 sheaf_count; // For the driver's tracers each direction is a sheaf, which has no record.
    u32 task_sensors, mask, weighs_by_cosine;
    u32 contact_mask, unused[2]; // The first chooses the instances that sensors step off.
};
ASSERT_SIZE(sensors_record, 96)

#endif
