#include "bare.h"

#include "../flat.h"
#include "../measure.h"
#include "api/source.h"
#include "base/integers.h"
#include "base/threads.h"
#include "packing.h"
#include "render/common/opacity.h"
#include "render/cpu/packet_span.h"
#include "study/sun_steps.h"

#include <stdatomic.h>

#define PACKET 16u
#define LIFT 0x1p-21 // As a share of the scene's width.

struct bare_study {
    uint32_t threads;
    scene scene;
    flat_mesh flat;
    RTCDevice embree;
    RTCScene triangles;
    double lift;
    cpu_span suns; // A year of hours fits in one.
};

typedef struct bare_job {
    const bare_study *study;
    uint32_t count, *order;
    cpu_point *points;
    float *hours;
    atomic_ullong rays;
} bare_job;

static bool find_suns(bare_study *b, const gnr_study_desc *desc, failure *why) {
    sun_steps steps;
    bool ok = sun_steps_find(desc, &steps) || FAIL(why, "out of memory");
    direction_sum sum = {steps.directions, steps.day_ends, steps.day_count, false};
    span year;
    if (ok && take_span(&(span_cursor){.sum = &sum}, &year))
        lay_out_span(&year, &b->suns);
    free(steps.directions);
    free(steps.day_ends);
    return ok;
}

static bool build(bare_study *b, failure *why) {
    dbox bounds = dbox_empty();
    for (size_t i = 0; i < b->flat.vertex_count; i++)
        bounds = dbox_with_point(bounds, dvec3_from_floats(b->flat.positions + 3 * i));
    b->lift = LIFT * dbox_diagonal(dbox_with_point(bounds, (dvec3){0, 0, 0}));
    b->embree = rtcNewDevice(EMBREE_ISA_SETTING);
    if (b->embree)
        b->triangles = flat_to_embree(&b->flat, b->embree, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_ROBUST);
    return (b->embree && rtcGetDeviceError(b->embree) == RTC_ERROR_NONE) || FAIL(why, "Embree failed");
}

bare_study *bare_create(const gnr_load_desc *source, const gnr_study_desc *desc, uint32_t threads,
                        failure *why) {
    bare_study *b = calloc(1, sizeof *b);
    if (!b) {
        failure_set(why, "out of memory");
        return NULL;
    }
    b->threads = gn_thread_count(threads);
    if (source_load(source, &b->scene, NULL, why) && flat_create(&b->scene, &b->flat, why) && build(b, why) &&
        find_suns(b, desc, why))
        return b;
    bare_destroy(b);
    return NULL;
}

void bare_destroy(bare_study *b) {
    if (!b)
        return;
    if (b->triangles)
        rtcReleaseScene(b->triangles);
    if (b->embree)
        rtcReleaseDevice(b->embree);
    flat_free(&b->flat);
    scene_free(&b->scene);
    free(b);
}

bool bare_is_approximate(const bare_study *b) {
    return may_have_glass(&b->scene) || b->flat.has_cutouts;
}

// A lane has a sensor and a sun, and a weight of 0 if it lacks either.
typedef struct lanes {
    struct RTCRay16 rays;
    float normals[3][PACKET], weights[PACKET], hours[PACKET];
    uint32_t traced;
} lanes;

static void set_sensor(lanes *l, uint32_t lane, const cpu_point *point) {
    l->rays.org_x[lane] = point->position.x;
    l->rays.org_y[lane] = point->position.y;
    l->rays.org_z[lane] = point->position.z;
    l->rays.mask[lane] = UINT32_MAX;
    l->normals[0][lane] = point->normal.x;
    l->normals[1][lane] = point->normal.y;
    l->normals[2][lane] = point->normal.z;
}

static inline void set_sun(lanes *restrict l, size_t lane, const cpu_span *restrict suns, size_t sun) {
    l->rays.dir_x[lane] = suns->x[sun];
    l->rays.dir_y[lane] = suns->y[sun];
    l->rays.dir_z[lane] = suns->z[sun];
    l->weights[lane] = suns->weights[sun];
}

