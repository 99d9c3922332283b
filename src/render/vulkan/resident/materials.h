// Uploads the scene's materials and their textures.
#ifndef GNOMON_VULKAN_RESIDENT_MATERIALS_H
#define GNOMON_VULKAN_RESIDENT_MATERIALS_H

#include "render/vulkan/device/workspace.h"

typedef struct materials {
    VkDeviceAddress records; // It has a material_record for each of the scene's materials.
    uint32_t roles;          // It has a bit for each role that any texture plays.
    uint32_t lobes;          // It has each LOBE_ bit that any material has, in any pose.
    gpu_range *range;        // It holds the records.
    struct animated_material *animated;
    uint32_t animated_count;
} materials;

gn_result materials_upload(workspace *w, const scene *s, materials *uploaded);

// Records the upload of the materials that the pose has changed.
gn_result materials_update(workspace *w, const scene *s, materials *uploaded);

#endif
