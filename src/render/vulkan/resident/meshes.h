// Uploads the scene's meshes, for shading and rasterising.
#ifndef GNOMON_VULKAN_RESIDENT_MESHES_H
#define GNOMON_VULKAN_RESIDENT_MESHES_H

#include "render/common/vertices.h"
#include "render/vulkan/device/workspace.h"

typedef struct resident_mesh {
    uint32_t first_index;
    VkDeviceAddress vertices, record;
    mesh_record attributes; // The CPU's copy of what lies at `record`.
    local_space local;
} resident_mesh;

typedef struct meshes {
    gpu_range *indices;  // All meshes share one index buffer, so that one multi-draw can take any of them.
    resident_mesh *each; // It has an element for each of the scene's meshes.
} meshes;

gn_result meshes_upload(workspace *w, const scene *s, meshes *uploaded);

#endif
