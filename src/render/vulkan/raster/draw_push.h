// The inputs of the raster pass's shaders. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_RASTER_DRAW_PUSH_H
#define GNOMON_VULKAN_RASTER_DRAW_PUSH_H

#include "shading/records.h"

#define CULL_GROUP 64u

// The depth pyramid (Hi-Z) holds the farthest depth in each cell. A cell of level 0 is 4 x 4 pixels.
#define PYRAMID_SHIFT 2u

// The phase says which instances are drawn.
#define PHASE_ALL 0u     // All are drawn, with no culling.
#define PHASE_EARLY 1u   // Those in the frustum that were visible in the last frame are drawn.
#define PHASE_LATE 2u    // The others in the frustum are drawn, unless the early phase's depths hide them.
#define PHASE_IN_VIEW 3u // All in the frustum are drawn, whatever came before.

// One instance's draw. It starts with a VkDrawIndexedIndirectCommand, whose instance count culling sets to 0
// or 1.
STRUCT(draw_record) {
    u32 index_count, instance_count, first_index, vertex_offset, instance;
    u32 facing; // Its batch is for instances with this flag: MESH_MIRRORED, MESH_DOUBLE_SIDED or neither.
    u32 was_visible, unused;
};
ASSERT_SIZE(draw_record, 32)
ARRAY(draw_records, draw_record, 16)

// Push constants have one word left for the count of draws and the step: the phase of cull.comp, or the level
// that pyramid.comp builds.
#define PACK_WORK(draw_count, step) ((draw_count) << 4u | (step))
#define DRAW_COUNT_OF(work) ((work) >> 4u)
#define STEP_OF(work) ((work)&15u)

STRUCT(draw_push) {
    camera_record camera;
    POINTER(mesh_instances) instances;
    POINTER(draw_records) draws;
    POINTER(floats) pyramid;
    POINTER(words) drawn_count; // It may be null.
    vec2 depth;                 // As to_clip takes it.
    u32 work;                   // See PACK_WORK.
    u32 corner; // The viewport starts here in the attachments. It is two signed halves, with x in the low
                // one.
};
ASSERT_SIZE(draw_push, 128)

#endif
