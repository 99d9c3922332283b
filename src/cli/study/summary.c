#include "cli/study/summary.h"

#include "base/integers.h"

#include <math.h>
#include <stdlib.h>

static bool start_tallies(surface_summary *surface, uint32_t count, failure *why) {
    surface->tallies = calloc(max_u32(count, 1), sizeof *surface->tallies);
    for (uint32_t i = 0; surface->tallies && i < count; i++)
        surface->tallies[i] = (tally){.least = INFINITY, .most = -INFINITY};
    return surface->tallies || FAIL(why, "out of memory");
}

bool summary_create(summary *s, const column_list *columns, uint32_t surface_count, failure *why) {
    *s = (summary){.columns = columns, .surfaces = calloc(surface_count, sizeof *s->surfaces)};
    if (!s->surfaces)
        return FAIL(why, "out of memory");
    s->surface_count = surface_count;
    return start_tallies(&s->overall, columns->count, why);
}

void summary_free(summary *s) {
    for (uint32_t i = 0; i < s->surface_count; i++)
        free(s->surfaces[i].tallies);
    free(s->surfaces);
    free(s->overall.tallies);
}

static void merge(tally *into, tally other) {
    into->weight += other.weight;
    into->weighted_sum += other.weighted_sum;
    into->weight_above += other.weight_above;
    into->least = other.least < into->least ? other.least : into->least;
    into->most = other.most > into->most ? other.most : into->most;
}

bool summary_add(summary *s, const sensor_run *run, failure *why) {
    const gnr_sensor_range *sensors = &run->sensors;
    for (uint32_t i = 0; i < sensors->count; i++) {
        surface_summary *surface = &s->surfaces[sensors->surfaces[i]];
        if (!surface->tallies && !start_tallies(surface, s->columns->count, why))
            return false;
        double area = sensors->areas[i];
        surface->sensor_count++;
        surface->area += area;
        for (uint32_t c = 0; c < s->columns->count; c++) {
            // As floats, a value that the table shows as 0.8 reaches a threshold of 0.8.
            float value = run_column(run, &s->columns->columns[c])[i];
            bool is_above = value >= (float)s->columns->columns[c].threshold;
            if (!isnan(value))
                merge(&surface->tallies[c], (tally){area, area * value, is_above ? area : 0, value, value});
        }
    }
    return true;
}

void summary_finish(summary *s) {
    for (const surface_summary *surface = s->surfaces; surface < s->surfaces + s->surface_count; surface++) {
        s->overall.sensor_count += surface->sensor_count;
        s->overall.area += surface->area;
        for (uint32_t c = 0; surface->tallies && c < s->columns->count; c++)
            merge(&s->overall.tallies[c], surface->tallies[c]);
    }
}
