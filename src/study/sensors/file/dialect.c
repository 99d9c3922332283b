#include "study/sensors/file/dialect.h"

#include "base/integers.h"

#include <gnomon/render.h>

#include <math.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS ";,\t "
#define LONGEST_QUOTE 40
#define ALL_SIX "x y z nx ny nz"

static const char *const column_names[SENSOR_COLUMNS] = {"x", "y", "z", "nx", "ny", "nz"};

static bool is_number(const record *r, uint32_t index) {
    return index < min_u32(r->count, RECORD_MOST_FIELDS) && decimal_read(r->fields[index], &(decimal){0});
}

static uint32_t count_numbers(const record *r) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < r->filled_count; i++)
        count += is_number(r, i);
    return count;
}

// A spreadsheet writes #N/A or #VALUE!, in its own language, where a formula fails.
static bool is_failed_cell(const char *at) {
    if (*at != '#')
        return false;
    size_t length = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0!?");
    bool is_error = at[length] == '!' || at[length] == '?' || (at[1] == 'N' && length <= 3 && length > 1);
    return is_error && at[1 + length] != '\0' && strchr(",;\t", at[1 + length]);
}

// Returns what follows the # of a comment, or null for another line.
static const char *comment_of(const char *text) {
    const char *at = record_skip_lead(text);
    while (*at == ' ' || *at == '\t')
        at++;
    return *at == '#' && !is_failed_cell(at) ? at + 1 : NULL;
}

// ---- Before the first sensor ----

// Tries each separator, and returns the header that names the most columns.
static header best_header(const char *text, const char *end, bool may_be_numbered, record *r) {
    header best = {0};
    for (const char *separator = SEPARATORS; *separator; separator++) {
        record_split(text, end, *separator, r);
        header h = header_read(r, *separator);
        if (h.named_count == 0 && may_be_numbered && *separator != ' ')
            h = header_read_numbered(r);
        if (r->line_count == 1 && h.named_count > best.named_count)
            best = h;
    }
    return best;
}

static bool is_nan(const char *word) {
    return strncasecmp(word, "nan", 3) == 0 && strchr(SEPARATORS, word[3]);
}

// A title may hold a date, but a line that starts with a number, or holds three, is meant for a sensor.
static bool is_prose(field line) {
    uint32_t words = 0, numbers = 0;
    bool is_in_word = false;
    for (const char *at = line.text; at < line.text + line.length; at++) {
        bool is_gap = strchr(SEPARATORS "\"({[", *at) || (!is_in_word && strchr("+-.", *at));
        if (!is_gap && !is_in_word && ((*at >= '0' && *at <= '9') || is_nan(at)))
            numbers += words == 0 ? 3 : 1;
        words += !is_gap;
        is_in_word = !is_gap;
    }
    return numbers < 3 && !is_failed_cell(line.text);
}

// The first separator that gives six numbers wins. If none does, the nearest gives the clearest message.
static char choose_separator(const dialect *d, const char *text, const char *end, record *r) {
    char best = ' ';
    uint32_t most = 0;
    for (const char *separator = SEPARATORS; *separator && most < SENSOR_COLUMNS; separator++) {
        record_split(text, end, *separator, r);
        uint32_t count = count_numbers(r);
        if (count > most) {
            most = count;
            best = *separator;
        }
        // Radiance's files mix tabs and spaces freely.
        if (best == '\t' && count == SENSOR_COLUMNS && r->count == count && d->header.named_count == 0)
            return ' ';
    }
    return best;
}

static bool refuse_field(const record *r, uint32_t index, const char *name, failure *why) {
    field f = r->fields[index];
    char quoted[LONGEST_QUOTE + 1] = "";
    for (uint32_t i = 0; i < min_u32(f.length, LONGEST_QUOTE); i++)
        quoted[i] = (char)(f.text[i] >= ' ' && f.text[i] <= '~' ? f.text[i] : '?');
    if (f.length == 0)
        return FAIL(why, "%s is empty", name);
    return FAIL(why, "%s is '%s', which %s", name, quoted,
                decimal_is_grouped(f) ? "has thousands separators; write the numbers without them"
                : is_number(r, index) ? "is not a finite number"
                                      : "is not a number");
}

