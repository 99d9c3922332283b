// Runs gn_record_sensors on the test host, as a whole frame.
#ifndef GNOMON_TESTS_SENSORS_H
#define GNOMON_TESTS_SENSORS_H

#include "answers.h"

typedef struct sensor {
    float position[3], normal[3]; // The position is relative to the eye.
} sensor;

gn_sensors_desc sensors_of(const gn_direction *directions, uint32_t direction_count, uint32_t sensor_count);

// It supplies the buffers and the origin of `desc`. The caller frees the sums. `stats` may be null.
uint32_t *sum_at_sensors(const mirror *m, const sight *v, const sensor *sensors, gn_sensors_desc desc,
                         gn_stats *stats);

#endif
