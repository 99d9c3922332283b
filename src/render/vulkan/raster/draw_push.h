// What the raster pass's shaders are given.
#ifndef GNOMON_VULKAN_RASTER_DRAW_PUSH_H
#define GNOMON_VULKAN_RASTER_DRAW_PUSH_H

#include "render/vulkan/shade/shade_push.h"

#define CULL_GROUP 64u

// The depth pyramid holds the farthest depth in each cell. A cell of level 0 is 4 x 4 pixels.
#define PYRAMID_SHIFT 2u

// A VkDrawIndexedIndirectCommand for one instance, which culling switches on and off.
STRUCT(draw_record) {
    u32 index_count, instance_count, first_index, vertex_offset, instance;
    u32 facing; // the PLACED_ flags of sidedness that its pipeline state is for
    u32 was_visible, unused;
};
ASSERT_SIZE(draw_record, 32)
ARRAY(draw_records, draw_record, 16)

STRUCT(draw_push) {
    camera_record camera;
    POINTER(placed_records) instances;
    POINTER(draw_records) draws;
    POINTER(floats) pyramid;
    POINTER(counts_pointer) counts; // or null
    u32 draw_count, phase;
    u32 level, unused; // of the pyramid, to be built
};
ASSERT_SIZE(draw_push, 128)

#define PHASE_ALL 0u     // no culling
#define PHASE_EARLY 1u   // what was visible in the last frame
#define PHASE_LATE 2u    // what the early phase's depths do not hide
#define PHASE_IN_VIEW 3u // all that is in the view, whatever came before

#endif
