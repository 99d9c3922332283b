// A Vulkan device's summer. Each submission takes one span of directions from a run of the points, which is
// as long as the device has shown that it can finish soon.
#include "base/clock.h"
#include "base/prefetch.h"
#include "render/common/instance_records.h"
#include "render/sums/backend.h"
#include "render/sums/spans.h"
#include "render/vulkan/choices.h"
#include "render/vulkan/pieces/speed.h"
#include "render/vulkan/resident/instances.h"
#include "render/vulkan/sums/fold.h"

#include <stdlib.h>

#define SUBMISSION_SECONDS 0.05 // It leaves room for points that are far slower than those before them.
#define MOST_SUM_BYTES ((uint64_t)128 << 20)
#define MOST_SUBMITTED_POINTS (1u << 18)
#define PREFETCHED_POINTS 16
#define MOST_GAIN 8             // One submission may make the next at most this many times as large.
#define LEAST_TRACED_SHARE 0.25 // Points that face few of the directions must not pass for speed.

static const uint32_t fold_code[] = {
#include "fold.comp.inc"
};

typedef struct sensor {
    vec3 position, normal;
} sensor;

typedef struct vulkan_summer {
    summer base;
    vulkan_device *device;
    workspace w;
    gn_world *world;
    gn_view *view;
    instances instances;
    gpu_range *sensors, *sums, *folded;
    gpu_range *relays[2]; // The host reads one while the device fills the other.
    double ray_seconds;
    dvec3 focus; // The current site.

    span span;
    gn_direction directions[MOST_SPAN_DIRECTIONS]; // The span's, with their weights over `unit`.
    double unit;
} vulkan_summer;

// One sum over one batch.
typedef struct summing {
    const sum_batch *batch;
    const direction_sum *sum;
    const sum_results *results;
    running_sum start, *running; // A sum with one span never touches the array.
    bool is_first_span, is_last_span;
    double pairs_done, pair_count; // These count the batch's pairs of a point and a direction.
} summing;

// A piece is the batch's points of one submission.
typedef struct piece {
    uint32_t first, count, relay;
    bool keeps_terms; // Its relay gets every run's sum, unfolded.
} piece;

// The unit is a power of two, so weights that are whole numbers sum exactly.
static void scale_weights(vulkan_summer *s) {
    const span *from = &s->span;
    double heaviest = 0, weight = 0;
    for (uint32_t i = 0; i < from->count; i++) {
        weight = (i > 0 && from->runs[i] == from->runs[i - 1] ? weight : 0) + from->directions[i].weight;
        heaviest = fmax(heaviest, weight);
    }
    int exponent;
    frexp(heaviest, &exponent);
    s->unit = ldexp(1, exponent);
    for (uint32_t i = 0; i < from->count; i++) {
        memcpy(s->directions[i].toward, from->directions[i].toward, sizeof s->directions[i].toward);
        s->directions[i].weight = (float)(from->directions[i].weight / s->unit);
    }
}

static uint32_t most_points_that_fit(const vulkan_summer *s) {
    uint64_t bytes = min_u64(MOST_SUM_BYTES, gn_gpu_largest_range(s->w.g));
    uint64_t points = bytes / max_u64(s->span.run_count * sizeof(uint32_t), sizeof(vec4[2]));
    return (uint32_t)min_u64(min_u64(points, GN_MAX_SENSOR_RAYS / s->span.count), MOST_SUBMITTED_POINTS);
}

static uint32_t most_points(const vulkan_summer *s) {
    return (uint32_t)fmin(ceil(SUBMISSION_SECONDS / (s->ray_seconds * s->span.count)),
                          most_points_that_fit(s));
}

static gn_result upload_sensors(vulkan_summer *s, const sum_batch *batch, const piece *p) {
    workspace *w = &s->w;
    sensor *staged;
    TRY(gn_gpu_begin_upload(w->g, w->commands, s->sensors, 0, p->count * sizeof *staged, &staged));
    for (uint32_t i = 0; i < p->count; i++) {
        size_t at = 3 * (size_t)batch->points[p->first + i];
        // A list in no order would wait for memory at every point.
        size_t later = 3 * (size_t)batch->points[p->first + min_u32(i + PREFETCHED_POINTS, p->count - 1)];
        PREFETCH(batch->job->positions + later, sizeof(double));
        PREFETCH(batch->job->normals + later, sizeof(float));
        staged[i] =
            (sensor){vec3_rounded(dvec3_sub(dvec3_from_doubles(batch->job->positions + at), s->focus)),
                     vec3_rounded(dvec3_normalize(dvec3_from_floats(batch->job->normals + at)))};
    }
    return GN_SUCCESS;
}

static gn_result record_world(vulkan_summer *s) {
    gn_update_desc update = gn_default_update();
    dvec3_store(update.focus, s->focus);
    gn_gpu_barrier(s->w.g, s->w.commands);
    return gn_record_world(s->world, s->w.commands, &update);
}

