#include "cli/study/doubts.h"

#include <math.h>

#define NEAR_SHARE 0.05 // Of the model's diagonal.
#define FAR_SHARE 2

bool doubts_start(doubts *d, gnr_scene *const *scenes, uint32_t count, bool is_z_up, failure *why) {
    *d = (doubts){
        .low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}, .is_z_up = is_z_up};
    for (uint32_t scene = 0; scene < count; scene++) {
        double low[3], high[3];
        if (!gnr_measure_bounds(scenes[scene], low, high, why->message))
            return false;
        if (low[0] > high[0])
            continue;
        for (int i = 0; i < 3; i++) {
            d->low[i] = fmin(d->low[i], low[i]);
            d->high[i] = fmax(d->high[i], high[i]);
        }
        d->reach = hypot(hypot(d->high[0] - d->low[0], d->high[1] - d->low[1]), d->high[2] - d->low[2]);
    }
    return true;
}

static bool is_within(const doubts *d, const double point[3], double share) {
    for (int i = 0; i < 3; i++)
        if (point[i] < d->low[i] - share * d->reach || point[i] > d->high[i] + share * d->reach)
            return false;
    return true;
}

void doubts_add(doubts *d, const gnr_sensor_range *sensors) {
    double turn = d->is_z_up ? -1 : 1;
    for (size_t i = 0; d->reach > 0 && i < sensors->count; i++) {
        const double *p = sensors->positions + 3 * i;
        d->near_count += is_within(d, p, NEAR_SHARE);
        d->far_count += !is_within(d, p, FAR_SHARE);
        d->turned_near_count += is_within(d, (double[]){p[0], turn * p[2], -turn * p[1]}, NEAR_SHARE);
    }
}

static const column *find_dark_column(const summary *s) {
    for (uint32_t i = 0; i < s->columns->count; i++) {
        const column *c = &s->columns->columns[i];
        if (c->comparison <= COMPARISON_AGAINST && !quantity_texts[c->quantity].is_daily &&
            s->overall.tallies[i].most == 0)
            return c;
    }
    return NULL;
}

bool doubts_explain(const doubts *d, const summary *s, const study_options *o, uint32_t direction_count,
                    failure *line) {
    uint32_t count = s->overall.sensor_count;
    const column *dark = find_dark_column(s);
    if (d->near_count < 0.5 * count && d->turned_near_count > 0.95 * count)
        failure_set(line, "%u of the %u sensors lie outside the model, but --up %c would put them at it",
                    count - d->near_count, count, d->is_z_up ? 'y' : 'z');
    else if (d->far_count > 0)
        failure_set(
            line, "%u of the %u sensors lie far outside the model; check their units, their origin and --up",
            d->far_count, count);
    else if (dark && direction_count == 0)
        failure_set(line, "the sun is below the horizon at every step of the period, so %s is 0", dark->name);
    else if (dark)
        failure_set(line,
                    "%s is 0 at every sensor; they may face down%s, lie inside the model, or be under a "
                    "sky dome, which --hide removes%s",
                    dark->name, dark->quantity == QUANTITY_SUN_HOURS ? " or away from the sun" : "",
                    o->points ? "; check --up too" : "");
    else
        return false;
    return true;
}
