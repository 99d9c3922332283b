#include "cli/study/columns.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const quantity_text quantity_texts[QUANTITY_COUNT] = {
    [QUANTITY_SUN_HOURS] = {"sun_hours", "Hours of sun", "hours", GNR_MEASURE_SUN_HOURS, false},
    [QUANTITY_DAILY_MEAN] = {"sun_hours_daily_mean", "Mean daily sun", "hours", GNR_MEASURE_SUN_HOURS, true},
    [QUANTITY_DAILY_LEAST] = {"sun_hours_daily_least", "Least daily sun", "hours", GNR_MEASURE_SUN_HOURS,
                              true},
    [QUANTITY_DAILY_MOST] = {"sun_hours_daily_most", "Most daily sun", "hours", GNR_MEASURE_SUN_HOURS, true},
    [QUANTITY_SKY_VIEW] = {"sky_view", "Sky view", "", GNR_MEASURE_SKY_VIEW, false},
    [QUANTITY_VSC] = {"vsc", "Vertical sky component", "%", GNR_MEASURE_VSC, false},
    [QUANTITY_IRRADIATION] = {"irradiation", "Irradiation", "kWh/m\u00b2", GNR_MEASURE_IRRADIATION, false},
};

bool columns_measure(const study_options *o, gnr_measure measure) {
    for (uint32_t i = 0; i < o->measures.count; i++)
        if (o->measures.values[i] == measure)
            return true;
    return false;
}

static void add_column(column_list *list, quantity q, comparison c) {
    static const char *const endings[COMPARISON_COUNT] = {"", "_against", "_ratio", "_difference"};
    column *added = &list->columns[list->count++];
    *added = (column){.quantity = q, .comparison = c, .threshold = NAN};
    snprintf(added->name, sizeof added->name, "%s%s", quantity_texts[q].name, endings[c]);
}

static bool is_called(const column *c, const char *name, size_t length) {
    if (strlen(c->name) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (c->name[i] != (name[i] == '-' ? '_' : tolower((unsigned char)name[i])))
            return false;
    return true;
}

bool columns_find(const column_list *list, const char *name, size_t length, const char *flag_name,
                  uint32_t *index, failure *why) {
    failure names = {""};
    for (*index = 0; *index < list->count; ++*index) {
        const column *c = &list->columns[*index];
        if (is_called(c, name, length))
            return true;
        if (c->comparison == COMPARISON_NONE)
            failure_set(&names, "%s%s%s", names.message, *index ? ", " : "", c->name);
    }
    bool compares = list->columns[list->count - 1].comparison != COMPARISON_NONE;
    return FAIL(why, "%s: this study has no column '%.*s'; it has %s%s", flag_name, (int)length, name,
                names.message, compares ? ", each also with _against, _ratio or _difference" : "");
}

static bool read_threshold(column_list *list, const char *text, failure *why) {
    const char *equals = strchr(text, '='), *number = equals ? equals + 1 : text;
    uint32_t index = 0;
    if (equals && !columns_find(list, text, (size_t)(equals - text), "--threshold", &index, why))
        return false;
    column *c = &list->columns[index];
    if (!isnan(c->threshold))
        return FAIL(why, "--threshold tests %s twice; a column takes one, so run a study for each", c->name);
    char *end;
    c->threshold = strtod(number, &end);
    bool is_percentage = c->quantity == QUANTITY_VSC && c->comparison != COMPARISON_RATIO;
    return (end > number && fabs(c->threshold) < 1e30 &&
            (!*end || (is_percentage && strcmp(end, "%") == 0))) ||
           FAIL(why, "--threshold takes a number, or a column and a number such as %s=2, not '%s'", c->name,
                text);
}

bool columns_choose(column_list *list, const study_options *o, failure *why) {
    *list = (column_list){0};
    for (uint32_t i = 0; i < o->measures.count; i++)
        for (int q = 0; q < QUANTITY_COUNT; q++)
            if (quantity_texts[q].measure == o->measures.values[i])
                add_column(list, (quantity)q, COMPARISON_NONE);
    uint32_t own_count = list->count;
    for (uint32_t i = 0; o->against && i < own_count; i++)
        for (int c = COMPARISON_AGAINST; c < COMPARISON_COUNT; c++)
            add_column(list, list->columns[i].quantity, (comparison)c);

    for (uint32_t i = 0; i < o->thresholds.count; i++)
        if (!read_threshold(list, o->thresholds.words[i], why))
            return false;
    // Both designs face the same test, so that their shares can be compared.
    for (uint32_t i = 0; o->against && i < own_count; i++) {
        column *other = &list->columns[own_count + i * (COMPARISON_COUNT - 1)];
        other->threshold = isnan(other->threshold) ? list->columns[i].threshold : other->threshold;
    }
    return true;
}
