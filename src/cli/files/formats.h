// The files that `render` writes for each frame: one for each item of --show, in its own format or that of
// -o.
#ifndef GNOMON_CLI_FILES_FORMATS_H
#define GNOMON_CLI_FILES_FORMATS_H

#include "cli/flags/options.h"

#define ID_OUTPUTS (GNR_OUTPUT_OBJECT_IDS | GNR_OUTPUT_INSTANCE_IDS | GNR_OUTPUT_MATERIAL_IDS)

typedef struct output_file {
    gnr_output output;
    file_kind kind;    // Only a film's is FILE_UNSAID.
    gnr_format format; // Of the pixels that it takes.
    char extension[8]; // It has its dot, and is spelt as in -o where it follows that.
} output_file;

// They are in the order of --show, and no two of one output have the same extension.
typedef struct file_list {
    uint32_t count;
    output_file files[MOST_SHOWN];
} file_list;

// Whether the extension is one that `render` writes.
bool formats_include(const char *path);

// `named` is the file that -o names, or null. Any failure is wrong usage.
bool formats_choose(file_list *list, const options *o, const char *named, failure *why);

// Whether a frame must keep its floats for them.
bool formats_need_floats(const file_list *list);

// Whether --depth-scale applies to it.
bool formats_is_scaled_depth(const output_file *file);

#endif
