// A job of import.comp.
#ifndef GNOMON_WORLD_DEVICE_IMPORT_H
#define GNOMON_WORLD_DEVICE_IMPORT_H

#include "world/device/arrays.h"

STRUCT(import_job) {
    device_vertices vertices;
    device_array from_indices, from_uvs, from_alphas, from_tints;
    POINTER(words) indices;
    // If this is not null, each corner gets a vertex of its own, and this gets the application's number for
    // it.
    POINTER(words) sources;
    POINTER(vec2s) corners; // See alpha_record.
    u32 corner_stride;
    u32 vertex_count; // in the application's buffers
    u32 triangle_count;
    u32 checks_positions, reverses_winding, unused;
};
ASSERT_SIZE(import_job, 216)
CONST_ARRAY(const_import_jobs, import_job, 8)

#endif
