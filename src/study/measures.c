#include "study/measures.h"

#include "base/integers.h"
#include "study/ground_light.h"
#include "study/sky_directions.h"
#include "study/sun_steps.h"
#include "study/weather/daylight.h"

#include <float.h>
#include <stdlib.h>

#define MOST_SUMS (4 + GROUND_SUM_COUNT)
#define MOST_SLICE_SENSORS (1u << 20) // This bounds the memory of a run.
#define OPEN_SKY_VIEW 1
#define OPEN_VSC 100
// Thousands of rounded weights sum to within this share of their exact total.
#define ROUNDING 2e-5

// What was not chosen is zero.
struct measures {
    sun_steps suns;
    sum_direction *sky_view, *vsc;
    daylight_sum daylight;
    ground_light *ground; // It is null if the ground reflects nothing.
};

static const uint32_t sky_end = SKY_DIRECTION_COUNT;

// The sky's luminance is 1 + `gradient` * the sine of the elevation, scaled to give open level ground `open`.
static sum_direction *weigh_sky(double gradient, double open) {
    sum_direction *sky = sky_directions_create(SKY_DIRECTION_COUNT);
    if (!sky)
        return NULL;
    double level = 0;
    for (uint32_t i = 0; i < SKY_DIRECTION_COUNT; i++)
        level += sky[i].weight * (1 + gradient * sky[i].toward[1]) * sky[i].toward[1];
    for (uint32_t i = 0; i < SKY_DIRECTION_COUNT; i++)
        sky[i].weight = (float)(sky[i].weight * (1 + gradient * sky[i].toward[1]) * open / level);
    return sky;
}

static bool prepare_irradiation(measures *m, const gnr_study_desc *d, failure *why) {
    sum_direction *sky = sky_directions_create(SKY_DIRECTION_COUNT);
    daylight_desc wanted = {.weather = d->weather,
                            .first_date = {d->first_date[0], d->first_date[1]},
                            .last_date = {d->last_date[0], d->last_date[1]},
                            .skips_leap_day = d->skips_leap_day,
                            .north = d->north,
                            .sky = sky,
                            .sky_count = SKY_DIRECTION_COUNT};
    daylight_sum light;
    bool is_gathered = sky ? daylight_gather(&wanted, &light, why) : FAIL(why, "out of memory");
    free(sky);
    if (!is_gathered)
        return false;
    m->daylight = light;
    double reflected = d->albedo * light.global;
    if (reflected == 0)
        return true;
    m->ground = malloc(sizeof *m->ground);
    return (m->ground && ground_light_prepare(m->ground, reflected)) || FAIL(why, "out of memory");
}

static bool prepare(measures *m, const gnr_study_desc *d, failure *why) {
    bool has_memory = !(d->measures & GNR_MEASURE_SUN_HOURS) || sun_steps_find(d, &m->suns);
    if (d->measures & GNR_MEASURE_SKY_VIEW) {
        m->sky_view = weigh_sky(0, OPEN_SKY_VIEW);
        has_memory &= m->sky_view != NULL;
    }
    if (d->measures & GNR_MEASURE_VSC) {
        // The CIE overcast sky is three times as bright at the zenith as at the horizon.
        m->vsc = weigh_sky(2, OPEN_VSC);
        has_memory &= m->vsc != NULL;
    }
    return (has_memory || FAIL(why, "out of memory")) &&
           (!(d->measures & GNR_MEASURE_IRRADIATION) || prepare_irradiation(m, d, why));
}

measures *measures_create(const gnr_study_desc *desc, failure *why) {
    measures *m = calloc(1, sizeof *m);
    if (m ? prepare(m, desc, why) : FAIL(why, "out of memory"))
        return m;
    measures_destroy(m);
    return NULL;
}

void measures_destroy(measures *m) {
    if (!m)
        return;
    free(m->suns.directions);
    free(m->suns.day_ends);
    free(m->sky_view);
    free(m->vsc);
    free(m->daylight.directions);
    free(m->ground);
    free(m);
}

uint32_t measures_count_directions(const measures *m) {
    return (m->suns.day_count ? m->suns.day_ends[m->suns.day_count - 1] : 0) + (m->sky_view ? sky_end : 0) +
           (m->vsc ? sky_end : 0) + m->daylight.count +
           (m->ground ? 2 * GROUND_SIDE_DIRECTIONS + GROUND_RING_DIRECTIONS : 0);
}

// A slice is as many of a run's sensors as there is scratch memory for.
typedef struct slice {
    const gnr_run_desc *run;
    uint32_t first, count;
    double *shifted;      // The positions, or null if there is no shift.
    float *ground_totals; // Those of each ground_sum in turn, or null if the ground is not needed.
    uint32_t sum_count;
    direction_sum sums[MOST_SUMS];
    sum_results results[MOST_SUMS];
} slice;

