// The CPU device's summer. It takes a batch in groups of points that share a site, and a sum in rounds of
// spans. The threads take tasks in turn, each of one span and a few points.
#include "base/clock.h"
#include "base/integers.h"
#include "base/threads.h"
#include "render/common/instance_records.h"
#include "render/cpu/cpu.h"
#include "render/cpu/resident/bvh.h"
#include "render/cpu/sums/sites.h"
#include "render/cpu/sums/spans.h"
#include "render/sums/backend.h"

#include <pthread.h>
#include <stdlib.h>

#define MOST_SPAN_SUMS (1u << 18) // Of a round. It also bounds the points of a group.
#define MOST_SPANS 64u            // Of a round.
#define RAYS_A_TASK (1u << 17)
#define MOST_TASK_POINTS 256u
#define PROGRESS_SECONDS 0.02

typedef struct cpu_summer {
    summer base;
    holdings held;
    cpu_instances instances;
    cpu_bvh bvh;
    site_list sites;
} cpu_summer;

typedef struct summing summing;
typedef void task_function(summing *s, uint32_t task);

struct summing {
    cpu_summer *owner;
    const sum_batch *batch;
    failure *why;

    // The group.
    const site *site;
    uint32_t count, *indices;
    cpu_point *points;
    running_sum *running;

    // The round.
    uint32_t span_count, span_capacity, task_points;
    cpu_span *spans;
    cpu_span_sum *span_sums;

    task_function *task;
    uint32_t task_count;
    atomic_uint next_task;
    atomic_ullong rays, pairs_done; // A pair is a point and a direction.
    double pair_count;
    atomic_bool is_cancelled;
    pthread_t caller;
    double last_report; // Only the caller's thread uses it.
};

// On the caller's thread, it reports progress when that is due.
static bool goes_on(void *data) {
    summing *s = data;
    if (s->batch->job->progress && pthread_equal(pthread_self(), s->caller) && !s->is_cancelled &&
        seconds_now() - s->last_report >= PROGRESS_SECONDS) {
        s->is_cancelled = !sum_batch_report(s->batch, (double)s->pairs_done / (s->pair_count + 1), s->why);
        s->last_report = seconds_now();
    }
    return !s->is_cancelled;
}

static void work(void *data, uint32_t worker) {
    (void)worker;
    summing *s = data;
    for (uint32_t task = s->next_task++; task < s->task_count && goes_on(s); task = s->next_task++)
        s->task(s, task);
}

static bool run_tasks(summing *s, uint32_t count, task_function *task) {
    s->task = task;
    s->task_count = count;
    s->next_task = 0;
    uint32_t workers = min_u32(s->owner->instances.threads, count);
    gn_parallel_for(workers, workers, work, s);
    return goes_on(s);
}

static dvec3 position_of(const sum_job *job, uint32_t index) {
    return dvec3_from_doubles(job->positions + 3 * (size_t)index);
}

static void place_points(summing *s, uint32_t task) {
    const sum_job *job = s->batch->job;
    for (uint32_t i = task * MOST_TASK_POINTS; i < min_u32((task + 1) * MOST_TASK_POINTS, s->count); i++) {
        dvec3 position = dvec3_sub(position_of(job, s->indices[i]), anchor_position(s->site->anchor));
        dvec3 normal = dvec3_normalize(dvec3_from_floats(job->normals + 3 * (size_t)s->indices[i]));
        s->points[i] = (cpu_point){vec3_rounded(position), vec3_rounded(normal)};
        cpu_lift_point(&s->owner->bvh.world, MASK_OF_SUNS, s->site->placing_size, &s->points[i]);
    }
}

static void sort_span(summing *s, uint32_t task) {
    cpu_sort_span(&s->spans[task]);
}

static void sum_span(summing *s, uint32_t task) {
    uint32_t tasks_of_span = divide_up(s->count, s->task_points), span = task / tasks_of_span;
    uint32_t first = task % tasks_of_span * s->task_points, count = min_u32(s->task_points, s->count - first);
    s->rays += cpu_sum_span(&s->owner->bvh.world, MASK_OF_SUNS, &s->spans[span], count, s->points + first,
                            s->span_sums + (size_t)span * s->count + first, goes_on, s);
    s->pairs_done += (uint64_t)count * s->spans[span].count;
}

static bool take_spans(summing *s, span_cursor *cursor) {
    uint32_t longest = 1;
    for (s->span_count = 0; s->span_count < s->span_capacity && take_span(cursor, &s->spans[s->span_count]);
         s->span_count++)
        longest = max_u32(longest, s->spans[s->span_count].count);
    s->task_points = min_u32(RAYS_A_TASK / longest, MOST_TASK_POINTS);
    return s->span_count > 0;
}

