// Gathers directions into sheaves, each of which one beam can trace from a sensor.
#ifndef GNOMON_SHADOWS_SENSORS_SHEAVES_H
#define GNOMON_SHADOWS_SENSORS_SHEAVES_H

#include "base/rank_split.h"
#include "shadows/sensors/records.h"

// Reorders some unit directions, so that each sheaf is a run of at most `size` of them. `sheaves` has room
// for as many as there are directions. Returns their number.
uint32_t gn_bind_sheaves(located *directions, uint32_t count, uint32_t size, sheaf *sheaves);

#endif
