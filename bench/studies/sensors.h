// The sets of sensors that a study is timed on.
#ifndef GNOMON_BENCH_STUDIES_SENSORS_H
#define GNOMON_BENCH_STUDIES_SENSORS_H

#include "base/failure.h"

#include <gnomon/study.h>

typedef struct sensor_set {
    uint32_t count;
    double spacing;
    double *positions;
    float *normals;
} sensor_set;

// `name` is grid, plane or shuffled. With a spacing of 0, it finds one that gives `count` sensors. Free the
// set even if this fails.
bool sensor_set_create(gnr_scene *scene, const char *name, uint32_t count, double spacing, sensor_set *set,
                       failure *why);
void sensor_set_free(sensor_set *set);

#endif
