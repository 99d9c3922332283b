#include "packing.h"

#include "base/linear.h"

#include <stdlib.h>

#define AXIS_BITS 17

typedef struct keyed_sensor {
    uint64_t key;
    uint32_t index;
} keyed_sensor;

static uint64_t key_of(const float *normal, dvec3 cell) {
    uint32_t axis = fabsf(normal[0]) > fabsf(normal[1]) ? 0 : 1;
    axis = fabsf(normal[axis]) >= fabsf(normal[2]) ? axis : 2;
    uint64_t key = 2 * axis + (normal[axis] < 0);
    for (int bit = AXIS_BITS - 1; bit >= 0; bit--)
        key = key << 3 | ((uint32_t)cell.y >> bit & 1) << 2 | ((uint32_t)cell.z >> bit & 1) << 1 |
              ((uint32_t)cell.x >> bit & 1);
    return key;
}

static int compare_keys(const void *first, const void *second) {
    uint64_t a = ((const keyed_sensor *)first)->key, b = ((const keyed_sensor *)second)->key;
    return (a > b) - (a < b);
}

bool order_for_packets(const sensor_set *set, uint32_t *order) {
    keyed_sensor *keyed = calloc(set->count, sizeof *keyed);
    if (!keyed)
        return false;
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < set->count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_doubles(set->positions + 3 * i));
    double side = dbox_diagonal(bounds), scale = side > 0 ? ((1u << AXIS_BITS) - 1) / side : 0;
    for (size_t i = 0; i < set->count; i++) {
        dvec3 cell = dvec3_scale(dvec3_sub(dvec3_from_doubles(set->positions + 3 * i), bounds.lo), scale);
        keyed[i] = (keyed_sensor){key_of(set->normals + 3 * i, cell), (uint32_t)i};
    }
    qsort(keyed, set->count, sizeof *keyed, compare_keys);
    for (uint32_t i = 0; i < set->count; i++)
        order[i] = keyed[i].index;
    free(keyed);
    return true;
}
