#include "cli/flags/values.h"

#include "cli/flags/colors.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_NUMBERS 5

bool word_list_add(word_list *list, const char *word, failure *why) {
    const char **words = realloc(list->words, (list->count + 1) * sizeof *words);
    if (!words)
        return FAIL(why, "out of memory");
    words[list->count++] = word;
    list->words = words;
    return true;
}

// What may stand after a number, besides spaces. Each list ends with null.
static const char *const commas[] = {",", NULL}, *const slashes[] = {"/", NULL};
static const char *const crosses[] = {"x", "\u00d7", NULL}, *const dashes[] = {"-", "\u2013", NULL};
// Many keyboards have the ordinal sign, which looks the same, and not the degree sign.
static const char *const degree_signs[] = {"\u00b0", "\u00ba", "deg", NULL};
static const char *const minus_signs[] = {"\u2212", NULL}, *const percent_signs[] = {"%", NULL};

// Moves past spaces, and then past one of the signs if it is there.
static bool skip_sign(const char **text, const char *const *signs) {
    *text += strspn(*text, " ");
    for (; *signs; signs++) {
        if (strncasecmp(*text, *signs, strlen(*signs)) == 0) {
            *text += strlen(*signs);
            return true;
        }
    }
    return false;
}

// Maps write a place as 33.87 S, 151.21 E.
static double read_hemisphere(const char **text, bool is_latitude) {
    if (skip_sign(text, (const char *const[]){is_latitude ? "S" : "W", NULL}))
        return -1;
    skip_sign(text, (const char *const[]){is_latitude ? "N" : "E", NULL});
    return 1;
}

// How many finite numbers the text is, with one of `separators` between each two; 0 if it is anything else.
// The command never leaves the C locale.
static int read_numbers(const flag *f, const char *text, const char *const *separators,
                        double numbers[MOST_NUMBERS]) {
    bool whole =
        f->kind == FLAG_COUNT || f->kind == FLAG_SIZE || f->kind == FLAG_RANGE || f->kind == FLAG_PART;
    for (int count = 0; count < MOST_NUMBERS;) {
        double sign = skip_sign(&text, minus_signs) ? -1 : 1;
        char *end;
        numbers[count] = sign * (whole ? (double)strtoll(text, &end, 10) : strtod(text, &end));
        if (end == text || !isfinite(numbers[count++]))
            return 0;
        text = end;
        if (f->kind == FLAG_ANGLE || f->kind == FLAG_SUN || f->kind == FLAG_VIEWS || f->kind == FLAG_PLACE)
            skip_sign(&text, degree_signs);
        if (f->kind == FLAG_PLACE && count <= 2 && numbers[count - 1] >= 0)
            numbers[count - 1] *= read_hemisphere(&text, count == 1);
        if (f->kind == FLAG_SHARE && skip_sign(&text, percent_signs))
            numbers[count - 1] /= 100;
        if (!skip_sign(&text, separators))
            return *text == '\0' ? count : 0;
    }
    return 0;
}

static bool are_within(const flag *f, const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (numbers[i] < f->least || numbers[i] > f->most)
            return false;
    return true;
}

static bool parse_numbers(const flag *f, const char *text, int count, double *field, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, commas, n) != count || !are_within(f, n, count))
        return FAIL(why, "%s from %g to %g", count == 1 ? "a number" : "X,Y,Z, each", f->least, f->most);
    memcpy(field, n, (size_t)count * sizeof *field);
    return true;
}

static bool parse_counts(const flag *f, const char *text, int count, uint32_t *field, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, crosses, n) != count || !are_within(f, n, count))
        return FAIL(why, "%s from %.0f to %.0f", count == 1 ? "a whole number" : "WxH, each", f->least,
                    f->most);
    for (int i = 0; i < count; i++)
        field[i] = (uint32_t)n[i];
    return true;
}

