#include "study/sensors/file/header.h"

#include <string.h>

#define LONGEST_NAME 32

// Keeps the letters and digits, in lower case, up to any unit in brackets.
static void simplify(field f, char name[LONGEST_NAME]) {
    size_t length = 0;
    for (uint32_t i = 0; i < f.length && length + 1 < LONGEST_NAME; i++) {
        char c = f.text[i];
        if (c == '(' || c == '[')
            break;
        if ((c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z'))
            name[length++] = (char)(c | ' ');
    }
    name[length] = '\0';
}

// `words` has a blank before and after each.
static bool is_among(const char *stem, size_t length, const char *words) {
    char wanted[LONGEST_NAME + 2] = " ";
    memcpy(wanted + 1, stem, length);
    wanted[length + 1] = ' ';
    return strstr(words, wanted) != NULL;
}

// Returns the column that a name stands for, or -1. A name is an axis, alone or before or after a stem. Those
// that other things may have too get a greater `doubt`.
static int column_of(const char *name, int *doubt) {
    // These are ParaView's, which come with the normals first.
    static const char *const components[] = {"points0",  "points1",  "points2",
                                             "normals0", "normals1", "normals2"};
    *doubt = 1;
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        if (strcmp(name, components[i]) == 0)
            return i;
    size_t length = strlen(name);
    for (int is_last = 0; is_last < 2 && length > 0; is_last++) {
        int axis = name[is_last ? length - 1 : 0] - 'x';
        const char *stem = is_last ? name : name + 1;
        if (axis < 0)
            continue;
        *doubt = length > 1;
        if (is_among(stem, length - 1,
                     "  p pt pos point points position loc location coord coordinate center centre origin "
                     "sensor m "
                     "mm ft "))
            return axis;
        *doubt = !is_among(stem, length - 1, " n nor norm normal normals normale ");
        if (!*doubt || is_among(stem, length - 1, " d dir direction v vec vector "))
            return 3 + axis;
    }
    static const char letters[] = "ijkuvw";
    const char *letter = length == 1 ? strchr(letters, name[0]) : NULL;
    *doubt = letter && letter - letters < 3 ? 3 : 2;
    return letter ? 3 + (int)(letter - letters) % 3 : -1;
}

header header_read(const record *r, char separator) {
    header h = {0};
    int doubts[SENSOR_COLUMNS] = {0};
    for (int i = 0; i < SENSOR_COLUMNS; i++)
        h.columns[i] = NO_COLUMN;
    // Between blanks, a unit in brackets is not a column of its own, and nor is a % or // that starts the
    // line.
    uint32_t skipped = 0;
    for (uint32_t i = 0; i < r->filled_count && i < RECORD_MOST_FIELDS; i++) {
        char name[LONGEST_NAME];
        simplify(r->fields[i], name);
        skipped += separator == ' ' && !name[0] && strchr(i == 0 ? "([%/" : "([", r->fields[i].text[0]);
        int doubt, column = column_of(name, &doubt);
        if (column < 0)
            continue;
        // The second of two columns named alike, as in x y z x y z, is the normal's.
        if (column < 3 && h.columns[column] != NO_COLUMN && doubt == 0 && doubts[column] == 0) {
            column += 3;
            doubt = 2;
        }
        if (h.columns[column] == NO_COLUMN || doubt < doubts[column]) {
            h.named_count += h.columns[column] == NO_COLUMN;
            h.columns[column] = i - skipped;
            doubts[column] = doubt;
        }
    }
    h.field_count = r->filled_count - skipped;
    return h;
}

header header_read_numbered(const record *r) {
    uint32_t first = r->fields[0].length == 0;
    header h = {.field_count = first + SENSOR_COLUMNS, .named_count = SENSOR_COLUMNS};
    for (uint32_t i = 0; i < SENSOR_COLUMNS; i++) {
        const field *f = &r->fields[first + i];
        if (r->filled_count != h.field_count || f->length != 1 || f->text[0] != (char)('0' + i))
            return (header){0};
        h.columns[i] = first + i;
    }
    return h;
}
