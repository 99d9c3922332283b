// The weather's life.
#include "study/weather/weather.h"
#include "api/arguments.h"

#include <stdlib.h>

static bool load(const gnr_weather_desc *desc, gnr_weather *weather, failure *why) {
    gnr_weather_desc d;
    if (!TAKE(gnr_weather_desc, desc, &d))
        return false;
    EXPECT(d.path, "gnr_weather_desc.path is null");
    return weather_load(&d, weather, why) || FAIL(why, "%s: %s", d.path, why->message);
}

gnr_weather *gnr_load_weather(const gnr_weather_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_weather *weather = calloc(1, sizeof *weather);
    if ((weather || FAIL(why, "out of memory")) && load(desc, weather, why))
        return weather;
    gnr_destroy_weather(weather);
    return NULL;
}

void gnr_destroy_weather(gnr_weather *weather) {
    if (weather)
        free(weather->records);
    free(weather);
}

bool gnr_get_weather_info(const gnr_weather *weather, gnr_weather_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(weather, "the weather is null");
    gnr_weather_info own = {.name = weather->name,
                            .place = {weather->place[0], weather->place[1]},
                            .utc_offset = weather->utc_offset};
    for (const weather_record *r = weather->records; r < weather->records + weather->record_count; r++)
        own.global_irradiation += weather_weigh(weather, r) * r->global;
    const weather_record *last = &weather->records[weather->record_count - 1];
    calendar_find_date(weather->is_partial ? weather->records[0].day : 0, own.first_date);
    calendar_find_date(weather->is_partial ? last->day : CALENDAR_DAYS - 1, own.last_date);
    return GIVE(gnr_weather_info, &own, info);
}
