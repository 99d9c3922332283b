// Includes cmocka after the headers that it requires, and adds a few helpers.
#ifndef GNOMON_TESTS_UNIT_H
#define GNOMON_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_near(value, expected, tolerance)                                                        \
    do {                                                                                               \
        double got_ = (value), wanted_ = (expected);                                                   \
        if (!(fabs(got_ - wanted_) <= (tolerance)))                                                    \
            fail_msg("%s is %.9g, not within %g of %.9g", #value, got_, (double)(tolerance), wanted_); \
    } while (0)

// Allocates zeroed memory, which the caller frees. It aborts rather than return null.
static inline void *zeroed(size_t count, size_t size) {
    void *memory = calloc(count * size + 1, 1);
    if (!memory)
        abort();
    return memory;
}

// Selects cases from the command line. A pattern with * and ? names the cases to run, and `--except PATTERN`
// names those to leave out.
static inline void choose_tests(int argc, char **argv) {
    if (argc > 2 && strcmp(argv[1], "--except") == 0)
        cmocka_set_skip_filter(argv[2]);
    else if (argc > 1)
        cmocka_set_test_filter(argv[1]);
}

#endif
