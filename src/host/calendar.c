#include "host/calendar.h"

#include <gnomon/study.h>

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define WIDEST_OFFSET (16 * 3600) // Manila's clock was once nearly so far behind.

int32_t date_to_days(date d) {
    // Years that start in March have their leap day last.
    int year = d.year - (d.month < 3), month = (d.month + 9) % 12;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + d.day - 719469;
}

date date_from_days(int32_t days) {
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)days * SECONDS_A_DAY}, &parts);
    return (date){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday};
}

int32_t day_of_reading(double reading) {
    return (int32_t)floor(reading / SECONDS_A_DAY);
}

static int days_in_month(date d) {
    return date_to_days((date){d.year + d.month / 12, d.month % 12 + 1, 1}) -
           date_to_days((date){d.year, d.month, 1});
}

double reading_add_months(double reading, int months) {
    int32_t day = day_of_reading(reading);
    date from = date_from_days(day);
    int month = from.year * 12 + from.month - 1 + months;
    date to = {month / 12, month % 12 + 1, from.day};
    to.day = to.day < days_in_month(to) ? to.day : days_in_month(to);
    return reading + (double)(date_to_days(to) - day) * SECONDS_A_DAY;
}

static size_t count_digits(const char *text) {
    return strspn(text, "0123456789");
}

// It takes as many digits as there are, up to `most`, and is false for fewer than `least`.
static bool read_digits(const char **text, int least, int most, int *number) {
    int count = 0;
    for (*number = 0; count < most && isdigit((unsigned char)**text); count++)
        *number = *number * 10 + *(*text)++ - '0';
    return count >= least;
}

static bool skip(const char **text, const char *sign) {
    bool is_there = strncmp(*text, sign, strlen(sign)) == 0;
    *text += is_there ? strlen(sign) : 0;
    return is_there;
}

static bool read_date_digits(const char **text, date *d) {
    if (count_digits(*text) == 8)
        return read_digits(text, 4, 4, &d->year) && read_digits(text, 2, 2, &d->month) &&
               read_digits(text, 2, 2, &d->day);
    return read_digits(text, 4, 4, &d->year) && skip(text, "-") && read_digits(text, 1, 2, &d->month) &&
           skip(text, "-") && read_digits(text, 1, 2, &d->day) && count_digits(*text) == 0;
}

bool calendar_starts_with_date(const char *text) {
    return read_date_digits(&text, &(date){0});
}

bool calendar_read_date(const char **text, date *d, failure *why) {
    if (!read_date_digits(text, d))
        return FAIL(why, "a date is a year, a month and a day, such as 2026-06-21");
    if (d->year < GNR_FIRST_YEAR || d->year > GNR_LAST_YEAR)
        return FAIL(why, "the year must be from %d to %d", GNR_FIRST_YEAR, GNR_LAST_YEAR);
    if (d->month < 1 || d->month > 12)
        return FAIL(why, "there is no month %d; the order is year, month, day", d->month);
    if (d->day < 1 || d->day > days_in_month(*d))
        return FAIL(why, "there is no day %d in %d-%02d, which has %d days", d->day, d->year, d->month,
                    days_in_month(*d));
    return true;
}

bool date_parse(const char *text, date *d, failure *why) {
    text += strspn(text, " ");
    return calendar_read_date(&text, d, why) &&
           (text[strspn(text, " ")] == '\0' || FAIL(why, "a date ends with its day, as 2026-06-21 does"));
}

// ISO 8601 allows a decimal comma, but a comma may also start the next time of a list.
static double read_fraction(const char **text) {
    const char *digits = *text + (**text != '\0');
    size_t count = count_digits(digits);
    bool is_comma = **text == ',' && digits[count] != ':' && !calendar_starts_with_date(digits);
    if (count == 0 || (**text != '.' && !is_comma))
        return 0;
    double fraction = 0;
    for (size_t i = count; i-- > 0;)
        fraction = (fraction + digits[i] - '0') / 10;
    *text = digits + count;
    return fraction;
}

bool calendar_read_clock(const char **text, double *seconds, failure *why) {
    size_t digits = count_digits(*text);
    bool is_basic = digits == 4 || digits == 6;
    int parts[3] = {0}, count = 1;
    bool ok = read_digits(text, 1, 2, &parts[0]);
    for (; ok && count < 3 && (is_basic ? count_digits(*text) > 0 : skip(text, ":")); count++)
        ok = read_digits(text, 2, 2, &parts[count]);
    // Many people write 14.30 for half past two, so a fraction is taken only of seconds.
    double fraction = count == 3 ? read_fraction(text) : 0;
    if (!ok || count_digits(*text) > 0 || (**text == '.' && (*text)[1] != '.'))
        return FAIL(why, "a time of day is hours and minutes, such as 14:30 or 14:30:15");
    *seconds = parts[0] * 3600 + parts[1] * 60 + parts[2] + fraction;
    // A leap second is taken as the second after it.
    return (parts[1] < 60 && parts[2] <= 60 && *seconds <= SECONDS_A_DAY) ||
           FAIL(why, "a time of day is from 00:00 to 24:00, with minutes and seconds below 60");
}

bool calendar_read_offset(const char **text, int32_t *offset) {
    *offset = 0;
    if (skip(text, "Z") || skip(text, "z"))
        return true;
    const char *at = *text;
    int sign = skip(&at, "+") ? 1 : skip(&at, "-") || skip(&at, "\u2212") ? -1 : 0;
    int hours, minutes = 0, seconds = 0;
    bool is_basic = count_digits(at) == 4, ok = sign != 0 && read_digits(&at, 1, 2, &hours);
    if (ok && (is_basic || skip(&at, ":")))
        ok = read_digits(&at, 2, 2, &minutes) && (!skip(&at, ":") || read_digits(&at, 2, 2, &seconds));
    if (!ok || count_digits(at) > 0 || minutes > 59 || seconds > 59 || hours * 3600 >= WIDEST_OFFSET)
        return false;
    *offset = sign * (hours * 3600 + minutes * 60 + seconds);
    *text = at;
    return true;
}

time_text offset_text(int32_t offset) {
    time_text t = {"Z"};
    int size = abs(offset);
    if (offset != 0)
        snprintf(t.text, sizeof t.text, "%c%02d:%02d", offset < 0 ? '-' : '+', size / 3600, size / 60 % 60);
    if (size % 60 != 0) // Towns kept their own mean time before there were zones.
        snprintf(t.text + strlen(t.text), sizeof t.text - strlen(t.text), ":%02d", size % 60);
    return t;
}

time_text moment_text(moment m) {
    double milliseconds = round((m.time + m.offset) * 1000), seconds = floor(milliseconds / 1000);
    struct tm parts = {0};
    gmtime_r(&(time_t){(time_t)seconds}, &parts);
    time_text t;
    size_t length = strftime(t.text, sizeof t.text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (milliseconds != seconds * 1000)
        length += (size_t)snprintf(t.text + length, sizeof t.text - length, ".%03d",
                                   (int)(milliseconds - seconds * 1000));
    snprintf(t.text + length, sizeof t.text - length, "%.12s", offset_text(m.offset).text);
    return t;
}
