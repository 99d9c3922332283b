// Uploads the scene's images with their mipmaps. An image has one copy for each mip filter that materials
// need.
#ifndef GNOMON_VULKAN_RESIDENT_IMAGES_H
#define GNOMON_VULKAN_RESIDENT_IMAGES_H

#include "render/common/mipmaps.h"
#include "render/vulkan/device/workspace.h"

typedef struct image_copies {
    gpu_range *by_filter[MIP_FILTER_COUNT];
} image_copies;

// Allocates the copy for `filter`, unless it exists already.
gn_result images_reserve(workspace *w, const scene_image *image, mip_filter filter, image_copies *copies);

// Fills all the copies that were reserved, using all cores. `copies` has an element for each image.
gn_result images_upload(workspace *w, const scene *s, const image_copies *copies);

#endif
