#include "climate.h"

#include "base/linear.h"
#include "study/sky_directions.h"
#include "study/sun.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define SAMPLE_SECONDS 300

char climate_error[GNR_ERROR_SIZE], climate_warnings[4096];

static char *text;

typedef struct draft {
    FILE *stream;
    char *text;
    size_t size;
} draft;

static void start_draft(draft *d) {
    d->stream = open_memstream(&d->text, &d->size);
    if (!d->stream)
        abort();
}

static void keep_draft(draft *d) {
    assert_int_equal(fclose(d->stream), 0);
    free(text);
    text = d->text;
}

double climate_start(const climate *c) {
    int days = 365 * (c->year - 1970) + (c->year - 1969) / 4 + c->first_day;
    return 86400.0 * days - 3600 * c->zone;
}

static struct tm local_date(const climate *c, double time) {
    time_t local = (time_t)(time + 3600 * c->zone);
    struct tm date;
    assert_non_null(gmtime_r(&local, &date));
    return date;
}

static double write_record(FILE *stream, const climate *c, double start, int seconds) {
    double direct = 0, diffuse = 0, global = 0;
    int samples = seconds / SAMPLE_SECONDS;
    for (int i = 0; i < samples; i++) {
        double time = start + 60 * c->delay + (i + 0.5) * SAMPLE_SECONDS;
        double height = sin(radians(sun_find(c->place, time).elevation));
        if (height > 0) {
            direct += CLIMATE_DIRECT / samples;
            diffuse += 200 * height / samples;
            global += (CLIMATE_DIRECT + 200) * height / samples;
        }
    }
    struct tm date = local_date(c, start);
    fprintf(stream,
            "%d,%d,%d,%d,%d,?9?9,4.5,1.5,80,99000,9999,9999,300,%.2f,%.2f,%.2f,999999,999999,999999,9999,"
            "180,2.5,5,5,9999,99999,9,999999999,999,0.999,999,99,999,999,99\n",
            date.tm_year + 1900, date.tm_mon + 1, date.tm_mday, date.tm_hour + 1, date.tm_min + seconds / 60,
            global, direct, diffuse);
    return global * seconds / 3.6e6;
}

double climate_write(const climate *c) {
    double start = climate_start(c), sum = 0;
    struct tm first = local_date(c, start), last = local_date(c, start + 86400.0 * (c->day_count - 1));
    draft d;
    start_draft(&d);
    fprintf(d.stream,
            "LOCATION,Town,-,Land,Made up,999999,%.2f,%.2f,%.2f,10.0\nDESIGN CONDITIONS,0\n"
            "TYPICAL/EXTREME PERIODS,0\nGROUND TEMPERATURES,0\nHOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0\n"
            "COMMENTS 1,First\nCOMMENTS 2,Second\nDATA PERIODS,1,%d,Data,Sunday,%2d/%2d,%2d/%2d\n",
            c->place[0], c->place[1], c->zone, c->records_per_hour, first.tm_mon + 1, first.tm_mday,
            last.tm_mon + 1, last.tm_mday);
    int seconds = 3600 / c->records_per_hour;
    for (int i = 0; i < c->day_count * 24 * c->records_per_hour; i++)
        sum += write_record(d.stream, c, start + i * seconds, seconds);
    keep_draft(&d);
    return sum;
}

void climate_replace(const char *old, const char *with) {
    draft d;
    start_draft(&d);
    const char *rest = text;
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        fprintf(d.stream, "%.*s%s", (int)(found - rest), rest, with);
    assert_true(rest != text);
    fputs(rest, d.stream);
    keep_draft(&d);
}

// A null value drops the lines.
void climate_set(int first_line, int last_line, int field, const char *value) {
    draft d;
    start_draft(&d);
    int line = 1, column = 0;
    for (const char *c = text; *c; c++) {
        bool is_chosen = line >= first_line && line <= last_line, ends_field = *c == ',' || *c == '\n';
        if (is_chosen && value && column == field && ends_field)
            fputs(value, d.stream);
        if (!is_chosen || (value && (column != field || ends_field)))
            fputc(*c, d.stream);
        column = *c == '\n' ? 0 : column + ends_field;
        line += *c == '\n';
    }
    keep_draft(&d);
}

void climate_cut(int first_line, int last_line) {
    climate_set(first_line, last_line, 0, NULL);
}

static void hear(void *user, const char *message) {
    size_t length = strlen(user);
    snprintf((char *)user + length, sizeof climate_warnings - length, "%s\n", message);
}

gnr_weather *climate_load(void) {
    char path[] = "/tmp/gnomon-weather-XXXXXX";
    FILE *file = fdopen(mkstemp(path), "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    gnr_weather_desc desc = gnr_default_weather();
    desc.path = path;
    desc.warn = hear;
    desc.user = climate_warnings;
    climate_error[0] = climate_warnings[0] = '\0';
    gnr_weather *weather = gnr_load_weather(&desc, climate_error);
    unlink(path);
    return weather;
}

exposure expose(const sum_direction *directions, uint32_t count) {
    exposure e = {0};
    for (const sum_direction *d = directions; d < directions + count; d++) {
        assert_true(d->weight >= 0 && d->toward[1] > 0);
        assert_near(dvec3_length(dvec3_from_floats(d->toward)), 1, 1e-6);
        e.level += d->weight * d->toward[1];
        e.east += d->weight * fmaxf(d->toward[0], 0);
        e.south += d->weight * fmaxf(d->toward[2], 0);
        e.west += d->weight * fmaxf(-d->toward[0], 0);
        e.north += d->weight * fmaxf(-d->toward[2], 0);
    }
    return e;
}

bool climate_gather(uint32_t first_date, uint32_t last_date, double north, daylight_sum *light) {
    static sum_direction *sky;
    sky = sky ? sky : sky_directions_create(CLIMATE_SKY_COUNT);
    gnr_weather *weather = climate_load();
    daylight_desc desc = {.weather = weather,
                          .first_date = {first_date / 100, first_date % 100},
                          .last_date = {last_date / 100, last_date % 100},
                          .north = north,
                          .sky = sky,
                          .sky_count = CLIMATE_SKY_COUNT};
    *light = (daylight_sum){0};
    bool ok = weather && daylight_gather(&desc, light, (failure *)climate_error);
    gnr_destroy_weather(weather);
    return ok;
}

exposure climate_expose(void) {
    daylight_sum light;
    if (!climate_gather(101, 1231, 0, &light))
        fail_msg("%s", climate_error);
    exposure e = expose(light.directions, light.count);
    assert_near(e.level, light.global, 1e-5 * light.global);
    free(light.directions);
    return e;
}

void assert_exposure(exposure got, exposure wanted, double relative_tolerance) {
    double tolerance = relative_tolerance * wanted.level;
    assert_near(got.level, wanted.level, tolerance);
    assert_near(got.east, wanted.east, tolerance);
    assert_near(got.south, wanted.south, tolerance);
    assert_near(got.west, wanted.west, tolerance);
    assert_near(got.north, wanted.north, tolerance);
}

void assert_mentions(const char *whole, const char *part) {
    if (!strstr(whole, part))
        fail_msg("wanted '%s', but got '%s'", part, whole);
}
