#include "cli/study/table.h"

#include "base/integers.h"
#include "base/threads.h"
#include "cli/study/digits.h"
#include "host/interrupts.h"
#include "host/terminal.h"
#include "output/atomic_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Threads each format a slice of rows at a time, and a round of slices is then written in order.
#define SLICE_ROWS 1024
#define ROUND_SLICES 128
#define MOST_NUMBER_BYTES ((7 + MOST_COLUMNS) * (MOST_DIGITS + 1) + 1) // Of one row.

typedef struct slice {
    char *text;
    size_t size, capacity;
    bool lacks_memory;
} slice;

struct table {
    table_desc desc;
    atomic_file file;
    char **cells; // Each surface's name as a cell, once it has been needed. Only a grid has them.
    const sensor_run *run;
    uint32_t round_start;
    slice slices[ROUND_SLICES];
};

// Gives a name with no line break and no broken character, or null. The caller frees it.
static char *make_printable(const char *name) {
    const char *at = name;
    while (isprint((unsigned char)*at))
        at++;
    if (!*at)
        return strdup(name);
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    terminal_print(stream, name);
    if (fclose(stream) == 0)
        return text;
    free(text);
    return NULL;
}

// Such as 007, 1-2 or 2E1, which a spreadsheet would turn into another number or a date, even in quotes.
static bool looks_numeric(const char *text) {
    size_t length = strspn(text, "0123456789.,/:-+eE ");
    return isdigit((unsigned char)text[0]) && !text[length] && isdigit((unsigned char)text[length - 1]);
}

// An apostrophe keeps a spreadsheet from running a name as a formula. Where semicolons part the cells, as in
// much of Europe, one could also start after a semicolon.
static char *make_cell(const char *name) {
    char *text = make_printable(name), *cell = text ? malloc(2 * strlen(text) + 4) : NULL, *to = cell;
    if (cell) {
        bool may_start_formula = true;
        *to++ = '"';
        if (looks_numeric(text))
            *to++ = '\'';
        for (const char *from = text; *from; from++) {
            if (may_start_formula && strchr("=+-@", *from))
                *to++ = '\'';
            if (*from == '"')
                *to++ = '"';
            *to++ = *from;
            may_start_formula = *from == ';' || (may_start_formula && (*from == ' ' || *from == '"'));
        }
        memcpy(to, "\"", 2);
    }
    free(text);
    return cell;
}

static bool make_cells(table *t, const gnr_sensor_range *sensors) {
    for (uint32_t i = 0; t->cells && i < sensors->count; i++) {
        uint32_t surface = sensors->surfaces[i];
        if (!t->cells[surface])
            t->cells[surface] = make_cell(t->desc.sensors->surface_names[surface]);
        if (!t->cells[surface])
            return false;
    }
    return true;
}

static char *end_cell(char *text) {
    *text = ',';
    return text + 1;
}

static char *format_row(const table *t, size_t row, char *text) {
    const gnr_sensor_range *sensors = &t->run->sensors;
    const double *p = sensors->positions + 3 * row;
    const float *n = sensors->normals + 3 * row;
    bool is_z_up = t->desc.is_z_up;
    const double position[3] = {p[0], is_z_up ? -p[2] : p[1], is_z_up ? p[1] : p[2]};
    const float normal[3] = {n[0], is_z_up ? -n[2] : n[1], is_z_up ? n[1] : n[2]};
    for (int i = 0; i < 3; i++)
        text = end_cell(digits_of_double(text, position[i]));
    for (int i = 0; i < 3; i++)
        text = end_cell(digits_of_float(text, normal[i]));
    if (t->cells) {
        text = end_cell(stpcpy(text, t->cells[sensors->surfaces[row]]));
        text = end_cell(digits_of_float(text, sensors->areas[row]));
    }
    for (uint32_t i = 0; i < t->desc.columns->count; i++)
        text = end_cell(digits_of_float(text, run_column(t->run, &t->desc.columns->columns[i])[row]));
    text[-1] = '\n';
    return text;
}

static bool make_room(slice *s, size_t bytes) {
    if (s->size + bytes <= s->capacity)
        return true;
    size_t capacity = 2 * (s->size + bytes);
    char *text = realloc(s->text, capacity);
    if (text)
        *s = (slice){text, s->size, capacity, false};
    return text != NULL;
}

static void format_slice(void *user, uint32_t index) {
    table *t = user;
    const gnr_sensor_range *sensors = &t->run->sensors;
    // It is a copy, since the slices of other threads share its cache line.
    slice s = t->slices[index];
    uint32_t first = t->round_start + index * SLICE_ROWS, end = min_u32(first + SLICE_ROWS, sensors->count);
    s.size = 0;
    for (uint32_t row = first; row < end && !s.lacks_memory; row++) {
        if (make_room(&s, MOST_NUMBER_BYTES + (t->cells ? strlen(t->cells[sensors->surfaces[row]]) : 0)))
            s.size = (size_t)(format_row(t, row, s.text + s.size) - s.text);
        else
            s.lacks_memory = true;
    }
    t->slices[index] = s;
}

bool table_add(table *t, const sensor_run *run, failure *why) {
    if (!make_cells(t, &run->sensors))
        return FAIL(why, "out of memory");
    t->run = run;
    uint32_t threads = gn_thread_count(t->desc.threads);
    for (t->round_start = 0; t->round_start < run->sensors.count;
         t->round_start += ROUND_SLICES * SLICE_ROWS) {
        uint32_t count = min_u32((run->sensors.count - t->round_start - 1) / SLICE_ROWS + 1, ROUND_SLICES);
        gn_parallel_for(threads, count, format_slice, t);
        for (const slice *s = t->slices; s < t->slices + count; s++) {
            if (s->lacks_memory)
                return FAIL(why, "out of memory");
            if (fwrite(s->text, 1, s->size, t->file.stream) != s->size)
                return FAIL(why, "cannot write %s: %s", t->desc.path, strerror(errno));
        }
    }
    return true;
}

static bool open_file(table *t, failure *why) {
    interrupts_hold();
    bool ok = atomic_file_open(&t->file, t->desc.path, why);
    if (ok)
        interrupts_would_remove(t->file.hidden);
    interrupts_release();
    return ok;
}

table *table_create(const table_desc *desc, failure *why) {
    table *t = calloc(1, sizeof *t);
    bool has_areas = desc->sensors->has_areas;
    if (t) {
        t->desc = *desc;
        t->cells = has_areas ? calloc(desc->sensors->surface_count, sizeof *t->cells) : NULL;
    }
    if (!(t && (t->cells || !has_areas) ? open_file(t, why) : FAIL(why, "out of memory"))) {
        table_destroy(t);
        return NULL;
    }
    fprintf(t->file.stream, "x,y,z,nx,ny,nz%s", has_areas ? ",surface,area" : "");
    for (uint32_t i = 0; i < desc->columns->count; i++)
        fprintf(t->file.stream, ",%s", desc->columns->columns[i].name);
    fputc('\n', t->file.stream);
    return t;
}

bool table_commit(table *t, failure *why) {
    bool ok = atomic_file_commit(&t->file, why);
    interrupts_would_remove(NULL);
    return ok;
}

void table_destroy(table *t) {
    if (!t)
        return;
    if (t->file.stream) {
        atomic_file_discard(&t->file);
        interrupts_would_remove(NULL);
    }
    for (uint32_t i = 0; t->cells && i < t->desc.sensors->surface_count; i++)
        free(t->cells[i]);
    free(t->cells);
    for (int i = 0; i < ROUND_SLICES; i++)
        free(t->slices[i].text);
    free(t);
}
