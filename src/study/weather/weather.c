#include "study/weather/weather.h"

#include "base/integers.h"
#include "study/weather/clock.h"
#include "study/weather/epw.h"
#include "study/weather/gaps.h"

#include <stdarg.h>
#include <stdio.h>

void weather_warn(const gnr_weather_desc *desc, const char *format, ...) {
    if (!desc->warn)
        return;
    failure note;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note.message, sizeof note.message, format, arguments);
    va_end(arguments);
    failure_set(&note, "%s: %s", desc->path, note.message);
    desc->warn(desc->user, note.message);
}

double weather_weigh(const gnr_weather *w, const weather_record *record) {
    // A leap day is shared among the years that lack one too.
    uint32_t years = w->year_counts[record->day];
    if (record->day == CALENDAR_LEAP_DAY)
        years = max_u32(years, w->year_counts[CALENDAR_LEAP_DAY - 1]);
    return 1e-3 / w->records_per_hour / years;
}

static void count_years(const gnr_weather_desc *desc, const epw_header *header, gnr_weather *w) {
    uint32_t per_day = 24 * w->records_per_hour, least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < w->record_count; i += per_day)
        w->year_counts[w->records[i].day]++;
    for (uint32_t day = 0; day < CALENDAR_DAYS; day++) {
        if (day != CALENDAR_LEAP_DAY)
            least = min_u32(least, w->year_counts[day]);
        most = max_u32(most, w->year_counts[day]);
    }
    const weather_record *first = w->records, *last = first + w->record_count - 1;
    if (least == 0) {
        w->is_partial = header->last_day == CALENDAR_DAYS || header->last_day == last->day;
        weather_warn(desc, "holds only %u of the year's days, from %s to %s on line %u",
                     w->record_count / per_day, calendar_name(first->day).text, calendar_name(last->day).text,
                     last->line);
    } else if (most > 1) {
        weather_warn(desc, "holds %u days, so each date gets the mean of its years",
                     w->record_count / per_day);
    }
}

bool weather_load(const gnr_weather_desc *desc, gnr_weather *w, failure *why) {
    epw_header header;
    if (!epw_read(desc->path, w, &header, why))
        return false;
    count_years(desc, &header, w);
    weather_set_clock(desc, &header, w);
    return weather_fill_gaps(desc, w, why);
}
