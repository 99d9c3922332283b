// The days of a typical year. Like EnergyPlus, gnomon ignores the years that a file's months were taken from.
#ifndef GNOMON_STUDY_WEATHER_CALENDAR_H
#define GNOMON_STUDY_WEATHER_CALENDAR_H

#include <stdbool.h>
#include <stdint.h>

// Days count from 0, as in a leap year.
#define CALENDAR_DAYS 366
#define CALENDAR_LEAP_DAY 59

// The month and the day of the month count from 1. Returns false if there is no such date.
bool calendar_find_day(uint32_t month, uint32_t day_of_month, uint32_t *day);

// The reverse: gives the month and the day of the month.
void calendar_find_date(uint32_t day, uint32_t date[2]);

// Whether `day` is the next after `before`, in a leap year or in a common one.
bool calendar_follows(uint32_t day, uint32_t before);

// The time at which a day starts in UTC. The leap day has the suns of 1 March.
double calendar_midnight(uint32_t day);

typedef struct date_name {
    char text[24];
} date_name;

// Such as "21 March".
date_name calendar_name(uint32_t day);

#endif
