// A job of deform.comp.
#ifndef GNOMON_WORLD_DEVICE_DEFORM_H
#define GNOMON_WORLD_DEVICE_DEFORM_H

#include "world/device/arrays.h"

STRUCT(deform_job) {
    device_vertices from;
    POINTER(const_words) sources; // the application's number for each vertex, or null if they are the same
    POINTER(vec3s) positions;
    POINTER(vec3s) normals;
    vec3 origin; // the mesh's local origin, which the new positions still include
    vec3 centre; // It stands in for a position that is not valid.
    u32 count, unused;
};
ASSERT_SIZE(deform_job, 128)
CONST_ARRAY(const_deform_jobs, deform_job, 8)

#ifndef VULKAN

#include "world/world.h"

// Fills in the job that gives a mesh these vertices, and returns its number of items.
uint32_t gn_write_deform_job(const world_mesh *mesh, const device_vertices *from, void *job);

#endif

#endif
