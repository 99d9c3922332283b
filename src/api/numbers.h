// Hands out the host's numbers for one kind of object. The lowest free number is always taken first, so the
// numbers stay as few as the objects.
#ifndef GNOMON_API_NUMBERS_H
#define GNOMON_API_NUMBERS_H

#include "api/arguments.h"

// It starts zeroed.
typedef struct numbers {
    uint32_t *holds; // A number is free while nothing holds it.
    uint32_t count, capacity;
    uint32_t free_count, lowest_free; // No number below `lowest_free` is free.
} numbers;

void numbers_destroy(numbers *n);

// Makes room for every number below `end`, so that holding them cannot fail.
bool numbers_reserve(numbers *n, uint32_t end, failure *why);

// Finds the lowest free number and makes room for it, without holding it.
bool numbers_find_free(numbers *n, const char *plural, uint32_t *number, failure *why);

void numbers_hold(numbers *n, uint32_t number);
void numbers_release(numbers *n, uint32_t number);

// Holds each new number below `end` once.
bool numbers_extend(numbers *n, uint32_t end, failure *why);

// Fails for a number that is free. `noun` is the singular of what they number.
bool numbers_check(const numbers *n, const char *field, uint32_t number, const char *noun, failure *why);

#endif
