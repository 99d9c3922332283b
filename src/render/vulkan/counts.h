// The counters that a frame's shaders write and the CPU reads back. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_COUNTS_H
#define GNOMON_VULKAN_COUNTS_H

#include "gpu/types.h"

STRUCT(frame_counts) {
    u32 instances_drawn;
    u32 has_clear_glass; // Another layer of glass could show through the one that was just shaded.
    u32 covered_centres; // The pixels whose labels show a surface.
};
ARRAY(counts_pointer, frame_counts, 8)

#endif
