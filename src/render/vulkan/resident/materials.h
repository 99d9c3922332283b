// The scene's materials and their textures, in device memory.
#ifndef GNOMON_VULKAN_RESIDENT_MATERIALS_H
#define GNOMON_VULKAN_RESIDENT_MATERIALS_H

#include "render/vulkan/device/workspace.h"

typedef struct materials {
    VkDeviceAddress records; // a material_record for each of the scene's
    uint32_t roles;          // a bit for each ROLE_ that some texture has
} materials;

gn_result materials_upload(backend *b, const scene *s, materials *uploaded);

#endif
