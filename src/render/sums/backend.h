// What each device's summer fills in. summer.c puts the points in order, and hands them over in batches.
#ifndef GNOMON_RENDER_SUMS_BACKEND_H
#define GNOMON_RENDER_SUMS_BACKEND_H

#include "render/sums/sites.h"
#include "render/sums/summer.h"

// The points of a batch share a site, and neighbours among them are close in space.
typedef struct sum_batch {
    const sum_job *job;
    const uint32_t *points; // Indices of the job's points.
    uint32_t count, site;
    double done_before, done_after; // The share of the job that is done at its two ends.
} sum_batch;

typedef struct summer_functions {
    void (*destroy)(summer *s);
    // Writes the results of the batch's points.
    bool (*run)(summer *s, const sum_batch *batch, failure *why);
} summer_functions;

// A device's own summer starts with this, so a pointer to either is a pointer to both.
struct summer {
    const summer_functions *functions;
    gnr_tracer tracer;
    uint64_t rays;
    site_list sites;

    // For the searches of any device but the CPU's.
    const scene *scene;
    uint32_t threads;
    summer *searcher; // It is null until it is needed.
};

// Tells the job's host that this share of the batch is done, and fails if the host asks to stop.
bool sum_batch_report(const sum_batch *batch, double done, failure *why);

#endif