static bool parse_range(const flag *f, const char *text, struct frame_range *range, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, dashes, n) != 2 || !are_within(f, n, 2) || n[0] > n[1])
        return FAIL(why, "a first and a last frame up to %.0f, such as 0-99 or 7-7", f->most);
    *range = (struct frame_range){(uint32_t)n[0], (uint32_t)(n[1] - n[0]) + 1};
    return true;
}

static bool parse_part(const flag *f, const char *text, study_part *part, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, slashes, n) != 2 || !are_within(f, n, 2) || n[0] > n[1])
        return FAIL(why, "I/N, with I from 1 to N and N up to %.0f, such as 1/8", f->most);
    *part = (study_part){(uint32_t)n[0], (uint32_t)n[1]};
    return true;
}

static bool parse_span(const flag *f, const char *text, double *span, failure *why) {
    return (parse_numbers(f, text, 2, span, why) && span[0] < span[1]) ||
           FAIL(why, "a number and a higher one, such as 0,8");
}

static bool parse_rate(const flag *f, const char *text, frame_rate *rate, failure *why) {
    double n[MOST_NUMBERS] = {0, 1};
    int count = read_numbers(f, text, slashes, n);
    if (count < 1 || count > 2 || n[1] <= 0 || !are_within(f, (double[]){n[0] / n[1]}, 1))
        return FAIL(why, "a number from %g to %g, or a fraction such as 30000/1001", f->least, f->most);
    *rate = (frame_rate){n[0], n[1]};
    return true;
}

static bool parse_sun(const flag *f, const char *text, double *sun, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, commas, n) != 2 || fabs(n[1]) > 90)
        return FAIL(why, "AZ,EL in degrees, with EL from -90 to 90");
    sun[0] = fmod(n[0], 360);
    sun[1] = n[1];
    return true;
}

static bool parse_place(const flag *f, const char *text, double *place, failure *why) {
    double n[MOST_NUMBERS] = {0};
    if (read_numbers(f, text, commas, n) != 2 || fabs(n[0]) > 90 || fabs(n[1]) > 180)
        return FAIL(why, "a latitude from -90 to 90 and a longitude from -180 to 180, such as 48.86,2.35");
    memcpy(place, n, 2 * sizeof *place);
    return true;
}

// It is a side's name, or a bearing, and `length` becomes that of its text.
static bool parse_view(const flag *f, const char *text, size_t *length, named_view *view) {
    static const double sides[][2] = {{180, 0}, {0, 0}, {270, 0}, {90, 0}, {180, 90}};
    static const choice words = {.words = SIDE_WORDS, .values = {0, 1, 2, 3, 4}};
    *length = strcspn(text, ",");
    int side = choice_find(&words, text, *length);
    if (side >= 0) {
        memcpy(view->bearing, sides[side], sizeof view->bearing);
        snprintf(view->name, sizeof view->name, "%s", choice_name(&words, (uint32_t)side).text);
        return true;
    }
    if (text[*length] == ',')
        *length += 1 + strcspn(text + *length + 1, ",");
    return snprintf(view->name, sizeof view->name, "%.*s", (int)*length, text) < (int)sizeof view->name &&
           parse_sun(f, view->name, view->bearing, &(failure){0});
}

static bool parse_views(const flag *f, const char *text, view_list *list, failure *why) {
    for (size_t length;; text += length + 1) {
        named_view view;
        text += strspn(text, " ");
        if (!parse_view(f, text, &length, &view))
            return FAIL(why, SIDE_WORDS " or AZ,EL with EL from -90 to 90, or several with commas between");
        named_view *views = realloc(list->views, (list->count + 1) * sizeof *views);
        if (!views)
            return FAIL(why, "more memory than there is");
        view.number = list->count;
        views[list->count++] = view;
        list->views = views;
        if (text[length] == '\0')
            return true;
    }
}

static bool parse_sized(const flag *f, const char *text, sized_switch *field, failure *why) {
    *field = (sized_switch){NAN, true};
    return !text || parse_numbers(f, text, 1, &field->size, why);
}

