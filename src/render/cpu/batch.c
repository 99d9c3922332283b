// Draws the frames that are ready. The threads take square blocks of their pictures in turn, and finish each
// alone, tile by tile.
#include "base/clock.h"
#include "base/integers.h"
#include "base/threads.h"
#include "render/cpu/state.h"

#include "render/cpu/kernels/kernels.h"

#include <pthread.h>

// A block tests every light once, so large blocks suit many lights. Small ones keep many threads busy to the
// end.
#define WIDEST_BLOCK 64u
#define LEAST_BLOCKS 512u

// A batch of small frames has enough blocks that starting the threads and waiting for the last take little of
// its time. Each frame has its own copy of the lights.
#define BLOCKS_FOR_A_THREAD 64u
#define MOST_BATCH_LIGHTS 65536u

#define PROGRESS_SECONDS 0.02

typedef struct blocks {
    uint32_t side, across, count; // Of one frame.
} blocks;

typedef struct drawing {
    cpu_renderer *r;
    const render_frame *frame;
    blocks each;
    uint32_t block_count;
    atomic_uint next_block, blocks_done;
    atomic_bool is_cancelled;
    pthread_t caller;
    double last_report; // Only the caller's thread uses it, and reports its first block at once.
} drawing;

// The side must not depend on the threads, since it decides which lights a tile lists.
static blocks cut_into_blocks(const cpu_renderer *r) {
    for (blocks b = {.side = WIDEST_BLOCK};; b.side /= 2) {
        b.across = divide_up(r->setup.width, b.side);
        b.count = b.across * divide_up(r->setup.height, b.side);
        if (b.count >= LEAST_BLOCKS || b.side == TILE_SIDE)
            return b;
    }
}

bool cpu_batch_is_full(const cpu_renderer *r) {
    return r->ready_count == MOST_READY_FRAMES ||
           r->ready_count * cut_into_blocks(r).count >= BLOCKS_FOR_A_THREAD * r->threads ||
           r->ready_count * r->lights.capacity >= MOST_BATCH_LIGHTS;
}

static void report_progress(drawing *d, uint32_t blocks_done) {
    if (blocks_done == d->block_count || seconds_now() - d->last_report < PROGRESS_SECONDS)
        return;
    if (!d->frame->progress(d->frame->user, (double)blocks_done / d->block_count))
        d->is_cancelled = true;
    d->last_report = seconds_now();
}

static void work(void *data, uint32_t index) {
    drawing *d = data;
    const blocks b = d->each;
    cpu_worker *worker = &d->r->workers[index];
    bool reports = d->frame->progress && pthread_equal(pthread_self(), d->caller);
    cpu_tally tally = {0};
    for (uint32_t next = d->next_block++; next < d->block_count && !d->is_cancelled; next = d->next_block++) {
        uint32_t block = next % b.count;
        cpu_draw_block(&d->r->ready[next / b.count].record, block % b.across * b.side,
                       block / b.across * b.side, b.side, worker->scratch, &tally);
        uint32_t blocks_done = ++d->blocks_done;
        if (reports)
            report_progress(d, blocks_done);
    }
    worker->tally = tally;
}

static bool reserve_scratch(cpu_renderer *r) {
    for (cpu_worker *w = r->workers; w < r->workers + r->worker_count; w++) {
        if (!w->scratch)
            w->scratch = hold_as(&r->held, GNR_MEMORY_MASK, cpu_scratch_size(r->lights.capacity), 1);
        if (!w->scratch)
            return false;
    }
    return true;
}

bool cpu_draw_batch(cpu_renderer *r, const render_frame *frame, failure *why) {
    drawing d = {.r = r,
                 .frame = frame,
                 .each = cut_into_blocks(r),
                 .caller = pthread_self(),
                 .last_report = -INFINITY};
    d.block_count = r->ready_count * d.each.count;
    r->ready_count = 0;
    r->worker_count = min_u32(r->threads, d.block_count);
    if (!reserve_scratch(r))
        return FAIL(why, "out of memory");
    gn_parallel_for(r->worker_count, r->worker_count, work, &d);
    return !d.is_cancelled || FAIL(why, "the frame was cancelled");
}
