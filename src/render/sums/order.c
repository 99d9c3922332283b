#include "render/sums/order.h"

#include "base/linear.h"

#include <stdlib.h>

// Each packet holds one point's rays, so the order need only keep the caches warm.
#define AXIS_BITS 6
#define CELLS (1u << 3 * AXIS_BITS)

// Puts two zeros after each bit.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 8) & 0x0300f00fu;
    bits = (bits | bits << 4) & 0x030c30c3u;
    return (bits | bits << 2) & 0x09249249u;
}

static void find_cells(const double *positions, const uint32_t *indices, uint32_t count, uint32_t *cells) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_doubles(positions + 3 * (size_t)indices[i]));
    dvec3 size = dvec3_sub(bounds.hi, bounds.lo);
    double scale = ((1u << AXIS_BITS) - 0.5) / fmax(fmax(size.x, size.y), fmax(size.z, 1e-300));
    for (size_t i = 0; i < count; i++) {
        dvec3 cell =
            dvec3_scale(dvec3_sub(dvec3_from_doubles(positions + 3 * (size_t)indices[i]), bounds.lo), scale);
        cells[i] = spread_bits((uint32_t)cell.y) << 2 | spread_bits((uint32_t)cell.z) << 1 |
                   spread_bits((uint32_t)cell.x);
    }
}

bool order_points(const double *positions, const uint32_t *indices, uint32_t count, uint32_t *ordered) {
    uint32_t *starts = calloc(CELLS + 1 + (size_t)count, sizeof *starts);
    if (!starts)
        return false;
    uint32_t *cells = starts + CELLS + 1;
    find_cells(positions, indices, count, cells);
    for (uint32_t i = 0; i < count; i++)
        starts[cells[i] + 1]++;
    for (uint32_t cell = 0; cell < CELLS; cell++)
        starts[cell + 1] += starts[cell];
    for (uint32_t i = 0; i < count; i++)
        ordered[starts[cells[i]]++] = indices[i];
    free(starts);
    return true;
}