bool value_is_number(const flag *f, const char *text) {
    return read_numbers(f, text, commas, (double[MOST_NUMBERS]){0}) > 0;
}

// A fifth value that reads as a number is the range, even if it could be a colour. Returns what read_numbers
// does.
static int read_lamp(const flag *f, const char *text, double numbers[MOST_NUMBERS], uint8_t color[3]) {
    int count = read_numbers(f, text, commas, numbers);
    const char *comma = strrchr(text, ',');
    if (count > 0 || !comma)
        return count;
    const char *last = comma + 1 + strspn(comma + 1, " ");
    char rest[256];
    bool has_color = (color_parse(last, color) || color_parse_temperature(last, color)) &&
                     snprintf(rest, sizeof rest, "%.*s", (int)(comma - text), text) < (int)sizeof rest;
    return has_color ? read_numbers(f, rest, commas, numbers) : 0;
}

static bool parse_lamp(const flag *f, const char *text, lamp_list *list, failure *why) {
    double n[MOST_NUMBERS] = {0};
    uint8_t color[3] = {255, 255, 255};
    int count = read_lamp(f, text, n, color);
    n[4] = count == 5 ? n[4] : INFINITY;
    if (count < 4 || !are_within(f, n, 3) || n[3] < 0 || n[3] > 1e30 || n[4] <= 0)
        return FAIL(
            why,
            "%s, with CANDELA from 0 to 1e30, RANGE above 0, and a COLOUR such as ffd0a0 or from %dK to %dK",
            f->value, COOLEST_KELVIN, HOTTEST_KELVIN);
    lamp *lamps = realloc(list->lamps, (list->count + 1) * sizeof *lamps);
    if (!lamps)
        return FAIL(why, "more memory than there is");
    lamps[list->count++] = (lamp){{n[0], n[1], n[2]}, n[3], n[4], {color[0], color[1], color[2]}};
    list->lamps = lamps;
    return true;
}

static bool parse_choices(const choice *c, const char *text, bool several, axis_values *field, failure *why) {
    *field = (axis_values){0};
    for (unsigned seen = 0;; text++) {
        size_t length = several ? strcspn(text, ",") : strlen(text);
        int place = choice_find(c, text, length);
        if (place < 0 || (seen >> place & 1))
            return FAIL(why, "one of %s%s", c->words, several ? ", or several with commas between" : "");
        seen |= 1u << place;
        field->values[field->count++] = c->values[place];
        text += length;
        if (*text == '\0')
            return true;
    }
}

// Each time that the flag is given adds to the list.
static bool add_choices(const choice *c, const char *text, axis_values *field, failure *why) {
    axis_values added;
    if (!parse_choices(c, text, true, &added, why))
        return false;
    for (uint32_t i = 0; i < added.count; i++) {
        uint32_t at = 0;
        while (at < field->count && field->values[at] != added.values[i])
            at++;
        field->values[at] = added.values[i];
        field->count += at == field->count;
    }
    return true;
}

static bool parse_choice(const choice *c, const char *text, void *field, failure *why) {
    axis_values chosen;
    bool ok = parse_choices(c, text, false, &chosen, why);
    memcpy(field, chosen.values, sizeof *chosen.values);
    return ok;
}

// It is an output's word, which may have a dot and a kind of file after it.
static bool parse_shown_output(const char *text, size_t length, shown_output *item, failure *why) {
    size_t word = strcspn(text, ".,");
    int output = choice_find(&output_choice, text, word);
    if (output < 0)
        return FAIL(why, "one of " OUTPUT_WORDS ", or several with commas between");
    *item = (shown_output){(gnr_output)output_choice.values[output], FILE_UNSAID};
    if (word == length)
        return true;
    int file = choice_find(&file_choice, text + word + 1, length - word - 1);
    if (file < 0)
        return FAIL(why, "one of " FILE_WORDS " after an output's dot");
    item->file = (file_kind)file_choice.values[file];
    return true;
}

