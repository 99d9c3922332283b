// The CPU device's summer. It takes a batch in groups of points, and a sum in rounds of
// spans. The threads take tasks in turn, each of one span and a few points.
#include "base/clock.h"
#include "base/flat.h"
#include "base/integers.h"
#include "base/threads.h"
#include "render/common/instance_records.h"
#include "render/cpu/contacts.h"
#include "render/cpu/cpu.h"
#include "render/cpu/packet_span.h"
#include "render/cpu/resident/bvh.h"
#include "render/sums/backend.h"

#include <float.h>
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
    float placing_sizes[MOST_SITES]; // As cpu_lift_point takes them.
} cpu_summer;

typedef struct summing summing;
typedef void task_function(summing *s, uint32_t task);

struct summing {
    cpu_summer *owner;
    const sum_batch *batch;
    failure *why;

    ivec3 anchor;

    // The group.
    uint32_t count;
    const uint32_t *indices;
    cpu_point *points;
    running_sum *running;

    // The round.
    const direction_sum *sum;
    const sum_results *results;
    uint32_t span_count, span_capacity, task_points;
    span *spans;
    cpu_span *laid_out;
    span_sum *span_sums;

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
        dvec3 position = dvec3_sub(position_of(job, s->indices[i]), anchor_position(s->anchor));
        dvec3 normal = dvec3_normalize(dvec3_from_floats(job->normals + 3 * (size_t)s->indices[i]));
        s->points[i] = (cpu_point){vec3_rounded(position), vec3_rounded(normal)};
        if (!job->are_clear)
            cpu_lift_point(&s->owner->bvh.world, MASK_OF_SUNS, s->owner->placing_sizes[s->batch->site],
                           &s->points[i]);
    }
}

static void find_starts(summing *s, uint32_t task) {
    const sum_job *job = s->batch->job;
    contact_search search = {&s->owner->instances, &s->owner->bvh.world,
                             s->owner->placing_sizes[s->batch->site],
                             .site_radius = s->owner->base.sites.each[s->batch->site].radius};
    for (uint32_t i = task * MOST_TASK_POINTS; i < min_u32((task + 1) * MOST_TASK_POINTS, s->count); i++) {
        size_t at = 3 * (size_t)s->indices[i];
        search.position =
            vec3_rounded(dvec3_sub(position_of(job, s->indices[i]), anchor_position(s->anchor)));
        if (job->search->floats)
            search.rounding =
                dvec3_scale(dvec3_abs(dvec3_from_doubles(job->search->floats + at)), FLT_EPSILON / 2);
        contact_list found;
        contacts_find(&search, &found);
        dvec3 normal =
            job->normals ? dvec3_normalize(dvec3_from_floats(job->normals + at)) : (dvec3){0, 0, 0};
        starts_choose(&found, normal, &job->search->starts[s->indices[i]]);
    }
}

static void prepare_span(summing *s, uint32_t task) {
    lay_out_span(&s->spans[task], &s->laid_out[task]);
}

static void sum_span(summing *s, uint32_t task) {
    uint32_t tasks_of_span = divide_up(s->count, s->task_points), number = task / tasks_of_span;
    uint32_t first = task % tasks_of_span * s->task_points, count = min_u32(s->task_points, s->count - first);
    float *terms[MOST_TASK_POINTS];
    for (uint32_t i = 0; s->results->each && i < count; i++)
        terms[i] = terms_of(s->results, s->sum, &s->spans[number], s->indices[first + i]);
    s->rays += cpu_sum_span(&s->owner->bvh.world, MASK_OF_SUNS, &s->laid_out[number], count,
                            s->points + first, s->span_sums + (size_t)number * s->count + first,
                            s->results->each ? terms : NULL, goes_on, s);
    s->pairs_done += (uint64_t)count * s->spans[number].count;
}

static bool take_spans(summing *s, span_cursor *cursor) {
    uint32_t longest = 1;
    for (s->span_count = 0; s->span_count < s->span_capacity && take_span(cursor, &s->spans[s->span_count]);
         s->span_count++)
        longest = max_u32(longest, s->spans[s->span_count].count);
    s->task_points = min_u32(RAYS_A_TASK / longest, MOST_TASK_POINTS);
    return s->span_count > 0;
}

static bool run_sum(summing *s, const direction_sum *sum, const sum_results *results) {
    s->sum = sum;
    s->results = results;
    running_sum start = start_running_sum(sum);
    for (uint32_t i = 0; i < s->count; i++)
        s->running[i] = start;
    for (span_cursor cursor = {.sum = sum}; take_spans(s, &cursor);) {
        if (!run_tasks(s, s->span_count, prepare_span) ||
            !run_tasks(s, s->span_count * divide_up(s->count, s->task_points), sum_span))
            return false;
        for (size_t number = 0; number < s->span_count; number++)
            for (uint32_t i = 0; i < s->count; i++)
                add_span_sum(&s->running[i], &s->spans[number], s->span_sums[number * s->count + i]);
    }
    for (uint32_t i = 0; i < s->count; i++)
        store_running_sum(&s->running[i], results, s->indices[i]);
    return true;
}

