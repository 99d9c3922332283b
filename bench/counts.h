// Reads the counts that flags take.
#ifndef GNOMON_BENCH_COUNTS_H
#define GNOMON_BENCH_COUNTS_H

#include <stdint.h>
#include <stdlib.h>

// Reads a number from 1 to `most` that `last` follows, and gives the rest of the text, or null.
static inline const char *read_count(const char *text, char last, long most, uint32_t *count) {
    char *end;
    long value = strtol(text, &end, 10);
    *count = (uint32_t)value;
    return *end == last && value >= 1 && value <= most ? end + 1 : NULL;
}

#endif
