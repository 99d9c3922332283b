// The order in which sensors make the most coherent packets, for bare Embree.
#ifndef GNOMON_BENCH_STUDIES_PACKING_H
#define GNOMON_BENCH_STUDIES_PACKING_H

#include "sensors.h"

// Fills `order` with the sensors' indices: by the axis that they face, and then along a Morton curve. Returns
// false if memory runs out.
bool order_for_packets(const sensor_set *set, uint32_t *order);

#endif
