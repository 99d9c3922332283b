// Puts points in the order in which their rays are the most coherent.
#ifndef GNOMON_RENDER_SUMS_ORDER_H
#define GNOMON_RENDER_SUMS_ORDER_H

#include "render/sums/summer.h"

// Fills `order` with the indices of a run of the job's points: by the axis that they face, and then along a
// Morton curve. Returns false if memory runs out.
bool order_points(const sum_job *job, uint32_t first, uint32_t count, uint32_t *order);

#endif
