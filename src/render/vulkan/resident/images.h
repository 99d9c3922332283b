// The scene's images in device memory, one copy for each filter that its materials ask for.
#ifndef GNOMON_VULKAN_RESIDENT_IMAGES_H
#define GNOMON_VULKAN_RESIDENT_IMAGES_H

#include "render/common/mips.h"
#include "render/vulkan/device/workspace.h"

typedef struct image_copies {
    gpu_range *by_filter[MIP_FILTER_COUNT];
} image_copies;

// Gives a copy its memory, unless it has some.
gn_result images_reserve(backend *b, const scene_image *image, mip_filter filter, image_copies *copies);

// Fills all the copies that were reserved, on all cores. `copies` has an element for each image.
gn_result images_upload(backend *b, const scene *s, const image_copies *copies);

#endif
