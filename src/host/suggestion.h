// Finds what a mistyped word was meant to be.
#ifndef GNOMON_HOST_SUGGESTION_H
#define GNOMON_HOST_SUGGESTION_H

#include <stddef.h>

typedef struct suggestion {
    const char *typed;
    const char *best; // It is null while no word is near enough.
    size_t distance;
} suggestion;

void suggestion_consider(suggestion *s, const char *word);

#endif
