// Each start of a point's rays is a sensor, and each direction a run of one sum. A point takes the most that
// any of its starts gets.
//
// A sensor takes only the directions that it faces. So the directions are grouped by the face of a cube that
// they pass through, and a point with no normal takes each face's in turn.
#include "study/visibility.h"

#include "base/integers.h"
#include "render/sums/order.h"

#include <stdlib.h>
#include <string.h>

#define FACES 6
#define MOST_SLICE_POINTS (1u << 17)
#define MOST_BLOCK_DIRECTIONS (1u << 15)
#define MOST_JOB_SHARES (1u << 23)

typedef struct work {
    summer *summer;
    dvec3 shift;
    const gnr_visibility_desc *desc;

    // The directions, in an order that keeps close ones together.
    sum_direction *directions;
    uint32_t *columns; // The caller's number for each.
    uint32_t face_ends[FACES], *run_ends;

    // A slice of the points, and their sensors.
    uint32_t first, count, sensor_count;
    double *shifted, *positions;
    point_starts *starts;
    float *normals;
    uint32_t *rows; // The caller's number for each sensor's point.

    float *shares;
    double done, job_share; // Of all the work.
} work;

static uint32_t face_of(const double toward[3]) {
    uint32_t axis = fabs(toward[1]) > fabs(toward[0]);
    axis = fabs(toward[2]) > fabs(toward[axis]) ? 2 : axis;
    return 2 * axis + (toward[axis] < 0);
}

static bool order_directions(work *w) {
    uint32_t count = w->desc->direction_count, done = 0;
    double *units = malloc(count * sizeof(double[3]));
    uint32_t *chosen = malloc(count * sizeof *chosen);
    bool ok = units && chosen;
    for (size_t i = 0; ok && i < count; i++)
        dvec3_store(units + 3 * i, dvec3_normalize(dvec3_from_floats(w->desc->directions + 3 * i)));
    for (uint32_t face = 0; ok && face < FACES; face++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++)
            if (face_of(units + 3 * (size_t)i) == face)
                chosen[found++] = i;
        ok = found == 0 || order_points(units, chosen, found, w->columns + done);
        w->face_ends[face] = done += found;
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        const double *unit = units + 3 * (size_t)w->columns[i];
        w->directions[i] = (sum_direction){{(float)unit[0], (float)unit[1], (float)unit[2]}, 1};
        w->run_ends[i] = i + 1;
    }
    free(units);
    free(chosen);
    return ok;
}

static bool report_progress(void *user, double done) {
    const work *w = user;
    return !w->desc->progress || w->desc->progress(w->desc->user, fmin(w->done + done * w->job_share, 1));
}

static bool find_starts(work *w, failure *why) {
    const gnr_visibility_desc *d = w->desc;
    for (size_t i = 0; i < w->count; i++)
        dvec3_store(w->shifted + 3 * i,
                    dvec3_add(dvec3_from_doubles(d->positions + 3 * (w->first + i)), w->shift));
    start_search search = {w->starts, d->were_floats ? d->positions + 3 * (size_t)w->first : NULL};
    sum_job job = {.point_count = w->count,
                   .positions = w->shifted,
                   .normals = d->normals ? d->normals + 3 * (size_t)w->first : NULL,
                   .search = &search,
                   .progress = report_progress,
                   .user = w};
    w->job_share = 0;
    return summer_run(w->summer, &job, why);
}

static void free_sensors(work *w) {
    free(w->positions);
    free(w->normals);
    free(w->rows);
}

static bool list_sensors(work *w) {
    size_t count = 0;
    for (uint32_t i = 0; i < w->count; i++)
        count += w->starts[i].count;
    free_sensors(w);
    w->positions = malloc((count + 1) * sizeof(double[3]));
    w->normals = malloc((count + 1) * sizeof(float[3]));
    w->rows = malloc((count + 1) * sizeof *w->rows);
    if (!w->positions || !w->normals || !w->rows)
        return false;
    w->sensor_count = 0;
    for (uint32_t i = 0; i < w->count; i++) {
        for (uint32_t k = 0; k < w->starts[i].count; k++) {
            dvec3_store(w->positions + 3 * (size_t)w->sensor_count,
                        dvec3_add(dvec3_from_doubles(w->shifted + 3 * (size_t)i),
                                  dvec3_from_floats(w->starts[i].steps[k])));
            w->rows[w->sensor_count++] = w->first + i;
        }
    }
    for (size_t i = 0; w->desc->normals && i < count; i++)
        memcpy(w->normals + 3 * i, w->desc->normals + 3 * (size_t)w->rows[i], sizeof(float[3]));
    return true;
}

