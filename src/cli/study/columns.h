// The columns of a study's results, which its table, its summary and its figures share.
#ifndef GNOMON_CLI_STUDY_COLUMNS_H
#define GNOMON_CLI_STUDY_COLUMNS_H

#include "cli/flags/options.h"

#include <gnomon/study.h>

typedef enum quantity {
    QUANTITY_SUN_HOURS,
    QUANTITY_DAILY_MEAN,
    QUANTITY_DAILY_LEAST,
    QUANTITY_DAILY_MOST,
    QUANTITY_SKY_VIEW,
    QUANTITY_VSC,
    QUANTITY_IRRADIATION,
    QUANTITY_COUNT,
} quantity;

// The first two are the designs themselves.
typedef enum comparison {
    COMPARISON_NONE,
    COMPARISON_AGAINST,
    COMPARISON_RATIO,
    COMPARISON_DIFFERENCE,
    COMPARISON_COUNT,
} comparison;

#define MOST_COLUMNS (QUANTITY_COUNT * COMPARISON_COUNT)

typedef struct quantity_text {
    const char *name, *title, *unit;
    gnr_measure measure;
    bool is_daily;
} quantity_text;

extern const quantity_text quantity_texts[QUANTITY_COUNT];

typedef struct column {
    char name[48];
    quantity quantity;
    comparison comparison;
    double threshold; // It is NAN if there is none.
} column;

// The scene's own columns come first, in the order of --measure.
typedef struct column_list {
    uint32_t count;
    column columns[MOST_COLUMNS];
} column_list;

// Any failure is wrong usage.
bool columns_choose(column_list *list, const study_options *o, failure *why);

// Finds a column by the first `length` bytes of `name`, in any letter case, and with - for _. A failure lists
// the columns, as what `flag_name` takes.
bool columns_find(const column_list *list, const char *name, size_t length, const char *flag_name,
                  uint32_t *index, failure *why);

// Whether a measure is among those of --measure.
bool columns_measure(const study_options *o, gnr_measure measure);

#endif
