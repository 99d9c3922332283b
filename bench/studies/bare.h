// Counts sun hours with nothing but Embree's coherent packets of 16, on a scene that is one robust mesh.
#ifndef GNOMON_BENCH_STUDIES_BARE_H
#define GNOMON_BENCH_STUDIES_BARE_H

#include "sensors.h"

typedef struct bare_study bare_study;

typedef enum bare_packet {
    BARE_SENSORS, // Neighbouring sensors, toward one sun.
    BARE_SUNS,    // One sensor, toward neighbouring suns, as on the CPU device.
} bare_packet;

bare_study *bare_create(const gnr_load_desc *source, const gnr_study_desc *desc, uint32_t threads,
                        failure *why);
void bare_destroy(bare_study *b);

// It takes glass to be clear or solid, and reads the nearest texel of a cut-out.
bool bare_is_approximate(const bare_study *b);

// Only the tracing is timed. The sensors are put in order, and their rays' origins found, beforehand.
bool bare_run(const bare_study *b, bare_packet shape, const sensor_set *set, float *hours, double *seconds,
              uint64_t *rays, failure *why);

#endif
