#include "study/weather/daylight.h"

#include "study/weather/sky_dome.h"
#include "study/weather/sun_path.h"

#include <stdlib.h>

// The steps of the sun's path are gathered into one direction for each quarter of an hour. That direction is
// the sum of their vectors, so a plane that faces them all gets just what they would give it.
#define STEPS_PER_SUN 3
#define SUNS_PER_DAY (86400 / (STEPS_PER_SUN * SUN_PATH_STEP))
// A time zone and a file's delay each move a record by less than a day.
#define SPARE_DAYS 3
#define SUN_SLOTS ((CALENDAR_DAYS + 2 * SPARE_DAYS) * SUNS_PER_DAY)

typedef struct gatherer {
    const daylight_desc *desc;
    bool is_wanted[CALENDAR_DAYS];
    dvec3 *suns; // SUN_SLOTS of them.
    sky_dome *dome;
    double global, diffuse;
} gatherer;

static bool find_day(const char *field, const uint32_t date[2], uint32_t *day, failure *why) {
    return calendar_find_day(date[0], date[1], day) ||
           FAIL(why, "gnr_study_desc.%s is month %u and day %u, but no year has that date", field, date[0],
                date[1]);
}

static bool choose_days(gatherer *g, failure *why) {
    const gnr_weather *w = g->desc->weather;
    uint32_t first, last;
    if (!find_day("first_date", g->desc->first_date, &first, why) ||
        !find_day("last_date", g->desc->last_date, &last, why))
        return false;
    uint32_t count = (last + CALENDAR_DAYS - first) % CALENDAR_DAYS + 1;
    bool takes_what_there_is = w->is_partial && count == CALENDAR_DAYS;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t day = (first + i) % CALENDAR_DAYS;
        bool may_lack = takes_what_there_is || (day == CALENDAR_LEAP_DAY && count > 1);
        const weather_record *end = &w->records[w->record_count - 1];
        if (w->year_counts[day] == 0 && !may_lack)
            return FAIL(why, "the weather has no %s: its file runs from %s to %s, on line %u",
                        calendar_name(day).text, calendar_name(w->records[0].day).text,
                        calendar_name(end->day).text, end->line);
        g->is_wanted[day] = !(g->desc->skips_leap_day && day == CALENDAR_LEAP_DAY);
    }
    return true;
}

// The quarters start a step later each day. Otherwise a year's suns would line up, and draw stripes.
static uint32_t find_slot(double time, uint32_t day) {
    double steps = (time - calendar_midnight(0)) / SUN_PATH_STEP - day % STEPS_PER_SUN;
    return (uint32_t)(steps + SPARE_DAYS * 86400.0 / SUN_PATH_STEP) / STEPS_PER_SUN;
}

// A record's direct light is its whole interval's, so at sunrise it all falls while the sun is up.
static void add_suns(gatherer *g, const sun_path *path, uint32_t day, double direct) {
    for (uint32_t i = 0; i < path->count; i++) {
        dvec3 *slot = &g->suns[find_slot(path->times[i], day)];
        *slot = dvec3_add(*slot, dvec3_scale(path->suns[i], direct / path->count));
    }
}

// An hour has one sky, however many records it has.
static void add_hour(gatherer *g, const weather_record *records) {
    const gnr_weather *w = g->desc->weather;
    double direct = 0, diffuse = 0, extraterrestrial = 0, energy = 0;
    dvec3 sun = {0};
    for (const weather_record *r = records; r < records + w->records_per_hour; r++) {
        if (!g->is_wanted[r->day] || r->global == 0)
            continue;
        sun_path path;
        sun_path_trace(w, r, g->desc->north, &path);
        double weight = weather_weigh(w, r);
        add_suns(g, &path, r->day, weight * r->direct);
        g->global += weight * r->global;
        energy += weight * r->diffuse;
        direct += r->direct;
        diffuse += r->diffuse;
        extraterrestrial += path.extraterrestrial;
        sun = dvec3_add(sun, path.mean);
    }
    if (diffuse > 0) {
        sun = dvec3_normalize(sun);
        perez_sky sky = perez_fit(sun.y, direct, diffuse, extraterrestrial);
        sky_dome_add(g->dome, &sky, sun, energy);
        g->diffuse += energy;
    }
}

// The weights are scaled once more, so that these very directions give level ground the diffuse sum.
static void list_sky(const gatherer *g, daylight_sum *light) {
    double on_ground = 0;
    for (uint32_t i = 0; i < g->desc->sky_count; i++) {
        sum_direction *d = &light->directions[light->count++];
        *d = g->desc->sky[i];
        d->weight *= (float)sky_dome_read(g->dome, dvec3_from_floats(d->toward));
        on_ground += d->weight * d->toward[1];
    }
    for (uint32_t i = 0; on_ground > 0 && i < g->desc->sky_count; i++)
        light->directions[i].weight *= (float)(g->diffuse / on_ground);
}

static void list_suns(const gatherer *g, daylight_sum *light) {
    for (const dvec3 *sum = g->suns; sum < g->suns + SUN_SLOTS; sum++) {
        dvec3 toward = dvec3_normalize(*sum);
        if (sum->y > 0)
            light->directions[light->count++] = (sum_direction){
                {(float)toward.x, (float)toward.y, (float)toward.z}, (float)dvec3_length(*sum)};
    }
}

bool daylight_gather(const daylight_desc *desc, daylight_sum *light, failure *why) {
    gatherer g = {.desc = desc};
    *light = (daylight_sum){0};
    if (!choose_days(&g, why))
        return false;
    g.suns = calloc(SUN_SLOTS, sizeof *g.suns);
    g.dome = sky_dome_create();
    if (g.suns && g.dome)
        light->directions = malloc(((size_t)desc->sky_count + SUN_SLOTS) * sizeof *light->directions);
    if (light->directions) {
        for (uint32_t i = 0; i < desc->weather->record_count; i += desc->weather->records_per_hour)
            add_hour(&g, &desc->weather->records[i]);
        list_sky(&g, light);
        list_suns(&g, light);
        light->global = g.global;
    }
    free(g.suns);
    free(g.dome);
    return light->directions || FAIL(why, "out of memory");
}
