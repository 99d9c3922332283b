#include "study/weather/epw.h"

#include "study/decimal.h"
#include "study/weather/rows.h"

#include <errno.h>
#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum location_field {
    CITY = 1,
    SOURCE = 4,
    LATITUDE = 6,
    LOCATION_FIELDS = 10
};

// The year and the minute are not read. Writers disagree on the minute, and the order of the rows gives it.
enum record_field {
    MONTH = 1,
    DAY,
    HOUR,
    GLOBAL = 13,
    DIRECT,
    DIFFUSE,
    RECORD_FIELDS = 35
};

#define MISSING 9999
#define BRIGHTEST 2000 // In W/m^2. The edges of clouds can add to the 1,400 above the atmosphere.

static bool read_number(const row_reader *r, uint32_t index, const char *name, double low, double high,
                        double *number, failure *why) {
    return (rows_number(r, index, number) && *number >= low && *number <= high) ||
           FAIL(why, "line %u: the %s is '%.40s', but must be a number from %g to %g", r->line, name,
                rows_field(r, index), low, high);
}

static bool read_count(const row_reader *r, uint32_t index, const char *name, uint32_t most, uint32_t *count,
                       failure *why) {
    double number;
    if (!rows_number(r, index, &number) || number < 1 || number > most || number != floor(number))
        return FAIL(why, "line %u: the %s is '%.40s', but must be a whole number from 1 to %u", r->line, name,
                    rows_field(r, index), most);
    *count = (uint32_t)number;
    return true;
}

static bool convert_to_utf8(const char *encoding, const char *text, char *to, size_t size) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    char *from = (char *)text;
    size_t left = strlen(text), room = size - 1;
    if ((intptr_t)converter != -1) {
        if (iconv(converter, &from, &left, &to, &room) == (size_t)-1 && errno == E2BIG)
            left = 0;
        iconv_close(converter);
    }
    *to = '\0';
    return left == 0;
}

static bool read_location(row_reader *r, gnr_weather *w, epw_header *header, failure *why) {
    r->separator = r->row_separator;
    if (!convert_to_utf8("UTF-8", rows_field(r, CITY), w->name, sizeof w->name))
        convert_to_utf8("WINDOWS-1252", rows_field(r, CITY), w->name, sizeof w->name);
    header->is_from_pvgis = strcmp(rows_field(r, SOURCE), "ECMWF/ERA") == 0;
    // A comma in a name, as in Washington, DC, pushes the numbers along.
    uint32_t first = LATITUDE;
    double number;
    if (r->field_count > LOCATION_FIELDS && !(rows_number(r, first, &number) && fabs(number) <= 90))
        first += r->field_count - LOCATION_FIELDS;
    return read_number(r, first, "latitude", -90, 90, &w->place[0], why) &&
           read_number(r, first + 1, "longitude", -180, 180, &w->place[1], why) &&
           read_number(r, first + 2, "time zone", -12, 14, &w->utc_offset, why);
}

static void read_comment(const row_reader *r, epw_header *header) {
    static const char key[] = "Irradiance Time Offset (h):";
    const char *found = strstr(rows_field(r, 1), key);
    if (!found)
        return;
    const char *text = found + strlen(key);
    text += strspn(text, " ");
    decimal hours;
    header->is_from_pvgis = true;
    if (decimal_read((field){text, (uint32_t)strlen(text)}, &hours) && fabs(hours.value) <= 1)
        header->pvgis_offset = hours.value;
}

static bool read_periods(const row_reader *r, gnr_weather *w, epw_header *header, failure *why) {
    if (!read_count(r, 1, "number of data periods", CALENDAR_DAYS, &header->period_count, why) ||
        !read_count(r, 2, "number of records an hour", 60, &w->records_per_hour, why))
        return false;
    // Each period has four fields, and ends with its last date.
    char *slash;
    unsigned long month = strtoul(rows_field(r, 2 + 4 * header->period_count), &slash, 10);
    if (*slash == '/')
        calendar_find_day((uint32_t)month, (uint32_t)strtoul(slash + 1, NULL, 10), &header->last_day);
    return true;
}

static bool starts_with(const row_reader *r, const char *keyword) {
    return strncasecmp(rows_field(r, 0), keyword, strlen(keyword)) == 0;
}

static bool is_record(const row_reader *r) {
    return strspn(rows_field(r, 0), "0123456789") > 0;
}

// Stops at the first record. The format has eight lines before it, but only the first is needed.
static bool read_header(row_reader *r, gnr_weather *w, epw_header *header, failure *why) {
    *header = (epw_header){.period_count = 1, .last_day = CALENDAR_DAYS, .pvgis_offset = NAN};
    w->records_per_hour = 1;
    bool has_location = false, ok;
    while ((ok = rows_read(r, why)) && r->field_count > 0 && !(has_location && is_record(r))) {
        if (!has_location && starts_with(r, "LOCATION"))
            ok = has_location = read_location(r, w, header, why);
        else if (starts_with(r, "COMMENTS"))
            read_comment(r, header);
        else if (starts_with(r, "DATA PERIODS"))
            ok = read_periods(r, w, header, why);
        if (!ok)
            break;
    }
    return ok &&
           (has_location ||
            FAIL(why, "is not an EnergyPlus weather file: line 1 must start with LOCATION")) &&
           (r->field_count > 0 || FAIL(why, "has no hours after its header"));
}

