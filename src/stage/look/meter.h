// A light meter. It reads the light that falls on the surfaces that a camera sees, with their shadows.
#ifndef GNOMON_STAGE_LOOK_METER_H
#define GNOMON_STAGE_LOOK_METER_H

#include "stage/sight/probe.h"

#define METER_SPOTS 2048

// The light on those spots that have any.
typedef struct lux_list {
    uint32_t count;
    double lux[METER_SPOTS];
} lux_list;

// Start from zero.
typedef struct meter {
    uint32_t spots, surfaces;
    uint32_t open;     // surfaces whose one ray to the sky got there
    double sun, lamps; // the lux of the strongest sun above the horizon; a guess at the lamps'
    lux_list shadowed, unshadowed;
} meter;

// Whether the key could differ from one view to another. Under a single sun it cannot.
bool meter_is_needed(const scene *s);

// Reads one of `views` equal shares of the spots, in the current pose. The camera is fitted to a picture of
// that width over height. Heavy scenes get fewer spots, so its time is bounded. False when memory runs out.
bool meter_read(meter *m, const scene *s, probe *p, scene_camera camera, const affine *world_from_camera,
                double aspect, uint32_t views);

// The lux under which a white surface should show as white.
double meter_key(meter *m);

#endif
