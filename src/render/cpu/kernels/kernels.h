// The kernels' entry points, which C calls. Include the records first.
#ifndef GNOMON_CPU_KERNELS_H
#define GNOMON_CPU_KERNELS_H

#include "render/cpu/embree.h"

#ifdef __cplusplus
extern "C" {
#endif

// One thread works in this many bytes, which malloc aligns well enough.
size_t cpu_scratch_size(u32 light_count);

// Draws a square of the picture, whose corner and side are whole tiles. Its bytes depend only on the
// arguments.
void cpu_draw_block(const cpu_frame *frame, u32 x, u32 y, u32 side, void *scratch, cpu_tally *tally);

// Sets the clearance of a soft lamp that no triangle comes near.
void cpu_find_clearance(const cpu_world *world, light_record *light);

// These take the vertices or the values from `first` up to `end`.
void cpu_pose_vertices(const pose_push *job, u32 first, u32 end);
void cpu_morph_values(const morph_push *job, u32 first, u32 end);

// These are Embree's filter functions. Every mesh needs the first, and those that are not opaque the second.
// The others need the third, if rays are to say what stopped them.
void cpu_filter_nearest(const struct RTCFilterFunctionNArguments *arguments);
void cpu_filter_shadows(const struct RTCFilterFunctionNArguments *arguments);
void cpu_name_blockers(const struct RTCFilterFunctionNArguments *arguments);

#ifdef __cplusplus
}
#endif

#endif
