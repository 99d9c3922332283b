// A cascaded shadow map's layout: four squares of one depth image.
#ifndef GNOMON_VULKAN_CASCADES_RECORDS_H
#define GNOMON_VULKAN_CASCADES_RECORDS_H

#include "gpu/types.h"

#define CASCADES 4u
#define CASCADE_SIZE 2048u

// In texels from a cascade's edge: the filter's reach, and then the fade into the next cascade.
#define CASCADE_BORDER 4u
#define CASCADE_FADE 60u

STRUCT(cascade_record) {
    vec4 rows[3]; // from camera-relative space to its texels and depth
    vec3 to_sun;
    float texel_size;
};
ASSERT_SIZE(cascade_record, 64)
CONST_ARRAY(cascade_records, cascade_record, 16)

#endif
