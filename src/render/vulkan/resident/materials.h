// Uploads the scene's materials and their textures.
#ifndef GNOMON_VULKAN_RESIDENT_MATERIALS_H
#define GNOMON_VULKAN_RESIDENT_MATERIALS_H

#include "render/vulkan/device/workspace.h"

typedef struct materials {
    VkDeviceAddress records; // It has a material_record for each of the scene's materials.
    uint32_t roles;          // It has a bit for each role that any texture plays.
    uint32_t lobes;          // It has each LOBE_ bit that any material has.
} materials;

gn_result materials_upload(workspace *w, const scene *s, materials *uploaded);

#endif
