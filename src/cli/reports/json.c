#include "cli/reports/json.h"

#include "host/interrupts.h"
#include "host/terminal.h"
#include "output/atomic_file.h"

#include <stdlib.h>

#define STYLE (JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12))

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
    char *text = json_dumps(value, STYLE);
    if (!text)
        return FAIL(why, "out of memory");
    puts(text);
    free(text);
    return true;
}

bool report_write_json(const json_t *value, const char *path, failure *why) {
    char *text = json_dumps(value, STYLE);
    if (!text)
        return FAIL(why, "out of memory");
    atomic_file file;
    interrupts_hold();
    bool ok = atomic_file_open(&file, path, why);
    if (ok)
        fprintf(file.stream, "%s\n", text);
    ok = ok && atomic_file_commit(&file, why);
    interrupts_release();
    free(text);
    return ok;
}
