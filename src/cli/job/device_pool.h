// Lends a job's device to its workers. A GPU is shared among several at once, since the host takes longer to
// build and upload a scene than the GPU takes to draw it. Any other device already draws on every core.
#ifndef GNOMON_CLI_JOB_DEVICE_POOL_H
#define GNOMON_CLI_JOB_DEVICE_POOL_H

#include "cli/flags/options.h"
#include "cli/job/schedule.h"

#define MOST_SHARES 4

typedef struct device_pool {
    const options *options;
    thread_plan plan;
    pthread_t owner;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool has_tried; // Once it is set, the next three stay as they are.
    gnr_device *device;
    gnr_device_info info;
    failure no_device;

    struct device_share {
        gnr_device *device; // The first is the pool's own. Each other is made when it is first needed.
        bool is_lent;
    } shares[MOST_SHARES];
    uint32_t share_count;
    struct borrower *borrowers; // Those that wait, by rank.
} device_pool;

// The calling thread owns the pool, and it alone opens the device: a thread that ends after a driver has been
// unloaded can crash. `pool` must not move.
void device_pool_create(device_pool *pool, const options *o, thread_plan plan);

// Opens the device on the owner's thread, and waits for that on any other. Gives null if it did not open.
const gnr_device_info *device_pool_open(device_pool *pool, failure *why);

// Under --threads, a worker has too few threads to compress a sequence as fast as it is drawn. The device is
// then lent to one worker at a time, which may compress on the device's threads while it holds it.
bool device_pool_lends_threads(const device_pool *pool);

// Waits for a share of the open device. The lowest rank is served first.
gnr_device *device_pool_borrow(device_pool *pool, uint32_t rank);
void device_pool_return(device_pool *pool, const gnr_device *share);

// Closes all the shares but the first, which frees their memory. None may be lent.
void device_pool_shrink(device_pool *pool);
void device_pool_free(device_pool *pool);

#endif