static uint64_t relayed_bytes(const vulkan_summer *s, const piece *p, uint64_t points) {
    return points * (p->keeps_terms ? s->span.run_count * sizeof(uint32_t) : sizeof(folded_sum));
}

static gn_result record_piece(vulkan_summer *s, const sum_batch *batch, const piece *p) {
    workspace *w = &s->w;
    TRY(upload_sensors(s, batch, p));
    gn_gpu_zero(w->g, w->commands, s->sums, (VkDeviceSize)p->count * s->span.run_count * sizeof(uint32_t));
    TRY(record_world(s));

    gn_sensors_desc desc = gn_default_sensors();
    desc.count = p->count;
    desc.sensors = s->sensors->address;
    dvec3_store(desc.origin, s->focus);
    desc.direction_count = s->span.count;
    desc.group_count = s->span.run_count;
    desc.directions = s->directions;
    desc.groups = s->span.runs;
    desc.sums = s->sums->address;
    desc.weighs_by_cosine = s->span.weighs_by_cosine;
    desc.mask = MASK_OF_SUNS;
    desc.are_clear = batch->job->are_clear;
    TRY(gn_record_sensors(s->view, w->commands, &desc));

    gpu_kernel kernel = {.shader = GPU_SHADER(fold_code)};
    fold_push push = {s->sums->address, s->folded->address, p->count, s->span.run_count};
    if (!p->keeps_terms)
        TRY(gn_gpu_dispatch_flat(w->g, w->commands, &kernel, &push, sizeof push,
                                 divide_up(p->count, FOLD_GROUP)));
    gn_gpu_barrier(w->g, w->commands);
    gn_gpu_copy(w->g, w->commands, p->keeps_terms ? s->sums : s->folded, 0, s->relays[p->relay], 0,
                relayed_bytes(s, p, p->count));
    gn_gpu_barrier_to_host(w->g, w->commands);
    return GN_SUCCESS;
}

static gn_result fit_ranges(vulkan_summer *s, const piece *p) {
    workspace *w = &s->w;
    // Pieces vary a little, and new memory is slow to get.
    uint64_t count = min_u64(align_up(p->count, 4096), most_points_that_fit(s));
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, count * sizeof(sensor), &s->sensors));
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, count * s->span.run_count * sizeof(uint32_t), &s->sums));
    TRY(workspace_fit(w, GPU_HEAP_DEVICE, count * sizeof(folded_sum), &s->folded));
    return workspace_fit(w, GPU_HEAP_READBACK, relayed_bytes(s, p, count), &s->relays[p->relay]);
}

static void learn_speed(vulkan_summer *s, const piece *p, const gn_stats *stats, double seconds) {
    double rays = fmax((double)stats->sum_rays, LEAST_TRACED_SHARE * p->count * s->span.count);
    // The host's clock also counts the compiling of shaders, so it serves only a queue with no timestamps.
    seconds = stats->sum_ms > 0 ? stats->sum_ms / 1000 : seconds;
    s->ray_seconds = fmax(seconds / rays, s->ray_seconds / MOST_GAIN);
}

static void collect_terms(const vulkan_summer *s, const summing *m, const piece *p) {
    float unit = (float)(s->unit / GN_SENSOR_ONE);
    for (size_t i = 0; i < p->count; i++) {
        const uint32_t *sums = (const uint32_t *)s->relays[p->relay]->mapped + i * s->span.count;
        float *terms = terms_of(m->results, m->sum, &s->span, m->batch->points[p->first + i]);
        for (uint32_t k = 0; k < s->span.count; k++)
            terms[k] = (float)sums[k] * unit;
    }
}

static void collect_piece(const vulkan_summer *s, summing *m, const piece *p) {
    if (p->keeps_terms) {
        collect_terms(s, m, p);
        return;
    }
    double unit = s->unit / GN_SENSOR_ONE;
    for (uint32_t i = 0; i < p->count; i++) {
        folded_sum folded = ((const folded_sum *)s->relays[p->relay]->mapped)[i];
        running_sum sum = m->is_first_span ? m->start : m->running[p->first + i];
        add_span_sum(&sum, &s->span,
                     (span_sum){(folded.total_high * 0x1p32 + folded.total_low) * unit,
                                (float)(folded.least * unit), (float)(folded.most * unit)});
        if (m->is_last_span)
            store_running_sum(&sum, m->results, m->batch->points[p->first + i]);
        else
            m->running[p->first + i] = sum;
    }
}