static bool refuse_short(const record *r, failure *why) {
    uint32_t count = count_numbers(r);
    if (count == 3)
        return FAIL(why,
                    "has only 3 numbers, but a sensor needs a normal too: " ALL_SIX ", such as 0 1 0 for up "
                    "where Y is up");
    return FAIL(why, "has %u number%s, but a sensor needs 6: " ALL_SIX, count, count == 1 ? "" : "s");
}

// With no names to go by, the line must hold one run of exactly six numbers.
static bool find_run(dialect *d, const record *r, failure *why) {
    uint32_t first = 0, length = 0;
    for (uint32_t i = 0, run = 0; i < r->filled_count; i++) {
        run = is_number(r, i) ? run + 1 : 0;
        first = run > length ? i + 1 - run : first;
        length = max_u32(length, run);
    }
    if (length > SENSOR_COLUMNS)
        return FAIL(why,
                    "has %u numbers in a row, not the 6 of " ALL_SIX
                    "; if some are other columns, name them all in a header%s",
                    length,
                    d->separator == ',' ? ", and if the numbers hold commas, separate them with semicolons"
                                        : "");
    for (uint32_t i = 0; length < SENSOR_COLUMNS && i < min_u32(r->filled_count, RECORD_MOST_FIELDS); i++) {
        bool is_meant = r->filled_count == SENSOR_COLUMNS || decimal_is_grouped(r->fields[i]);
        if (is_meant && !is_number(r, i))
            return refuse_field(r, i, r->filled_count == SENSOR_COLUMNS ? column_names[i] : "a value", why);
    }
    for (uint32_t i = 0; i < SENSOR_COLUMNS; i++)
        d->columns[i] = first + i;
    return length == SENSOR_COLUMNS || refuse_short(r, why);
}

// A header that names only some columns must agree with the usual order. One that names a position but no
// normal is more likely followed by colours or results.
static bool check_partial_header(const dialect *d, failure *why) {
    const uint32_t *named = d->header.columns;
    bool fits = named[0] == NO_COLUMN || named[3] != NO_COLUMN;
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        fits &= named[i] == NO_COLUMN || named[i] == d->columns[i];
    for (int i = 0; i < SENSOR_COLUMNS && !fits; i++)
        if (named[i] == NO_COLUMN)
            return FAIL(why, "the header above it names no column %s; a sensor needs " ALL_SIX,
                        column_names[i]);
    return true;
}

static bool learn(dialect *d, const char *text, const char *end, record *r, failure *why) {
    d->separator = choose_separator(d, text, end, r);
    record_split(text, end, d->separator, r);
    if (d->header.named_count < 3 && d->commented_header.named_count == SENSOR_COLUMNS &&
        d->commented_header.field_count == r->filled_count)
        d->header = d->commented_header;
    d->most_fields = r->filled_count;
    if (d->header.named_count == SENSOR_COLUMNS) {
        memcpy(d->columns, d->header.columns, sizeof d->columns);
        d->most_fields = d->header.field_count;
    } else if (!find_run(d, r, why) || (d->header.named_count >= 3 && !check_partial_header(d, why))) {
        return false;
    }
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        d->last_column = max_u32(d->last_column, d->columns[i]);
    // A line that lacks a value could otherwise take the next column's for it.
    bool is_followed = is_number(r, d->last_column + 1) && d->most_fields > d->last_column + 1;
    d->least_fields = is_followed ? min_u32(r->filled_count, d->most_fields) : d->last_column + 1;
    return true;
}

// Returns whether the line is a title or a header, and keeps what it names.
static bool take_preamble(dialect *d, const char *text, const char *end, record *r) {
    const char *comment = comment_of(text);
    header h = best_header(comment ? comment : text, end, d->header.named_count == 0, r),
           *kept = comment ? &d->commented_header : &d->header;
    record_split(text, end, '\n', r);
    if (!comment && h.named_count < SENSOR_COLUMNS && !is_prose(r->fields[0]))
        return false;
    if (h.named_count >= 3 && h.named_count >= kept->named_count)
        *kept = h;
    return true;
}

// ---- Sensors ----

