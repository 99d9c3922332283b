// Reads a benchmark's flags.
#ifndef GNOMON_BENCH_FLAGS_H
#define GNOMON_BENCH_FLAGS_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Reads a number from 1 to `most` that `last` follows, and gives the rest of the text, or null.
static inline const char *read_count(const char *text, char last, long most, uint32_t *count) {
    char *end;
    long value = strtol(text, &end, 10);
    *count = (uint32_t)value;
    return *end == last && value >= 1 && value <= most ? end + 1 : NULL;
}

// Returns false if the value is wrong.
typedef bool flag_reader(int flag, char *value, void *into);

// Gives each flag to `read`. It prints the usage and returns false at a wrong flag, or at one whose key is
// '?'.
static inline bool read_flags(int count, char **arguments, const struct option *flags, const char *usage,
                              flag_reader *read, void *into) {
    bool ok = true;
    for (int flag, index; ok && (flag = getopt_long(count, arguments, "", flags, &index)) != -1;) {
        ok = flag != '?' && read(flag, optarg, into);
        if (!ok && flag != '?')
            fprintf(stderr, "--%s has a wrong value\n", flags[index].name);
    }
    if (ok && optind == count)
        return true;
    fprintf(stderr, "usage: %s [flags]\n%s", arguments[0], usage);
    return false;
}

#endif
