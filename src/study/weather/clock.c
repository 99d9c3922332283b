// A file's three columns tell the time, since global = diffuse + direct * the sine of the sun's elevation.
//
// PVGIS names the local time zone, but labels its hours in UTC. Its values are a satellite's at one instant,
// or means around one, and since 2024 a comment gives the hours from the label to that instant.
#include "study/weather/clock.h"

#include "base/linear.h"
#include "study/sun.h"

#define DAY_MINUTES 1440
#define STEPS_A_MINUTE 20 // A minute moves a wall's yearly sum by about half a percent.
#define LEAST_SUNNY_HOURS 12
#define LEAST_DAYS_FOR_NOON 60 // Over fewer, the sunrise may stay within one hour.

// Turning the Earth on by an angle s leaves a record with the misfit m . (1, cos s, sin s). This is the sum
// of the outer products of those m, so it gives the squared misfit of the whole file at any s.
typedef struct misfit {
    double products[3][3];
    uint32_t count;
} misfit;

static dvec3 sun_at_middle(const gnr_weather *w, const weather_record *r) {
    sun_position position = sun_find(w->place, r->start + weather_interval(w) / 2);
    double sun[3];
    sun_direction(position.azimuth, position.true_elevation, 0, sun);
    return dvec3_from_doubles(sun);
}

static misfit measure_misfit(const gnr_weather *w) {
    misfit all = {0};
    double latitude = radians(w->place[0]);
    dvec3 pole = {0, sin(latitude), -cos(latitude)};
    for (const weather_record *r = w->records; r < w->records + w->record_count; r++) {
        if (!(r->direct > 100 && r->diffuse >= 0 && r->global > r->diffuse))
            continue;
        dvec3 sun = sun_at_middle(w, r);
        double steady = pole.y * dvec3_dot(pole, sun);
        double m[3] = {r->diffuse - r->global + r->direct * steady, r->direct * (sun.y - steady),
                       r->direct * sun.x * cos(latitude)};
        for (int i = 0; i < 9; i++)
            all.products[i / 3][i % 3] += m[i / 3] * m[i % 3];
        all.count++;
    }
    return all;
}

static double misfit_at(const misfit *all, double minutes) {
    double angle = 2 * PI * minutes / DAY_MINUTES, turn[3] = {1, cos(angle), sin(angle)}, sum = 0;
    for (int i = 0; i < 9; i++)
        sum += all->products[i / 3][i % 3] * turn[i / 3] * turn[i % 3];
    return sum;
}

// Returns the minutes by which the light is later than its labels, or NAN if the columns cannot tell. They
// are `expected`, unless others at least halve the RMS misfit.
static double fit_delay(const gnr_weather *w, double expected) {
    misfit all = measure_misfit(w);
    double best = expected, least = misfit_at(&all, expected) / 4;
    if (all.count < LEAST_SUNNY_HOURS * w->records_per_hour)
        return NAN;
    for (int step = -STEPS_A_MINUTE * DAY_MINUTES / 2; step < STEPS_A_MINUTE * DAY_MINUTES / 2; step++) {
        double minutes = round(expected) + (double)step / STEPS_A_MINUTE, here = misfit_at(&all, minutes);
        if (here < least) {
            least = here;
            best = minutes;
        }
    }
    return best;
}

// One column is enough for this rougher delay, since the hours that have any light are centred on noon.
static double find_delay_from_noon(const gnr_weather *w) {
    double latitude = radians(w->place[0]), east = 0, meridian = 0;
    for (const weather_record *r = w->records; r < w->records + w->record_count; r++) {
        if (!(r->global > 0 || r->diffuse > 0))
            continue;
        dvec3 sun = sun_at_middle(w, r);
        east += sun.x;
        meridian += sun.y * cos(latitude) + sun.z * sin(latitude);
    }
    return atan2(east, meridian) * DAY_MINUTES / (2 * PI);
}

// The records that cross midnight join the next day or the one before.
static void delay_records(gnr_weather *w, double minutes) {
    long count = w->record_count, shift = lround(60 * minutes / weather_interval(w));
    bool is_cyclic = calendar_follows(w->records[0].day, w->records[count - 1].day);
    uint32_t day_at_wrap = w->records[shift > 0 ? 0 : count - 1].day;
    // In this order, each record takes the day of one that has not changed yet.
    for (long n = 0; n < count; n++) {
        long i = shift > 0 ? n : count - 1 - n, other = i + shift;
        w->records[i].start += 60 * minutes;
        if (other >= 0 && other < count)
            w->records[i].day = w->records[other].day;
        else if (is_cyclic)
            w->records[i].day = day_at_wrap;
    }
}

void weather_set_clock(const gnr_weather_desc *desc, const epw_header *header, gnr_weather *w) {
    if (!header->is_from_pvgis) {
        double delay = fit_delay(w, 0);
        if (fabs(delay) >= 20)
            weather_warn(
                desc,
                "its light fits a sun %.0f minutes %s than its hours say, so check its longitude and "
                "time zone",
                fabs(delay), delay > 0 ? "later" : "earlier");
        return;
    }
    // An older file has no offset, and a user may have moved the rows to local time.
    double offset = isnan(header->pvgis_offset) ? -0.5 : header->pvgis_offset;
    double stated = 60 * (w->utc_offset + offset) + weather_interval(w) / 120;
    double delay = fit_delay(w, stated);
    bool is_long = w->record_count >= LEAST_DAYS_FOR_NOON * 24 * w->records_per_hour;
    if (isnan(delay))
        delay = isnan(header->pvgis_offset) && is_long ? find_delay_from_noon(w) : stated;
    delay_records(w, delay);
    if (fabs(delay) >= 5)
        weather_warn(
            desc, "PVGIS keeps a clock of its own, so its light is taken %.0f minutes %s than its hours say",
            fabs(delay), delay > 0 ? "later" : "earlier");
}