static bool parse_shown(const char *text, shown_list *list, failure *why) {
    *list = (shown_list){0};
    for (size_t length;; text += length + 1) {
        text += strspn(text, " ");
        length = strcspn(text, ",");
        shown_output item;
        if (!parse_shown_output(text, length, &item, why))
            return false;
        uint32_t at = 0;
        while (at < list->count &&
               (list->items[at].output != item.output || list->items[at].file != item.file))
            at++;
        if (at == MOST_SHOWN)
            return FAIL(why, "at most %d outputs", MOST_SHOWN);
        list->items[at] = item;
        list->count += at == list->count;
        if (text[length] == '\0')
            return true;
    }
}

static bool parse_backdrop(const char *text, backdrop *field, failure *why) {
    bool is_sky = strcasecmp(text, "sky") == 0, is_transparent = strcasecmp(text, "transparent") == 0;
    *field = (backdrop){.kind = is_sky           ? GNR_BACKGROUND_SKY
                                : is_transparent ? GNR_BACKGROUND_TRANSPARENT
                                                 : GNR_BACKGROUND_COLOR};
    return is_sky || is_transparent || color_parse(text, field->color) ||
           FAIL(why, "sky, transparent, white, black, or a colour such as f4f1ea");
}

static bool parse_field(const flag *f, const char *text, void *field, bool in_bench, failure *why) {
    switch (f->kind) {
    case FLAG_SWITCH:
        *(bool *)field = true;
        return !text || FAIL(why, "no value");
    case FLAG_TEXT:
    case FLAG_FILE:
    case FLAG_FOLDER:
        *(const char **)field = text;
        return *text || FAIL(why, "%s", f->value);
    case FLAG_SELECTOR:
        *(selector *)field = (selector){.word = text};
        return *text || FAIL(why, "%s", f->value);
    case FLAG_FILES:
        return *text ? word_list_add(field, text, why) : FAIL(why, "%s", f->value);
    case FLAG_CHOICES:
        return add_choices(f->choice, text, field, why);
    case FLAG_SHOWN:
        return parse_shown(text, field, why);
    case FLAG_SPAN:
        return parse_span(f, text, field, why);
    case FLAG_PART:
        return parse_part(f, text, field, why);
    case FLAG_WORDS:
        return word_list_add(field, text, why);
    case FLAG_CHOICE:
        return parse_choice(f->choice, text, field, why);
    case FLAG_AXIS:
        return parse_choices(f->choice, text, in_bench, field, why);
    case FLAG_COUNT:
    case FLAG_SIZE:
        return parse_counts(f, text, f->kind == FLAG_SIZE ? 2 : 1, field, why);
    case FLAG_RATE:
        return parse_rate(f, text, field, why);
    case FLAG_NUMBER:
    case FLAG_ANGLE:
    case FLAG_POINT:
        return parse_numbers(f, text, flag_number_count(f), field, why);
    case FLAG_SHARE:
        return parse_numbers(f, text, 1, field, why) ||
               FAIL(why, "a share from %g to %g, such as 0.1 or 10%%", f->least, f->most);
    case FLAG_SIZED:
        return parse_sized(f, text, field, why);
    case FLAG_VIEWS:
        return parse_views(f, text, field, why);
    case FLAG_RANGE:
        return parse_range(f, text, field, why);
    case FLAG_SUN:
        return parse_sun(f, text, field, why);
    case FLAG_PLACE:
        return parse_place(f, text, field, why);
    case FLAG_BACKDROP:
        return parse_backdrop(text, field, why);
    case FLAG_LAMP:
        break;
    }
    return parse_lamp(f, text, field, why);
}

bool value_parse(const flag *f, const char *text, options *o, failure *why) {
    return parse_field(f, text, (char *)o + f->offset, o->command == COMMAND_BENCH, why) ||
           FAIL(why, "--%s takes %s, not '%s'", f->name, why->message, text);
}