// Collects the piece before while the device runs this one.
static gn_result run_piece(vulkan_summer *s, summing *m, const piece *p, const piece *before) {
    workspace *w = &s->w;
    double start = seconds_now();
    TRY(fit_ranges(s, p));
    TRY(workspace_begin(w));
    TRY(workspace_end(w, record_piece(s, m->batch, p)));
    collect_piece(s, m, before);
    gn_stats stats = gn_default_stats();
    TRY(queue_wait(w->queue));
    TRY(queue_read_stats(w->queue, s->view, &stats));
    learn_speed(s, p, &stats, seconds_now() - start);
    s->base.rays += stats.sum_rays;
    m->pairs_done += (double)p->count * s->span.count;
    return GN_SUCCESS;
}

static bool run_span(vulkan_summer *s, summing *m, failure *why) {
    scale_weights(s);
    piece before = {0};
    for (uint32_t first = 0; first < m->batch->count; first += before.count) {
        piece p = {first, min_u32(m->batch->count - first, most_points(s)), !before.relay,
                   m->results->each != NULL};
        if (!vulkan_explain(s->device, run_piece(s, m, &p, &before), why) ||
            !sum_batch_report(m->batch, m->pairs_done / m->pair_count, why))
            return false;
        before = p;
    }
    collect_piece(s, m, &before);
    return true;
}

static bool run_sum(vulkan_summer *s, summing *m, const direction_sum *sum, failure *why) {
    m->sum = sum;
    m->start = start_running_sum(sum);
    m->is_first_span = true;
    for (span_cursor cursor = {.sum = sum}; take_span(&cursor, &s->span); m->is_first_span = false) {
        m->is_last_span = cursor.direction == direction_count_of(sum);
        if (!run_span(s, m, why))
            return false;
    }
    for (uint32_t i = 0; direction_count_of(sum) == 0 && i < m->batch->count; i++)
        store_running_sum(&m->start, m->results, m->batch->points[i]);
    return true;
}

static bool run(summer *base, const sum_batch *batch, failure *why) {
    vulkan_summer *s = (vulkan_summer *)base;
    const sum_job *job = batch->job;
    summing m = {.batch = batch, .running = malloc(batch->count * sizeof *m.running)};
    s->focus = anchor_position(base->sites.each[batch->site].anchor);
    for (uint32_t i = 0; i < job->sum_count; i++)
        m.pair_count += (double)batch->count * direction_count_of(&job->sums[i]);
    bool ok = m.running || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < job->sum_count; i++) {
        m.results = &job->results[i];
        ok = run_sum(s, &m, &job->sums[i], why);
    }
    free(m.running);
    return ok;
}

static void destroy(summer *base) {
    vulkan_summer *s = (vulkan_summer *)base;
    (void)queue_wait(s->w.queue); // It fails only for a lost device, which runs nothing.
    gn_destroy_world(s->world);
    (void)gn_finish_frames(s->w.queue->context);
    instances_destroy(&s->instances);
    workspace_free(&s->w);
    free(s);
}

static gn_result upload(vulkan_summer *s, const scene *from) {
    TRY(instances_create(&s->w, from, s->world, false, &s->instances));
    gn_gpu_barrier(s->w.g, s->w.commands);
    TRY(instances_update(&s->w, &s->instances));
    s->focus = anchor_position(s->base.sites.each[0].anchor);
    return record_world(s);
}

static gn_result create(vulkan_summer *s, const scene *from, gnr_tracer tracer) {
    workspace *w = &s->w;
    TRY(choices_check_tracer(w->g, vulkan_describe_device(s->device), tracer));
    s->ray_seconds = speed_unknown(is_cpu(w->g)).unit_seconds[STAGE_LIGHTS];
    gn_world_desc world = gn_default_world();
    world.tracer = (gn_tracer)tracer;
    world.traces_visibility = true;
    TRY(gn_create_world(w->queue->context, &world, &s->world));
    gn_view_desc view = gn_default_view();
    view.width = view.height = 1;
    view.timed = w->queue->vulkan->has_timestamps;
    TRY(gn_create_view(s->world, &view, &s->view));
    TRY(workspace_begin(w));
    TRY(workspace_end(w, upload(s, from)));
    gn_stats stats = gn_default_stats();
    TRY(queue_wait(w->queue));
    TRY(queue_read_stats(w->queue, s->view, &stats));
    s->base.tracer = (gnr_tracer)stats.tracer;
    return GN_SUCCESS;
}

summer *vulkan_create_summer(vulkan_device *device, const scene *s, const site_list *sites, gnr_tracer tracer,
                             failure *why) {
    static const summer_functions functions = {destroy, run};
    vulkan_summer *made = calloc(1, sizeof *made);
    if (!made) {
        failure_set(why, "out of memory");
        return NULL;
    }
    render_queue *queue = vulkan_get_queue(device);
    made->base = (summer){.functions = &functions, .sites = *sites};
    made->device = device;
    made->w = (workspace){.queue = queue, .g = &queue->g};
    if (vulkan_explain(device, create(made, s, tracer), why))
        return &made->base;
    destroy(&made->base);
    return NULL;
}
