// Code outside libgnomon reports an error by filling in a `failure` with one line for the user.
#ifndef GNOMON_BASE_FAILURE_H
#define GNOMON_BASE_FAILURE_H

#include <stdbool.h>

typedef struct failure {
    char message[1024];
} failure;

void failure_set(failure *why, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Sets the message and evaluates to false, so that `return FAIL(why, ...)` ends a function.
#define FAIL(why, ...) (failure_set(why, __VA_ARGS__), false)

#endif
