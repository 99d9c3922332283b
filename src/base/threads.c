#include "base/threads.h"

#include "base/integers.h"

#include <stdbool.h>

typedef struct loop {
    void (*work)(void *data, uint32_t index);
    void *data;
    long count;
    volatile long next;
} loop;

static void drain(loop *shared);

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE thread;

long gn_atomic_add(volatile long *number, long change) {
    return InterlockedExchangeAdd(number, change) + change;
}

static DWORD WINAPI thread_main(void *shared) {
    drain(shared);
    return 0;
}

static bool start(thread *t, loop *shared) {
    *t = CreateThread(NULL, 0, thread_main, shared, 0, NULL);
    return *t != NULL;
}

static void join(thread t) {
    WaitForSingleObject(t, INFINITE);
    CloseHandle(t);
}

#else

#include <pthread.h>
#include <stdatomic.h>

typedef pthread_t thread;

// NOLINTNEXTLINE(readability-non-const-parameter): the macro writes through it.
long gn_atomic_add(volatile long *number, long change) {
    return atomic_fetch_add((volatile atomic_long *)number, change) + change;
}

static void *thread_main(void *shared) {
    drain(shared);
    return NULL;
}

static bool start(thread *t, loop *shared) {
    return pthread_create(t, NULL, thread_main, shared) == 0;
}

static void join(thread t) {
    (void)pthread_join(t, NULL);
}

#endif

static long take_index(loop *shared) {
    return gn_atomic_add(&shared->next, 1) - 1;
}

static void drain(loop *shared) {
    for (long index = take_index(shared); index < shared->count; index = take_index(shared))
        shared->work(shared->data, (uint32_t)index);
}

uint32_t gn_thread_count(uint32_t wanted) {
    return min_u32(wanted ? wanted : gn_core_count(), MAX_THREADS);
}

void gn_parallel_for(uint32_t threads, uint32_t count, void (*work)(void *data, uint32_t index), void *data) {
    loop shared = {work, data, (long)count, 0};
    thread helpers[MAX_THREADS];
    uint32_t started = 0;
    while (started + 1 < threads && started + 1 < count && started < MAX_THREADS &&
           start(&helpers[started], &shared))
        started++;
    drain(&shared);
    while (started > 0)
        join(helpers[--started]);
}
