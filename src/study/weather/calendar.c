#include "study/weather/calendar.h"

#include <stdio.h>

// 2022 is midway between leap years, so its suns are within 0.2 degrees of those of any recent year.
#define NEW_YEAR 1640995200.0

static const uint32_t month_starts[13] = {0, 31, 60, 91, 121, 152, 182, 213, 244, 274, 305, 335, 366};

bool calendar_find_day(uint32_t month, uint32_t day_of_month, uint32_t *day) {
    if (month < 1 || month > 12 || day_of_month < 1 ||
        day_of_month > month_starts[month] - month_starts[month - 1])
        return false;
    *day = month_starts[month - 1] + day_of_month - 1;
    return true;
}

void calendar_find_date(uint32_t day, uint32_t date[2]) {
    uint32_t month = 0;
    while (month < 11 && day >= month_starts[month + 1])
        month++;
    date[0] = month + 1;
    date[1] = day - month_starts[month] + 1;
}

bool calendar_follows(uint32_t day, uint32_t before) {
    return day == (before + 1) % CALENDAR_DAYS ||
           (before == CALENDAR_LEAP_DAY - 1 && day == CALENDAR_LEAP_DAY + 1);
}

double calendar_midnight(uint32_t day) {
    return NEW_YEAR + 86400.0 * (day - (day > CALENDAR_LEAP_DAY));
}

date_name calendar_name(uint32_t day) {
    static const char *const months[12] = {"January",   "February", "March",    "April",
                                           "May",       "June",     "July",     "August",
                                           "September", "October",  "November", "December"};
    uint32_t date[2];
    calendar_find_date(day, date);
    date_name name;
    (void)snprintf(name.text, sizeof name.text, "%u %s", date[1], months[date[0] - 1]);
    return name;
}