static bool check_field_count(const dialect *d, const record *r, failure *why) {
    if (r->has_stray_quote)
        return FAIL(why, "has a quote that is not closed at the end of its field");
    if (r->count < d->least_fields && count_numbers(r) < SENSOR_COLUMNS && r->count > 1)
        return refuse_short(r, why);
    // More words after a name are harmless, but another number may have moved the columns.
    if (r->count < d->least_fields || (r->filled_count > d->most_fields && is_number(r, d->last_column + 1)))
        return FAIL(why, "has %u field%s between %s, where the file has %u%s", r->filled_count,
                    r->filled_count == 1 ? "" : "s",
                    d->separator == ','   ? "commas"
                    : d->separator == ';' ? "semicolons"
                    : d->separator == ' ' ? "blanks"
                                          : "tabs",
                    d->most_fields,
                    r->count > d->most_fields && d->separator == ','
                        ? "; a decimal comma or a thousands separator splits a number in two"
                        : "");
    return true;
}

static bool read_value(dialect *d, const record *r, int column, double *value, failure *why) {
    decimal number;
    field f = r->fields[d->columns[column]];
    if (!decimal_read(f, &number) || !isfinite(number.value))
        return refuse_field(r, d->columns[column], column_names[column], why);
    if (number.mark && d->mark && number.mark != d->mark)
        return FAIL(
            why,
            "%s is '%.*s', but numbers before it have a '%c'; one of the two marks may separate thousands",
            column_names[column], (int)f.length, f.text, d->mark);
    if (number.mark) {
        d->mark = number.mark;
        d->is_mark_proven |= !number.may_be_thousands;
    }
    *value = number.value;
    return column >= 3 || fabs(*value) <= GNR_MAX_COORDINATE ||
           FAIL(why, "%s is %g, past the limit of %g", column_names[column], *value, GNR_MAX_COORDINATE);
}

static bool read_sensor(dialect *d, sensor_line *line, failure *why) {
    if (!check_field_count(d, &line->record, why))
        return false;
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        if (!read_value(d, &line->record, i, &line->values[i], why))
            return false;
    double *n = line->values + 3, length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    length = length > 1e-100 && length < 1e100 ? length : hypot(hypot(n[0], n[1]), n[2]);
    if (!isnormal(length))
        return FAIL(why, "the normal is %g %g %g, which faces no way", n[0], n[1], n[2]);
    for (int i = 0; i < 3; i++)
        n[i] /= length;
    return true;
}

// Files that have been joined repeat their header.
static bool repeats_header(const dialect *d, const record *r) {
    header h = header_read(r, d->separator);
    return h.named_count == SENSOR_COLUMNS && memcmp(h.columns, d->columns, sizeof h.columns) == 0;
}

// Where the first column is a name, #7 may be one.
static bool check_comment(dialect *d, const char *text, const char *end, sensor_line *line, failure *why) {
    bool starts_with_name = true;
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        starts_with_name &= d->columns[i] > 0;
    record_split(text, end, d->separator, &line->record);
    if (starts_with_name && read_sensor(d, line, why))
        return FAIL(why, "starts with #, but reads as a sensor; put its name in quotes, or remove the line");
    record_split(text, end, '\n', &line->record);
    return true;
}

bool dialect_read_line(dialect *d, const char *text, const char *end, sensor_line *line, failure *why) {
    record *r = &line->record;
    line->has_sensor = false;
    bool is_comment = comment_of(text) != NULL;
    if (!d->separator && take_preamble(d, text, end, r)) {
        dialect trial = *d;
        bool may_be_sensor = is_comment && d->header.named_count > 0 && learn(&trial, text, end, r, why);
        record_split(text, end, '\n', r);
        return !may_be_sensor || check_comment(&trial, text, end, line, why);
    }
    if (!d->separator && !learn(d, text, end, r, why))
        return false;
    if (is_comment)
        return check_comment(d, text, end, line, why);
    record_split(text, end, d->separator, r);
    if (r->filled_count == 0 && !r->has_stray_quote)
        return true;
    line->has_sensor = read_sensor(d, line, why);
    return line->has_sensor || repeats_header(d, r);
}
