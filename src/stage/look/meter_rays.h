// The rays that the meters cast through a probe: from the camera, to the lights and off surfaces.
#ifndef GNOMON_STAGE_LOOK_METER_RAYS_H
#define GNOMON_STAGE_LOOK_METER_RAYS_H

#include "base/random.h"
#include "stage/sight/probe.h"

// Returns the ray of a numbered sample. The camera must be fitted to the aspect ratio.
bvh_ray view_ray(const scene_camera *camera, const affine *world_from_camera, double aspect, uint32_t number);

// Finds what a camera's ray shows, and returns whether that is a surface whose look depends on the light.
bool find_lit_surface(const scene *s, probe *p, bvh_ray ray, probe_hit *hit);

// Returns a point just short of a hit, from which the next rays can start.
dvec3 point_of_hit(bvh_ray ray, const probe_hit *hit);
dvec3 point_past_hit(bvh_ray ray, const probe_hit *hit); // This one is on its far side.

dvec3 cosine_direction(rng *random, dvec3 normal);

// A ray to a lamp reaches it at t = 1.
bvh_ray ray_to_light(const scene *s, const scene_light *light, dvec3 point);

// Returns the unshadowed lux in the light's strongest channel.
double illuminance(const scene *s, const scene_light *light, dvec3 point, dvec3 normal);

// These return the share of light that is left at the end of a shadow ray.
double share_through(const scene *s, probe *p, bvh_ray ray);
double light_visibility(const scene *s, probe *p, uint32_t index, dvec3 point);

// For qsort.
static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

#endif
