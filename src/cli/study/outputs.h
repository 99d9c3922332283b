// The files that a study writes, named and checked before it starts.
#ifndef GNOMON_CLI_STUDY_OUTPUTS_H
#define GNOMON_CLI_STUDY_OUTPUTS_H

#include "cli/study/columns.h"

#include <limits.h>

typedef enum output_kind {
    OUTPUT_TABLE,
    OUTPUT_SUMMARY,
    OUTPUT_FIGURE
} output_kind;

typedef struct study_output {
    output_kind kind;
    char path[PATH_MAX];
    char draft[PATH_MAX]; // Where it is written. That is the path, unless other parts may have the same one.
    size_t folder_length; // Of the start of the path that is a folder to be made, or 0.
    const column *shown;  // By a figure.
} study_output;

typedef struct output_list {
    uint32_t count;
    study_output *outputs; // The caller frees them, whether or not outputs_name succeeds.
} output_list;

// It touches no file. Any failure is wrong usage.
bool outputs_name(output_list *list, const options *o, const column_list *columns, failure *why);

// Makes their folders, and checks that each can be written and is not an input.
bool outputs_prepare(const output_list *list, const options *o, failure *why);

bool outputs_exist(const output_list *list);

#endif
