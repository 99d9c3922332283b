#include "cli/job/schedule.h"

#include "base/integers.h"
#include "base/threads.h"

// Left to itself, a job has more workers than cores, since most of them wait for the device.
thread_plan thread_plan_for(uint32_t wanted, uint32_t load_count) {
    if (load_count <= 1 || wanted == 1)
        return (thread_plan){1, wanted, wanted};
    uint32_t workers = wanted ? 1 + max_u32(wanted / 4, 1) : 2 * gn_thread_count(0);
    workers = min_u32(min_u32(workers, load_count), MOST_WORKERS);
    return wanted ? (thread_plan){workers, 1, wanted + 2 - workers} : (thread_plan){workers, 0, 0};
}

static bool may_start(const schedule *s, uint32_t index, double weight) {
    return s->started == index && (s->running < 2 || s->weight + weight <= s->desc.budget);
}

// The lock is held before and after.
static void run_next(schedule *s) {
    uint32_t index = s->taken++;
    pthread_mutex_unlock(&s->lock);
    double weight = s->desc.weigh(s->desc.user, index);
    pthread_mutex_lock(&s->lock);
    while (!may_start(s, index, weight))
        pthread_cond_wait(&s->changed, &s->lock);
    s->started++;
    s->running++;
    s->weight += weight;
    pthread_cond_broadcast(&s->changed);
    pthread_mutex_unlock(&s->lock);

    bool goes_on = s->desc.run(s->desc.user, index);

    pthread_mutex_lock(&s->lock);
    s->is_stopped |= !goes_on;
    s->running--;
    s->weight -= weight;
    pthread_cond_broadcast(&s->changed);
}

static void *work(void *argument) {
    schedule *s = argument;
    pthread_mutex_lock(&s->lock);
    while (!s->is_stopped && s->taken < s->desc.count)
        run_next(s);
    pthread_mutex_unlock(&s->lock);
    return NULL;
}

void schedule_start(schedule *s, schedule_desc desc, uint32_t threads) {
    *s = (schedule){desc, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .taken = 0};
    while (s->thread_count < min_u32(threads, MOST_WORKERS) &&
           pthread_create(&s->threads[s->thread_count], NULL, work, s) == 0)
        s->thread_count++;
}

void schedule_finish(schedule *s) {
    work(s);
    while (s->thread_count > 0)
        pthread_join(s->threads[--s->thread_count], NULL);
    pthread_cond_destroy(&s->changed);
    pthread_mutex_destroy(&s->lock);
}
