// Looks for what a user typed among names, and gathers the nearest in case it is none of them.
#ifndef GNOMON_BASE_NAME_SEARCH_H
#define GNOMON_BASE_NAME_SEARCH_H

#include "base/failure.h"

#include <stddef.h>

#define NEAR_NAME_COUNT 3
#define NEAR_NAME_SIZE 96

typedef enum name_match {
    NAME_DIFFERS,
    NAME_FITS, // It matches in another letter case, or with * standing for any run of characters.
    NAME_EQUALS,
} name_match;

name_match name_compare(const char *typed, const char *name);

// Counts the letters added, dropped, changed or swapped with the next, in any letter case. Returns SIZE_MAX
// for words too far apart to be a slip of the fingers.
size_t name_slips(const char *typed, const char *name);

// It starts zeroed, but for `typed`.
typedef struct name_search {
    const char *typed;
    name_match best;
    struct near_name {
        char text[NEAR_NAME_SIZE];
        size_t distance;
    } nearest[NEAR_NAME_COUNT];
} name_search;

void name_search_consider(name_search *s, const char *name);

// Says that no node, mesh or material has the name that `flag` was given, and suggests the nearest.
failure name_search_explain(const name_search *s, const char *flag);

#endif