static void turn_sensors(work *w, uint32_t face) {
    float normal[3] = {0, 0, 0};
    normal[face / 2] = face % 2 ? -1 : 1;
    for (size_t i = 0; i < w->sensor_count; i++)
        memcpy(w->normals + 3 * i, normal, sizeof normal);
}

// Some of the sensors, with some of the directions.
typedef struct block {
    uint32_t first_sensor, sensor_count, first_direction, direction_count;
} block;

static void store_block(const work *w, block b) {
    const gnr_visibility_desc *d = w->desc;
    const uint32_t *columns = w->columns + b.first_direction;
    for (uint32_t sensor = b.first_sensor; sensor < b.first_sensor + b.sensor_count; sensor++) {
        const float *shares = w->shares + (size_t)(sensor - b.first_sensor) * b.direction_count;
        size_t row = (size_t)w->rows[sensor] * d->direction_count;
        bool follows = sensor > 0 && w->rows[sensor - 1] == w->rows[sensor];
        for (uint32_t i = 0; d->shares && i < b.direction_count; i++) {
            float *share = &d->shares[row + columns[i]], before = follows ? *share : 0;
            *share = shares[i] > before ? shares[i] : before;
        }
        for (uint32_t i = 0; d->is_visible && i < b.direction_count; i++)
            d->is_visible[row + columns[i]] = (shares[i] > 0) | (follows && d->is_visible[row + columns[i]]);
    }
}

static bool trace_block(work *w, block b, failure *why) {
    sum_job job = {
        .point_count = b.sensor_count,
        .sum_count = 1,
        .positions = w->positions + 3 * (size_t)b.first_sensor,
        .normals = w->normals + 3 * (size_t)b.first_sensor,
        .are_clear = true,
        .sums = &(direction_sum){w->directions + b.first_direction, w->run_ends, b.direction_count, false},
        .results = &(sum_results){.each = w->shares},
        .progress = report_progress,
        .user = w};
    w->job_share = (double)w->count / w->desc->point_count * b.sensor_count / w->sensor_count *
                   b.direction_count / w->desc->direction_count;
    if (!summer_run(w->summer, &job, why))
        return false;
    w->done += w->job_share;
    store_block(w, b);
    return true;
}

static bool trace_directions(work *w, uint32_t first, uint32_t end, failure *why) {
    for (block b = {.first_direction = first}; b.first_direction < end;
         b.first_direction += b.direction_count) {
        b.direction_count = min_u32(end - b.first_direction, MOST_BLOCK_DIRECTIONS);
        for (b.first_sensor = 0; b.first_sensor < w->sensor_count; b.first_sensor += b.sensor_count) {
            b.sensor_count = min_u32(w->sensor_count - b.first_sensor, MOST_JOB_SHARES / b.direction_count);
            if (!trace_block(w, b, why))
                return false;
        }
    }
    return true;
}

static bool run_slice(work *w, failure *why) {
    if (!find_starts(w, why) || !(list_sensors(w) || FAIL(why, "out of memory")))
        return false;
    if (w->desc->normals)
        return trace_directions(w, 0, w->desc->direction_count, why);
    for (uint32_t face = 0; face < FACES; face++) {
        turn_sensors(w, face);
        if (!trace_directions(w, face > 0 ? w->face_ends[face - 1] : 0, w->face_ends[face], why))
            return false;
    }
    return true;
}

bool visibility_find(summer *s, dvec3 shift, const gnr_visibility_desc *d, failure *why) {
    if (d->point_count == 0 || d->direction_count == 0 || (!d->shares && !d->is_visible))
        return true;
    uint32_t size = divide_up(d->point_count, divide_up(d->point_count, MOST_SLICE_POINTS));
    uint64_t most_shares = min_u64((uint64_t)size * MOST_STARTS * d->direction_count, MOST_JOB_SHARES);
    work w = {s,
              shift,
              d,
              .directions = malloc(d->direction_count * sizeof *w.directions),
              .columns = malloc(d->direction_count * sizeof *w.columns),
              .run_ends = malloc(d->direction_count * sizeof *w.run_ends),
              .shifted = malloc(size * sizeof(double[3])),
              .starts = malloc(size * sizeof *w.starts),
              .shares = malloc(most_shares * sizeof *w.shares)};
    bool ok = (w.directions && w.columns && w.run_ends && w.shifted && w.starts && w.shares &&
               order_directions(&w)) ||
              FAIL(why, "out of memory");
    for (; ok && w.first < d->point_count; w.first += w.count) {
        w.count = min_u32(size, d->point_count - w.first);
        ok = run_slice(&w, why);
    }
    free_sensors(&w);
    free(w.directions);
    free(w.columns);
    free(w.run_ends);
    free(w.shifted);
    free(w.starts);
    free(w.shares);
    return ok;
}
