#include "cli/reports/json.h"

#include "host/terminal.h"

#include <stdlib.h>

json_t *report_text(const char *text) {
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (value)
        return value;
    char *printed = NULL;
    size_t size;
    FILE *stream = open_memstream(&printed, &size);
    if (!stream)
        return NULL;
    terminal_print(stream, text);
    if (fclose(stream) == 0)
        value = json_string(printed);
    free(printed);
    return value;
}

bool report_print_json(const json_t *value, failure *why) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    if (!text)
        return FAIL(why, "out of memory");
    puts(text);
    free(text);
    return true;
}
