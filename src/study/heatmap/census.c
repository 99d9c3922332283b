#include "study/heatmap/census.h"

#include "base/integers.h"

#include <stdlib.h>

#define LONGEST_RUN (1u << 20)
#define MOST_DRAWS 131072
#define UPWARD 0.5f // The least Y of a normal that faces up.

bool census_walk(const gnr_sensors *sensors, run_taker take, void *user, failure *why) {
    uint32_t count = sensors_count(sensors), length = divide_up(count, divide_up(count, LONGEST_RUN));
    gnr_sensor_range run = {.positions = malloc(sizeof(double[3]) * length),
                            .normals = malloc(sizeof(float[3]) * length)};
    bool ok = (run.positions && run.normals) || FAIL(why, "out of memory");
    for (; ok && run.first < count; run.first += run.count) {
        run.count = min_u32(count - run.first, length);
        ok = sensors_read(sensors, &run, why) && take(user, &run);
    }
    free(run.positions);
    free(run.normals);
    return ok;
}

typedef struct counter {
    census *census;
    rng random;
    uint32_t draw_count, drawn;
    uint64_t next; // The sensor of the next draw.
} counter;

static void draw(counter *c) {
    c->next = rng_stratified(&c->random, c->drawn++, c->draw_count, c->census->count);
}

static bool count_run(void *user, const gnr_sensor_range *run) {
    counter *c = user;
    census *to = c->census;
    for (uint32_t i = 0; i < run->count; i++) {
        dvec3 position = dvec3_from_doubles(run->positions + 3 * (size_t)i);
        bool faces_up = run->normals[3 * (size_t)i + 1] > UPWARD;
        to->bounds = dbox_with_point(to->bounds, position);
        if (faces_up)
            to->upward_bounds = dbox_with_point(to->upward_bounds, position);
        if (run->first + i != c->next)
            continue;
        if (faces_up)
            to->samples[to->sample_count++] = (struct census_sample){position, run->first + i};
        draw(c);
    }
    return true;
}

bool census_take(const gnr_sensors *sensors, census *c, failure *why) {
    *c = (census){sensors_count(sensors), dbox_empty(), .upward_bounds = dbox_empty()};
    counter work = {c, {1}, .draw_count = min_u32(c->count, MOST_DRAWS)};
    c->samples = malloc(work.draw_count * sizeof *c->samples);
    if (!c->samples)
        return FAIL(why, "out of memory");
    draw(&work);
    return census_walk(sensors, count_run, &work, why);
}
