#include "render/common/copier.h"

#include "base/integers.h"

#include <string.h>

#define CHUNK_BYTES ((size_t)512 << 10)
#define BYTES_FOR_A_THREAD ((uint64_t)1 << 20) // Copying less is as quick as starting one.

// The lock is held before and after, but not while it copies.
static void copy_chunk(copier *c) {
    copy_job *job = c->waiting;
    size_t start = job->taken, bytes = min_u64(CHUNK_BYTES, job->bytes - start);
    job->taken += bytes;
    if (job->taken == job->bytes)
        c->waiting = job->next;
    pthread_mutex_unlock(&c->lock);
    memcpy(job->to + start, job->from + start, bytes);
    pthread_mutex_lock(&c->lock);
    job->copied += bytes;
    if (job->copied == job->bytes)
        pthread_cond_signal(&c->has_finished);
}

static void *serve(void *data) {
    copier *c = data;
    pthread_mutex_lock(&c->lock);
    while (!c->is_closing) {
        if (c->waiting)
            copy_chunk(c);
        else
            pthread_cond_wait(&c->has_work, &c->lock);
    }
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

void copier_start(copier *c, uint32_t threads, uint64_t bytes) {
    uint64_t wanted = min_u64(min_u32(threads - 1, MOST_COPIER_THREADS), bytes / BYTES_FOR_A_THREAD);
    while (c->thread_count < wanted && pthread_create(&c->threads[c->thread_count], NULL, serve, c) == 0)
        c->thread_count++;
}

void copier_destroy(copier *c) {
    pthread_mutex_lock(&c->lock);
    c->is_closing = true;
    pthread_mutex_unlock(&c->lock);
    pthread_cond_broadcast(&c->has_work);
    while (c->thread_count > 0)
        pthread_join(c->threads[--c->thread_count], NULL);
    pthread_cond_destroy(&c->has_work);
    pthread_cond_destroy(&c->has_finished);
    pthread_mutex_destroy(&c->lock);
}

void copier_add(copier *c, copy_job *job) {
    pthread_mutex_lock(&c->lock);
    copy_job **link = &c->waiting;
    while (*link)
        link = &(*link)->next;
    *link = job;
    pthread_mutex_unlock(&c->lock);
    pthread_cond_broadcast(&c->has_work);
}

void copier_finish(copier *c, const copy_job *job) {
    pthread_mutex_lock(&c->lock);
    while (job->copied < job->bytes) {
        if (job->taken < job->bytes)
            copy_chunk(c);
        else
            pthread_cond_wait(&c->has_finished, &c->lock);
    }
    pthread_mutex_unlock(&c->lock);
}
