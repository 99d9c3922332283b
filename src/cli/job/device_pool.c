#include "cli/job/device_pool.h"

#include "base/integers.h"
#include "cli/commands/commands.h"
#include "host/device.h"

#include <string.h>

typedef struct borrower {
    uint32_t rank;
    struct borrower *next;
} borrower;

void device_pool_create(device_pool *pool, const options *o, thread_plan plan) {
    *pool = (device_pool){.options = o,
                          .plan = plan,
                          .owner = pthread_self(),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
}

bool device_pool_lends_threads(const device_pool *pool) {
    return pool->plan.device_threads > pool->plan.worker_threads && options_ask_for_sequence(pool->options);
}

static void open_device(device_pool *pool) {
    options drawing = *pool->options;
    drawing.shot.threads = pool->plan.device_threads;
    pool->device = pool->shares[0].device = command_open_device(&drawing, &pool->no_device);
    if (!pool->device)
        return;
    pool->info = device_info_of(pool->device);
    // --memory bounds the frame, so one frame is drawn at a time.
    bool is_shared =
        strstr(pool->info.kind, "GPU") && !drawing.shot.memory && !device_pool_lends_threads(pool);
    pool->share_count = is_shared ? min_u32(pool->plan.workers, MOST_SHARES) : 1;
}

const gnr_device_info *device_pool_open(device_pool *pool, failure *why) {
    bool opens = pthread_equal(pthread_self(), pool->owner) && !pool->has_tried;
    if (opens)
        open_device(pool);
    pthread_mutex_lock(&pool->lock);
    if (opens) {
        pool->has_tried = true;
        pthread_cond_broadcast(&pool->changed);
    }
    while (!pool->has_tried)
        pthread_cond_wait(&pool->changed, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
    if (!pool->device)
        *why = pool->no_device;
    return pool->device ? &pool->info : NULL;
}

static struct device_share *find_free_share(device_pool *pool) {
    for (uint32_t i = 0; i < pool->share_count; i++)
        if (!pool->shares[i].is_lent)
            return &pool->shares[i];
    return NULL;
}

static struct device_share *wait_for_share(device_pool *pool, uint32_t rank) {
    pthread_mutex_lock(&pool->lock);
    borrower **link = &pool->borrowers;
    while (*link && (*link)->rank < rank)
        link = &(*link)->next;
    borrower self = {rank, *link};
    *link = &self;
    struct device_share *share;
    while (pool->borrowers != &self || !(share = find_free_share(pool)))
        pthread_cond_wait(&pool->changed, &pool->lock);
    pool->borrowers = self.next;
    share->is_lent = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return share;
}

// A share that cannot be made stays lent, so that the job goes on with the others.
gnr_device *device_pool_borrow(device_pool *pool, uint32_t rank) {
    for (;;) {
        struct device_share *share = wait_for_share(pool, rank);
        if (share->device)
            return share->device;
        gnr_device *made = gnr_share_device(pool->device, pool->plan.worker_threads, NULL);
        pthread_mutex_lock(&pool->lock);
        share->device = made;
        pthread_mutex_unlock(&pool->lock);
        if (made)
            return made;
    }
}

void device_pool_return(device_pool *pool, const gnr_device *share) {
    pthread_mutex_lock(&pool->lock);
    for (uint32_t i = 0; i < pool->share_count; i++)
        if (pool->shares[i].device == share)
            pool->shares[i].is_lent = false;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void device_pool_shrink(device_pool *pool) {
    while (pool->share_count > 1)
        gnr_close_device(pool->shares[--pool->share_count].device);
}

void device_pool_free(device_pool *pool) {
    device_pool_shrink(pool);
    gnr_close_device(pool->device);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
}