static bool report_progress(void *user, double done) {
    const slice *part = user;
    return part->run->progress(part->run->user, (part->first + done * part->count) / part->run->count);
}

static float *part_of(const slice *part, float *values) {
    return values ? values + part->first : NULL;
}

static void add_sum(slice *part, direction_sum sum, sum_results results) {
    if (!results.totals && !results.least && !results.most)
        return;
    part->sums[part->sum_count] = sum;
    part->results[part->sum_count++] = results;
}

// The ground's sums come last.
static void list_sums(const measures *m, slice *part) {
    const gnr_run_desc *run = part->run;
    part->sum_count = 0;
    add_sum(part, (direction_sum){m->suns.directions, m->suns.day_ends, m->suns.day_count, false},
            (sum_results){.totals = part_of(part, run->sun_hours),
                          .least = part_of(part, run->least_sun_hours),
                          .most = part_of(part, run->most_sun_hours)});
    add_sum(part, (direction_sum){m->sky_view, &sky_end, 1, true},
            (sum_results){.totals = part_of(part, run->sky_view)});
    add_sum(part, (direction_sum){m->vsc, &sky_end, 1, true},
            (sum_results){.totals = part_of(part, run->vsc)});
    add_sum(part, (direction_sum){m->daylight.directions, &m->daylight.count, 1, true},
            (sum_results){.totals = part_of(part, run->irradiation)});
    for (size_t i = 0; part->ground_totals && i < GROUND_SUM_COUNT; i++)
        add_sum(part, m->ground->sums[i], (sum_results){.totals = part->ground_totals + i * part->count});
}

static void make_open_exact(float *values, uint32_t count, float open) {
    for (uint32_t i = 0; values && i < count; i++)
        if (values[i] > open * (1 - ROUNDING))
            values[i] = open;
}

// A short step has a rounded weight. Whole minutes are kept exact, so that they reach their threshold.
static void turn_steps_to_hours(float *values, uint32_t count, double step_hours) {
    for (uint32_t i = 0; values && i < count; i++) {
        double hours = values[i] * step_hours, whole = rint(60 * hours) / 60;
        values[i] = (float)(fabs(hours - whole) <= 2 * FLT_EPSILON * whole ? whole : hours);
    }
}

static bool run_slice(const measures *m, summer *s, dvec3 shift, slice *part, failure *why) {
    const gnr_run_desc *run = part->run;
    const double *positions = run->positions + 3 * (size_t)part->first;
    for (size_t i = 0; part->shifted && i < part->count; i++)
        dvec3_store(part->shifted + 3 * i, dvec3_add(dvec3_from_doubles(positions + 3 * i), shift));
    list_sums(m, part);
    sum_job job = {.point_count = part->count,
                   .sum_count = part->sum_count,
                   .positions = part->shifted ? part->shifted : positions,
                   .normals = run->normals + 3 * (size_t)part->first,
                   .sums = part->sums,
                   .results = part->results,
                   .progress = run->progress ? report_progress : NULL,
                   .user = part};
    if (job.sum_count > 0 && !summer_run(s, &job, why))
        return false;
    turn_steps_to_hours(part_of(part, run->sun_hours), part->count, m->suns.step_hours);
    turn_steps_to_hours(part_of(part, run->least_sun_hours), part->count, m->suns.step_hours);
    turn_steps_to_hours(part_of(part, run->most_sun_hours), part->count, m->suns.step_hours);
    make_open_exact(part_of(part, run->sky_view), part->count, OPEN_SKY_VIEW);
    make_open_exact(part_of(part, run->vsc), part->count, OPEN_VSC);
    if (part->ground_totals)
        ground_light_add(m->ground, part->count, job.normals,
                         part->results + part->sum_count - GROUND_SUM_COUNT, part_of(part, run->irradiation));
    return true;
}

bool measures_run(const measures *m, summer *s, dvec3 shift, const gnr_run_desc *run, failure *why) {
    if (run->count == 0)
        return true;
    uint32_t size = divide_up(run->count, divide_up(run->count, MOST_SLICE_SENSORS));
    bool is_shifted = dvec3_length(shift) > 0, needs_ground = m->ground && run->irradiation;
    slice part = {.run = run,
                  .shifted = is_shifted ? malloc(size * sizeof(double[3])) : NULL,
                  .ground_totals = needs_ground ? malloc(size * sizeof(float[GROUND_SUM_COUNT])) : NULL};
    bool ok = ((part.shifted || !is_shifted) && (part.ground_totals || !needs_ground)) ||
              FAIL(why, "out of memory");
    for (; ok && part.first < run->count; part.first += size) {
        part.count = min_u32(size, run->count - part.first);
        ok = run_slice(m, s, shift, &part, why);
    }
    free(part.shifted);
    free(part.ground_totals);
    return ok;
}