static bool run_group(summing *s) {
    cpu_bvh *bvh = &s->owner->bvh;
    const sum_job *job = s->batch->job;
    bool ok = is_same_anchor(bvh->world.anchor, s->anchor) || cpu_bvh_update(bvh, s->anchor, s->why);
    ok = ok && run_tasks(s, divide_up(s->count, MOST_TASK_POINTS), job->search ? find_starts : place_points);
    for (uint32_t i = 0; ok && i < job->sum_count; i++)
        ok = run_sum(s, &job->sums[i], &job->results[i]);
    return ok;
}

static bool run(summer *base, const sum_batch *batch, failure *why) {
    summing s = {.owner = (cpu_summer *)base,
                 .batch = batch,
                 .why = why,
                 .anchor = base->sites.each[batch->site].anchor,
                 .caller = pthread_self(),
                 .last_report = -INFINITY};
    uint32_t most_points = min_u32(batch->count, MOST_SPAN_SUMS), more_spans = 0;
    for (uint32_t i = 0; i < batch->job->sum_count; i++) {
        const direction_sum *sum = &batch->job->sums[i];
        s.pair_count += (double)batch->count * direction_count_of(sum);
        more_spans = max_u32(more_spans, max_u32(direction_count_of(sum) / MOST_SPAN_DIRECTIONS,
                                                 sum->run_count / MOST_SPAN_RUNS));
    }
    uint32_t most_spans = min_u32(MOST_SPAN_SUMS / most_points, MOST_SPANS);
    s.span_capacity = 1 + min_u32(most_spans - 1, more_spans);
    s.points = malloc(most_points * sizeof *s.points);
    s.running = malloc(most_points * sizeof *s.running);
    s.spans = malloc(s.span_capacity * sizeof *s.spans);
    s.laid_out = malloc(s.span_capacity * sizeof *s.laid_out);
    s.span_sums = malloc((size_t)s.span_capacity * most_points * sizeof *s.span_sums);
    bool ok = (s.points && s.running && s.spans && s.laid_out && s.span_sums) || FAIL(why, "out of memory");
    for (uint32_t first = 0; ok && first < batch->count; first += s.count) {
        s.indices = batch->points + first;
        s.count = min_u32(most_points, batch->count - first);
        ok = run_group(&s);
    }
    base->rays += s.rays;
    free(s.points);
    free(s.running);
    free(s.spans);
    free(s.laid_out);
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

// A triangle's place is the sum of its instance's origin and its own offset from that. They can only cancel
// as far as the smaller one goes.
static double largest_cancelling(const cpu_instances *all, ivec3 anchor) {
    double largest = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++) {
        const mesh_instance *record = &all->records[i + 1];
        dbox own = all->each[i].mesh->local.bounds;
        if (all->each[i].is_hidden || !(all->casters[i + 1].mask & MASK_OF_LIGHTS) || dbox_is_empty(own))
            continue;
        affine placed = affine_from_rows(record->rows);
        dvec3 from_site = dvec3_sub(anchor_position(record->anchor), anchor_position(anchor));
        double distance = dvec3_length(from_site) + dvec3_length(affine_column(&placed, 3));
        double reach = dbox_diagonal(dbox_with_point(own, (dvec3){0, 0, 0})) * affine_longest_axis(&placed);
        largest = fmax(largest, fmin(distance, reach));
    }
    return largest;
}

static bool create(cpu_summer *made, const scene *s, uint32_t threads, failure *why) {
    if (!cpu_instances_create(&made->held, s, threads, false, &made->instances))
        return FAIL(why, "out of memory");
    if (!cpu_bvh_create(&made->held, &made->instances, &made->bvh, why))
        return false;
    cpu_instances_update(&made->instances);
    const site *sites = made->base.sites.each;
    for (uint32_t i = 0; i < made->base.sites.count; i++)
        made->placing_sizes[i] =
            (float)(sites[i].core_radius + largest_cancelling(&made->instances, sites[i].anchor));
    return cpu_bvh_update(&made->bvh, sites[0].anchor, why);
}

summer *cpu_create_summer(const gnr_device_info *device, const scene *s, const site_list *sites,
                          failure *why) {
    static const summer_functions functions = {destroy, run};
    cpu_summer *made = calloc(1, sizeof *made);
    if (!made) {
        failure_set(why, "out of memory");
        return NULL;
    }
    made->base = (summer){.functions = &functions, .tracer = GNR_TRACER_EMBREE, .sites = *sites};
    if (create(made, s, device->threads, why))
        return &made->base;
    destroy(&made->base);
    return NULL;
}