static bool read_light(const row_reader *r, uint32_t index, const char *name, float *light, failure *why) {
    double number = NAN;
    if (*rows_field(r, index) && !rows_number(r, index, &number))
        return FAIL(why, "line %u: the %s radiation is '%.40s', but must be a number", r->line, name,
                    rows_field(r, index));
    if (number > BRIGHTEST && number < MISSING)
        return FAIL(why, "line %u: the %s radiation is %g Wh/m2, which is more than the sun gives", r->line,
                    name, number);
    // Instruments read a little below 0 at night, and converters pass on their sources' -99 and -999.
    *light = number > -99 && number < MISSING ? (float)fmax(number, 0) : NAN;
    return true;
}

// A spreadsheet drops no field, so a row with a few too many has decimal commas that split its numbers.
static bool check_field_count(const row_reader *r, failure *why) {
    if (r->field_count <= GLOBAL)
        return FAIL(why, "line %u ends after %u of an hour's %d fields", r->line, r->field_count,
                    RECORD_FIELDS);
    return r->field_count <= RECORD_FIELDS + 2 ||
           FAIL(why, "line %u has more than an hour's %d fields; its numbers may have decimal commas",
                r->line, RECORD_FIELDS);
}

static bool check_order(const gnr_weather *w, const epw_header *header, const weather_record *next,
                        uint32_t hour, failure *why) {
    uint32_t place = w->record_count % (24 * w->records_per_hour), due = place / w->records_per_hour + 1;
    if (hour != due)
        return FAIL(why, "line %u: hour %u of %s stands where hour %u is due, with %u record%s an hour",
                    next->line, hour, calendar_name(next->day).text, due, w->records_per_hour,
                    w->records_per_hour == 1 ? "" : "s");
    if (w->record_count == 0)
        return true;
    uint32_t before = w->records[w->record_count - 1].day;
    bool may_follow =
        place > 0 ? next->day == before : calendar_follows(next->day, before) || header->period_count > 1;
    return may_follow ||
           FAIL(why, "line %u: hour %u of %s cannot follow hour %u of %s", next->line, hour,
                calendar_name(next->day).text, place > 0 ? (place - 1) / w->records_per_hour + 1 : 24,
                calendar_name(before).text);
}

static bool read_record(const row_reader *r, const gnr_weather *w, const epw_header *header,
                        weather_record *record, failure *why) {
    uint32_t month, day, hour;
    if (!check_field_count(r, why) || !read_count(r, MONTH, "month", 12, &month, why) ||
        !read_count(r, DAY, "day", 31, &day, why) || !read_count(r, HOUR, "hour", 24, &hour, why))
        return false;
    if (!calendar_find_day(month, day, &record->day))
        return FAIL(why, "line %u: month %u has no day %u", r->line, month, day);
    record->line = r->line;
    record->start = calendar_midnight(record->day) - 3600 * w->utc_offset +
                    w->record_count % (24 * w->records_per_hour) * weather_interval(w);
    return check_order(w, header, record, hour, why) &&
           read_light(r, GLOBAL, "global", &record->global, why) &&
           read_light(r, DIRECT, "direct", &record->direct, why) &&
           read_light(r, DIFFUSE, "diffuse", &record->diffuse, why);
}

static bool read_records(row_reader *r, gnr_weather *w, const epw_header *header, failure *why) {
    for (uint32_t capacity = 0; r->field_count > 0; w->record_count++) {
        if (w->record_count == GNR_MAX_STEPS)
            return FAIL(why, "line %u: a file may have at most %d records", r->line, GNR_MAX_STEPS);
        if (w->record_count == capacity) {
            capacity = 2 * capacity + 24 * CALENDAR_DAYS;
            weather_record *grown = realloc(w->records, capacity * sizeof *grown);
            if (!grown)
                return FAIL(why, "out of memory");
            w->records = grown;
        }
        if (!read_record(r, w, header, &w->records[w->record_count], why) || !rows_read(r, why))
            return false;
    }
    const weather_record *last = &w->records[w->record_count - 1];
    return w->record_count % (24 * w->records_per_hour) == 0 ||
           FAIL(why, "ends on line %u, part of the way through %s", last->line,
                calendar_name(last->day).text);
}

bool epw_read(const char *path, gnr_weather *w, epw_header *header, failure *why) {
    // Opening a named pipe would wait for a writer.
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(why, S_ISDIR(status.st_mode) ? "is a folder, not a file" : "is not a regular file");
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return FAIL(why, "%s", strerror(errno));
    row_reader r = {.stream = stream};
    bool ok = read_header(&r, w, header, why) && read_records(&r, w, header, why);
    (void)fclose(stream);
    return ok;
}
