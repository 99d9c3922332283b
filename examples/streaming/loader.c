#include "loader.h"

#include <stdio.h>
#include <stdlib.h>

static void check(int result) {
    if (result != thrd_success) {
        fputs("the loader thread has failed\n", stderr);
        exit(1);
    }
}

// A job with no function ends the thread.
static int run_jobs(void *data) {
    loader *l = data;
    for (;;) {
        check(mtx_lock(&l->lock));
        while (l->finished == l->posted)
            check(cnd_wait(&l->changed, &l->lock));
        job next = l->jobs[l->finished % MAX_JOBS];
        check(mtx_unlock(&l->lock));
        if (!next.run)
            return 0;
        next.run(next.data);
        check(mtx_lock(&l->lock));
        l->finished++;
        check(cnd_broadcast(&l->changed));
        check(mtx_unlock(&l->lock));
    }
}

void loader_start(loader *l) {
    l->posted = l->finished = 0;
    check(mtx_init(&l->lock, mtx_plain));
    check(cnd_init(&l->changed));
    check(thrd_create(&l->thread, run_jobs, l));
}

void loader_post(loader *l, job j) {
    check(mtx_lock(&l->lock));
    l->jobs[l->posted++ % MAX_JOBS] = j;
    check(cnd_broadcast(&l->changed));
    check(mtx_unlock(&l->lock));
}

void loader_wait(loader *l) {
    check(mtx_lock(&l->lock));
    while (l->finished < l->posted)
        check(cnd_wait(&l->changed, &l->lock));
    check(mtx_unlock(&l->lock));
}

void loader_stop(loader *l) {
    loader_post(l, (job){0});
    check(thrd_join(l->thread, NULL));
    cnd_destroy(&l->changed);
    mtx_destroy(&l->lock);
}
