// Writes weather files of a made-up climate, and reads them back.
#ifndef GNOMON_TESTS_STUDY_CLIMATE_H
#define GNOMON_TESTS_STUDY_CLIMATE_H

#include "study/weather/daylight.h"
#include "support/unit.h"

#define CLIMATE_HEADER_LINES 8
#define CLIMATE_DIRECT 700.0 // In W/m^2, whenever the sun is up.

// The fields of an hour's line.
enum {
    FIELD_YEAR,
    FIELD_DAY = 2,
    FIELD_HOUR,
    FIELD_MINUTE,
    FIELD_GLOBAL = 13,
    FIELD_DIRECT,
    FIELD_DIFFUSE
};

typedef struct climate {
    double place[2], zone;
    int year, first_day, day_count; // The first of January is day 0.
    int records_per_hour;
    double delay; // The minutes by which the light is later than its labels.
} climate;

// The time at which the first day starts.
double climate_start(const climate *c);

// Starts a new text, which the next calls change and load. Returns its global sum, in kWh/m^2.
double climate_write(const climate *c);
void climate_replace(const char *old, const char *with); // Everywhere, and at least once.
void climate_set(int first_line, int last_line, int field, const char *value);
void climate_cut(int first_line, int last_line);

// The last load's error and warnings.
extern char climate_error[GNR_ERROR_SIZE], climate_warnings[4096];

gnr_weather *climate_load(void);

// What falls on open planes, in kWh/m^2 and without the ground's light. The walls face the scene's axes.
typedef struct exposure {
    double level, east, south, west, north;
} exposure;

exposure expose(const sum_direction *directions, uint32_t count);

#define CLIMATE_SKY_COUNT 2048

// Loads the text and gathers a period, with the dates written as 321 for 21 March. Failing, it sets the
// error.
bool climate_gather(uint32_t first_date, uint32_t last_date, double north, daylight_sum *light);

// The same for the whole year, which must succeed.
exposure climate_expose(void);

void assert_exposure(exposure got, exposure wanted, double relative_tolerance);
void assert_mentions(const char *whole, const char *part);

#endif
