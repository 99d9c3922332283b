#include "cli/study/run.h"

#include <math.h>
#include <stdlib.h>

bool run_create(sensor_run *run, const column_list *columns, uint32_t capacity, failure *why) {
    *run = (sensor_run){.sensors = gnr_default_sensor_range()};
    gnr_sensor_range *s = &run->sensors;
    s->positions = calloc(capacity, 3 * sizeof *s->positions);
    s->normals = calloc(capacity, 3 * sizeof *s->normals);
    s->areas = calloc(capacity, sizeof *s->areas);
    s->surfaces = calloc(capacity, sizeof *s->surfaces);
    bool ok = s->positions && s->normals && s->areas && s->surfaces;
    for (const column *c = columns->columns; ok && c < columns->columns + columns->count; c++) {
        run->values[c->comparison][c->quantity] = calloc(capacity, sizeof(float));
        ok = run_column(run, c) != NULL;
    }
    return ok || FAIL(why, "out of memory");
}

void run_free(sensor_run *run) {
    free(run->sensors.positions);
    free(run->sensors.normals);
    free(run->sensors.areas);
    free(run->sensors.surfaces);
    for (int c = 0; c < COMPARISON_COUNT; c++)
        for (int q = 0; q < QUANTITY_COUNT; q++)
            free(run->values[c][q]);
}

gnr_run_desc run_describe(const sensor_run *run, comparison design) {
    float *const *values = run->values[design];
    gnr_run_desc desc = gnr_default_run();
    desc.count = run->sensors.count;
    desc.positions = run->sensors.positions;
    desc.normals = run->sensors.normals;
    desc.sun_hours = values[QUANTITY_SUN_HOURS];
    desc.least_sun_hours = values[QUANTITY_DAILY_LEAST];
    desc.most_sun_hours = values[QUANTITY_DAILY_MOST];
    desc.sky_view = values[QUANTITY_SKY_VIEW];
    desc.vsc = values[QUANTITY_VSC];
    desc.irradiation = values[QUANTITY_IRRADIATION];
    return desc;
}

void run_derive(const sensor_run *run, uint32_t day_count) {
    uint32_t count = run->sensors.count;
    for (int design = COMPARISON_NONE; design <= COMPARISON_AGAINST; design++) {
        float *const *values = run->values[design];
        for (uint32_t i = 0; values[QUANTITY_DAILY_MEAN] && i < count; i++)
            values[QUANTITY_DAILY_MEAN][i] = values[QUANTITY_SUN_HOURS][i] / (float)day_count;
    }
    for (int q = 0; q < QUANTITY_COUNT; q++) {
        const float *own = run->values[COMPARISON_NONE][q], *other = run->values[COMPARISON_AGAINST][q];
        for (uint32_t i = 0; own && other && i < count; i++) {
            run->values[COMPARISON_RATIO][q][i] = other[i] > 0 ? own[i] / other[i] : NAN;
            run->values[COMPARISON_DIFFERENCE][q][i] = own[i] - other[i];
        }
    }
}
