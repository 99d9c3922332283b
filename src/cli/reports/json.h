// Puts text into JSON, and prints JSON.
#ifndef GNOMON_CLI_REPORTS_JSON_H
#define GNOMON_CLI_REPORTS_JSON_H

#include "base/failure.h"

#include <jansson.h>

// Gives a JSON string, or JSON's null for null. Text that is not UTF-8 comes out as terminal_print writes it.
json_t *report_text(const char *text);

// Prints a value on standard output, in ASCII alone. Null stands for a value that memory ran out for.
bool report_print_json(const json_t *value, failure *why);

// Writes the same to a file, whole or not at all.
bool report_write_json(const json_t *value, const char *path, failure *why);

#endif
