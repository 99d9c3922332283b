// A table for each scene, with a column for each combination.
#include "cli/reports/results.h"

#include "host/terminal.h"

#include <string.h>

#define LABEL_WIDTH 24
#define CELL_WIDTH 18

typedef struct table {
    FILE *stream;
    const json_t *results;
    size_t first, end;
} table;

// The value at `group`.`key`, or at `key` with no group.
static const json_t *value_at(const table *t, size_t column, const char *group, const char *key) {
    const json_t *result = json_array_get(t->results, column);
    return json_object_get(group ? json_object_get(result, group) : result, key);
}

static void print_cell(FILE *stream, const json_t *value, double scale) {
    if (json_is_object(value)) {
        double width = json_number_value(json_object_get(value, "p75")) -
                       json_number_value(json_object_get(value, "p25"));
        char cell[64];
        snprintf(cell, sizeof cell, "%.3f (%.3f)", json_number_value(json_object_get(value, "median")),
                 width);
        fprintf(stream, " %*s", CELL_WIDTH, cell);
    } else if (json_is_number(value)) {
        int decimals = json_is_real(value) || scale != 1 ? 2 : 0;
        fprintf(stream, " %*.*f", CELL_WIDTH, decimals, json_number_value(value) * scale);
    } else {
        fprintf(stream, " %*s", CELL_WIDTH, json_is_string(value) ? json_string_value(value) : "-");
    }
}

// The label is the key, with spaces. A row that no column has is left out.
static void print_row(const table *t, const char *group, const char *key, double scale) {
    bool wanted = false;
    for (size_t column = t->first; column < t->end; column++)
        wanted |= value_at(t, column, group, key) != NULL;
    if (!wanted)
        return;
    char label[LABEL_WIDTH + 1];
    snprintf(label, sizeof label, "%s%s", group ? "  " : "", key);
    for (char *gap = strchr(label, '_'); gap; gap = strchr(gap, '_'))
        *gap = ' ';
    fprintf(t->stream, "%-*s", LABEL_WIDTH, strcmp(key, "memory_bytes") == 0 ? "memory, MB" : label);
    for (size_t column = t->first; column < t->end; column++)
        print_cell(t->stream, value_at(t, column, group, key), scale);
    fputc('\n', t->stream);
}

static void print_group(const table *t, const char *heading, const char *group, double scale) {
    json_t *members = NULL;
    for (size_t column = t->first; column < t->end && !members; column++)
        members = json_object_get(json_array_get(t->results, column), group);
    if (members)
        fputs(heading, t->stream);
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at))
        print_row(t, group, json_object_iter_key(at), scale);
}

static void print_table(const table *t) {
    static const char *const combination_keys[] = {"tracer",  "visibility",  "shadows", "sky_rays",
                                                   "samples", "light_lists", "culling"};
    static const char *const count_keys[] = {"shadow_rays", "rays_per_covered_pixel", "traced_sky_rays",
                                             "instances_drawn", "instances_culled"};
    fputc('\n', t->stream);
    terminal_print(t->stream, json_string_value(value_at(t, t->first, NULL, "scene")));
    fprintf(t->stream, ", %.0fx%.0f, frames: %.0f\n", json_number_value(value_at(t, t->first, NULL, "width")),
            json_number_value(value_at(t, t->first, NULL, "height")),
            json_number_value(value_at(t, t->first, NULL, "frames")));
    for (size_t i = 0; i < sizeof combination_keys / sizeof *combination_keys; i++)
        print_row(t, NULL, combination_keys[i], 1);
    print_group(t, "median ms (interquartile range)\n", "times_ms", 1);
    print_group(t, "saved run\n", "baseline", 1);
    for (size_t i = 0; i < sizeof count_keys / sizeof *count_keys; i++)
        print_row(t, NULL, count_keys[i], 1);
    print_row(t, NULL, "memory_bytes", 1e-6);
    print_group(t, "", "memory_bytes_by_use", 1e-6);
}

void results_print(FILE *stream, const json_t *report) {
    terminal_print(stream, json_string_value(json_object_get(report, "device")));
    fputs(", ", stream);
    terminal_print(stream, json_string_value(json_object_get(report, "driver")));
    json_int_t threads = json_integer_value(json_object_get(report, "threads"));
    if (threads > 0)
        fprintf(stream, ", threads: %" JSON_INTEGER_FORMAT, threads);
    fputc('\n', stream);
    table t = {.stream = stream, .results = json_object_get(report, "results")};
    for (; t.first < json_array_size(t.results); t.first = t.end) {
        while (json_equal(value_at(&t, t.first, NULL, "scene"), value_at(&t, t.end, NULL, "scene")))
            t.end++;
        print_table(&t);
    }
}