static void store_results(const summing *s, const sum_results *results) {
    for (uint32_t i = 0; i < s->count; i++) {
        if (results->totals)
            results->totals[s->indices[i]] = (float)s->running[i].total;
        if (results->least)
            results->least[s->indices[i]] = s->running[i].least;
        if (results->most)
            results->most[s->indices[i]] = s->running[i].most;
    }
}

static bool run_sum(summing *s, const direction_sum *sum, const sum_results *results) {
    running_sum start = start_running_sum(sum);
    for (uint32_t i = 0; i < s->count; i++)
        s->running[i] = start;
    for (span_cursor cursor = {.sum = sum}; take_spans(s, &cursor);) {
        if (!run_tasks(s, s->span_count, sort_span) ||
            !run_tasks(s, s->span_count * divide_up(s->count, s->task_points), sum_span))
            return false;
        for (size_t span = 0; span < s->span_count; span++)
            for (uint32_t i = 0; i < s->count; i++)
                add_span_sum(&s->running[i], &s->spans[span], s->span_sums[span * s->count + i]);
    }
    store_results(s, results);
    return true;
}

static bool run_group(summing *s) {
    cpu_bvh *bvh = &s->owner->bvh;
    const sum_job *job = s->batch->job;
    bool ok =
        is_same_anchor(bvh->world.anchor, s->site->anchor) || cpu_bvh_update(bvh, s->site->anchor, s->why);
    ok = ok && run_tasks(s, divide_up(s->count, MOST_TASK_POINTS), place_points);
    for (uint32_t i = 0; ok && i < job->sum_count; i++)
        ok = run_sum(s, &job->sums[i], &job->results[i]);
    return ok;
}

static bool run_site(summing *s, uint32_t number) {
    const sum_batch *batch = s->batch;
    s->site = &s->owner->sites.each[number];
    for (uint32_t next = 0; next < batch->count;) {
        for (s->count = 0; next < batch->count && s->count < MOST_SPAN_SUMS; next++)
            if (nearest_site(&s->owner->sites, position_of(batch->job, batch->points[next])) == number)
                s->indices[s->count++] = batch->points[next];
        if (s->count > 0 && !run_group(s))
            return false;
    }
    return true;
}

static bool run(summer *base, const sum_batch *batch, failure *why) {
    summing s = {.owner = (cpu_summer *)base,
                 .batch = batch,
                 .why = why,
                 .caller = pthread_self(),
                 .last_report = -INFINITY};
    uint32_t most_points = min_u32(batch->count, MOST_SPAN_SUMS), most_directions = 0;
    for (const direction_sum *sum = batch->job->sums; sum < batch->job->sums + batch->job->sum_count; sum++) {
        s.pair_count += (double)batch->count * direction_count_of(sum);
        most_directions = max_u32(most_directions, direction_count_of(sum));
    }
    uint32_t most_spans = min_u32(MOST_SPAN_SUMS / most_points, MOST_SPANS);
    s.span_capacity = 1 + min_u32(most_spans - 1, most_directions / MOST_SPAN_DIRECTIONS);
    s.indices = malloc(most_points * sizeof *s.indices);
    s.points = malloc(most_points * sizeof *s.points);
    s.running = malloc(most_points * sizeof *s.running);
    s.spans = malloc(s.span_capacity * sizeof *s.spans);
    s.span_sums = malloc((size_t)s.span_capacity * most_points * sizeof *s.span_sums);
    bool ok = (s.indices && s.points && s.running && s.spans && s.span_sums) || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < s.owner->sites.count; i++)
        ok = run_site(&s, i);
    base->rays += s.rays;
    free(s.indices);
    free(s.points);
    free(s.running);
    free(s.spans);
    free(s.span_sums);
    return ok;
}

static void destroy(summer *base) {
    cpu_summer *s = (cpu_summer *)base;
    cpu_bvh_destroy(&s->bvh);
    cpu_instances_destroy(&s->instances);
    holdings_free(&s->held);
    free(s);
}

static bool create(cpu_summer *made, const scene *s, uint32_t threads, failure *why) {
    if (!cpu_instances_create(&made->held, s, threads, false, &made->instances))
        return FAIL(why, "out of memory");
    if (!cpu_bvh_create(&made->held, &made->instances, &made->bvh, why))
        return false;
    cpu_instances_update(&made->instances);
    if (!find_sites(&made->instances, &made->sites))
        return FAIL(why, "out of memory");
    return cpu_bvh_update(&made->bvh, made->sites.each[0].anchor, why);
}

summer *cpu_create_summer(const gnr_device_info *device, const scene *s, failure *why) {
    static const summer_functions functions = {destroy, run};
    cpu_summer *made = calloc(1, sizeof *made);
    if (!made) {
        failure_set(why, "out of memory");
        return NULL;
    }
    made->base = (summer){.functions = &functions, .tracer = GNR_TRACER_EMBREE};
    if (create(made, s, device->threads, why))
        return &made->base;
    destroy(&made->base);
    return NULL;
}
