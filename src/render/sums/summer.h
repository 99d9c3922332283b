// Sums what is open of many directions, at many points, on any device. Studies are built on this.
#ifndef GNOMON_RENDER_SUMS_SUMMER_H
#define GNOMON_RENDER_SUMS_SUMMER_H

#include "render/device.h"
#include "render/sums/starts.h"
#include "scene/scene.h"

typedef struct summer summer;

typedef struct sum_direction {
    float toward[3]; // It has unit length, and points away from the points.
    float weight;    // It is finite, and 0 or more.
} sum_direction;

// A direction counts for the points that face it, by the share of light that its ray lets through. That is
// the luminance of what passes tinted glass. It is fastest if the directions that follow each other are
// close.
typedef struct direction_sum {
    const sum_direction *directions;
    // The directions fall into runs, such as days. Each of these is the index after a run, which may be
    // empty.
    const uint32_t *run_ends;
    uint32_t run_count; // It is at least 1.
    bool weighs_by_cosine;
} direction_sum;

// Each array has a value for each point, or is null.
typedef struct sum_results {
    float *totals;
    float *least, *most; // Of any one run.
    // This one has a row for each point, with each direction's own term. Each direction must then be a run,
    // and the other arrays null.
    float *each;
} sum_results;

// Asks where the rays of points should start, if those are less exact than a sensor or have no normal.
typedef struct start_search {
    point_starts *starts; // One for each point.
    const double *floats; // The points as the host gave them, if they were floats. Otherwise it is null.
} start_search;

typedef struct sum_job {
    uint32_t point_count, sum_count; // Neither is 0, but for a search.
    const double *positions;         // 3 per point, in the world. A point may lie on a surface.
    const float *normals;            // 3 per point, finite and of any length but zero.
    bool are_clear;                  // As in gn_sensors_desc.
    const direction_sum *sums;
    const sum_results *results;                // One for each sum.
    const start_search *search;                // A job that has one has no sums, and needs no normals.
    bool (*progress)(void *user, double done); // As in gnr_frame_desc.
    void *user;
} sum_job;

// Uploads a placed scene in its current pose. It needs no camera, light or look. The device and the scene
// must outlive the summer, and the scene must not change. Only suns' casters block the rays. Searches run on
// the CPU, so the first on another device builds the scene's BVHs there too.
summer *summer_create(render_device *device, const scene *s, gnr_tracer tracer, failure *why);
void summer_destroy(summer *s);

gnr_tracer summer_get_tracer(const summer *s);

// Returns the rays that have been traced so far.
uint64_t summer_count_rays(const summer *s);

// A point's results do not depend on which other points are in the job.
bool summer_run(summer *s, const sum_job *job, failure *why);

#endif
