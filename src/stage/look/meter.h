// An incident-light meter. It samples the points that a camera sees, and reads the illuminance at each with
// and without shadows.
#ifndef GNOMON_STAGE_LOOK_METER_H
#define GNOMON_STAGE_LOOK_METER_H

#include "stage/sight/probe.h"

// A meter takes at most this many samples, over all its views.
#define METER_SAMPLES 2048

// The illuminance at those samples that get any light.
typedef struct lux_list {
    uint32_t count;
    double lux[METER_SAMPLES];
} lux_list;

// A meter starts zeroed, and gathers the readings of one or more views.
typedef struct meter {
    uint32_t samples, surfaces;
    uint32_t open;     // This counts the surfaces whose one ray toward the sky escaped.
    double sun, lamps; // The lux of the strongest sun above the horizon, and an estimate of the lamps'.
    lux_list shadowed, unshadowed;
} meter;

// Returns whether the key could differ from one view to another. Under a single sun it cannot.
bool meter_is_needed(const scene *s);

// Takes one of `views` equal shares of the samples, in the current pose, with the camera fitted to a picture
// of that aspect ratio. Costly scenes get fewer samples, so its time is bounded. Returns false when memory
// runs out.
bool meter_read(meter *m, const scene *s, probe *p, scene_camera camera, const affine *world_from_camera,
                double aspect, uint32_t views);

// Returns the key: the illuminance, in lux, under which a white surface should show as white.
double meter_key(meter *m);

#endif