static void trace(const bare_study *b, lanes *l) {
    _Alignas(struct RTCRay16) int valid[PACKET];
    uint32_t count = 0;
    for (size_t i = 0; i < PACKET; i++) {
        float cosine = l->normals[0][i] * l->rays.dir_x[i] + l->normals[1][i] * l->rays.dir_y[i] +
                       l->normals[2][i] * l->rays.dir_z[i];
        valid[i] = -(cosine * l->weights[i] > 0);
        count -= (uint32_t)valid[i];
        l->rays.tfar[i] = INFINITY;
    }
    if (count == 0)
        return;
    embree_occlude_coherent_16(valid, b->triangles, &l->rays);
    l->traced += count;
    for (size_t i = 0; i < PACKET; i++)
        l->hours[i] += (float)(valid[i] & (l->rays.tfar[i] > 0)) * l->weights[i];
}

static void trace_sensors(void *data, uint32_t task) {
    bare_job *job = data;
    uint32_t first = task * PACKET, count = min_u32(PACKET, job->count - first);
    lanes l = {0};
    for (uint32_t lane = 0; lane < count; lane++)
        set_sensor(&l, lane, &job->points[first + lane]);
    for (size_t sun = 0; sun < job->study->suns.count; sun++) {
        for (size_t lane = 0; lane < PACKET; lane++)
            set_sun(&l, lane, &job->study->suns, sun);
        trace(job->study, &l);
    }
    for (uint32_t lane = 0; lane < count; lane++)
        job->hours[job->order[first + lane]] = l.hours[lane];
    job->rays += l.traced;
}

static void trace_suns(void *data, uint32_t task) {
    bare_job *job = data;
    for (uint32_t i = task * PACKET; i < min_u32((task + 1) * PACKET, job->count); i++) {
        lanes l = {0};
        for (uint32_t lane = 0; lane < PACKET; lane++)
            set_sensor(&l, lane, &job->points[i]);
        for (size_t first = 0; first < job->study->suns.count; first += PACKET) {
            for (size_t lane = 0; lane < PACKET; lane++)
                set_sun(&l, lane, &job->study->suns, first + lane);
            trace(job->study, &l);
        }
        float hours = 0;
        for (uint32_t lane = 0; lane < PACKET; lane++)
            hours += l.hours[lane];
        job->hours[job->order[i]] = hours;
        job->rays += l.traced;
    }
}

bool bare_run(const bare_study *b, bare_packet shape, const sensor_set *set, float *hours, double *seconds,
              uint64_t *rays, failure *why) {
    bare_job job = {.study = b,
                    .count = set->count,
                    .order = calloc(set->count, sizeof *job.order),
                    .points = calloc(set->count, sizeof *job.points)};
    job.hours = hours;
    bool ok = job.order && job.points && order_for_packets(set, job.order);
    for (size_t i = 0; ok && i < set->count; i++) {
        dvec3 normal = dvec3_from_floats(set->normals + 3 * (size_t)job.order[i]);
        dvec3 position = dvec3_from_doubles(set->positions + 3 * (size_t)job.order[i]);
        job.points[i] = (cpu_point){vec3_rounded(dvec3_add(position, dvec3_scale(normal, b->lift))),
                                    vec3_rounded(normal)};
    }
    double start = clock_ms(CLOCK_MONOTONIC);
    if (ok)
        gn_parallel_for(b->threads, divide_up(set->count, PACKET),
                        shape == BARE_SUNS ? trace_suns : trace_sensors, &job);
    *seconds = (clock_ms(CLOCK_MONOTONIC) - start) / 1000;
    *rays = job.rays;
    free(job.order);
    free(job.points);
    return ok || FAIL(why, "out of memory");
}
