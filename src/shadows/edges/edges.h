// Antialiases the edges of hard shadows. The tracer first answers each surface from one of its samples.
// find.comp then marks the other samples that may lie across an edge, and the tracer answers those too.
#ifndef GNOMON_SHADOWS_EDGES_EDGES_H
#define GNOMON_SHADOWS_EDGES_EDGES_H

#include "shadows/view.h"

// Takes a descriptor's wish, before the lights are entered.
gn_result gn_ask_for_edges(recording *r, bool antialiases);

// Plans the jobs, after those of the packets.
void gn_plan_edges(recording *r);

VkDeviceSize gn_edge_marks_size(const recording *r);
gn_result gn_reserve_edges(recording *r);

// Answers the hard lights, with a tracer's KERNEL_HARD and KERNEL_EDGES.
gn_result gn_trace_edges(const recording *r, gpu_kernel leads, gpu_kernel edges);

#endif
