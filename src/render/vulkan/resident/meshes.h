// The scene's meshes in device memory, for shading and rasterising.
#ifndef GNOMON_VULKAN_RESIDENT_MESHES_H
#define GNOMON_VULKAN_RESIDENT_MESHES_H

#include "base/origin.h"
#include "render/vulkan/device/workspace.h"
#include "shading/records.h"

typedef struct resident_mesh {
    uint32_t first_index;
    VkDeviceAddress vertices, record;
    mesh_record attributes; // what `record` holds
    vec3 origin;            // the vertices and the bounds are less this
    dbox bounds;
} resident_mesh;

typedef struct meshes {
    gpu_range *indices;  // of them all, so that one draw call can take any
    resident_mesh *each; // by the scene's numbers
} meshes;

gn_result meshes_upload(backend *b, const scene *s, meshes *uploaded);

#endif
