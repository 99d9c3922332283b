// Keeps the sky's map on the device. Each part is uploaded when a frame first reads it.
#ifndef GNOMON_VULKAN_RESIDENT_SKY_H
#define GNOMON_VULKAN_RESIDENT_SKY_H

#include "render/vulkan/device/workspace.h"
#include "scene/sky.h"

typedef struct sky_copies {
    gpu_range *levels, *pictures[SKY_MOST_PICTURES];
} sky_copies;

// Points a record to the device's copies of a map and of one of its pictures. Either may be null.
gn_result sky_upload(workspace *w, sky_copies *copies, const sky_map *map, const sky_picture *picture,
                     sky_map_record *record);

#endif
