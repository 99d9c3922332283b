// Puts points in an order that keeps close ones together.
#ifndef GNOMON_RENDER_SUMS_ORDER_H
#define GNOMON_RENDER_SUMS_ORDER_H

#include <stdbool.h>
#include <stdint.h>

// Copies `count` indices of `positions` to `ordered`, by their cells along a Morton curve. Returns false if
// memory runs out.
bool order_points(const double *positions, const uint32_t *indices, uint32_t count, uint32_t *ordered);

#endif
