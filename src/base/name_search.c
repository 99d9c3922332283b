#include "base/name_search.h"

#include "base/integers.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_SLIPPED 64

// No locale has a say, so a name matches on every machine or on none.
static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

// Only the last * ever has to take more, which bounds the time by the product of the lengths.
static bool fits(const char *pattern, const char *name) {
    const char *after_star = NULL, *taken_to = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken_to = name;
        } else if (lower(*pattern) == lower(*name)) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++taken_to;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

name_match name_compare(const char *typed, const char *name) {
    if (strcmp(typed, name) == 0)
        return NAME_EQUALS;
    return fits(typed, name) ? NAME_FITS : NAME_DIFFERS;
}

// This is the Damerau-Levenshtein distance.
size_t name_slips(const char *typed, const char *name) {
    size_t rows = strlen(typed), columns = strlen(name), most = (rows + 1) / 3;
    if (rows > LONGEST_SLIPPED || columns > LONGEST_SLIPPED || columns > rows + most || rows > columns + most)
        return SIZE_MAX;
    uint32_t d[LONGEST_SLIPPED + 1][LONGEST_SLIPPED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            d[i][j] = (uint32_t)(i + j);
            if (i > 0 && j > 0)
                d[i][j] = min_u32(min_u32(d[i - 1][j], d[i][j - 1]) + 1,
                                  d[i - 1][j - 1] + (lower(typed[i - 1]) != lower(name[j - 1])));
            if (i > 1 && j > 1 && lower(typed[i - 1]) == lower(name[j - 2]) &&
                lower(typed[i - 2]) == lower(name[j - 1]))
                d[i][j] = min_u32(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[rows][columns] <= most ? d[rows][columns] : SIZE_MAX;
}

// A name that holds the typed word is near too, but comes after every slip.
static size_t distance_to(const char *typed, const char *name) {
    size_t slips = name_slips(typed, name);
    char within[NEAR_NAME_SIZE];
    if (slips != SIZE_MAX || strlen(typed) < 3 || strlen(typed) + 3 > sizeof within)
        return slips;
    snprintf(within, sizeof within, "*%s*", typed);
    return fits(within, name) ? LONGEST_SLIPPED + strlen(name) : SIZE_MAX;
}

void name_search_consider(name_search *s, const char *name) {
    name_match match = name_compare(s->typed, name);
    s->best = match > s->best ? match : s->best;
    if (s->best != NAME_DIFFERS || strlen(name) >= NEAR_NAME_SIZE)
        return;
    size_t distance = distance_to(s->typed, name);
    for (size_t i = 0; distance != SIZE_MAX && i < NEAR_NAME_COUNT; i++) {
        struct near_name *place = &s->nearest[i];
        if (strcmp(place->text, name) == 0)
            return;
        if (place->text[0] && place->distance <= distance)
            continue;
        memmove(place + 1, place, (NEAR_NAME_COUNT - 1 - i) * sizeof *place);
        snprintf(place->text, sizeof place->text, "%s", name);
        place->distance = distance;
        return;
    }
}

failure name_search_explain(const name_search *s, const char *flag) {
    failure why;
    failure_set(&why, "%s '%.200s': no node, mesh or material has that name; ", flag, s->typed);
    for (size_t i = 0; i < NEAR_NAME_COUNT && s->nearest[i].text[0]; i++)
        failure_set(&why, "%s%s '%s'", why.message, i ? " or" : "did you mean", s->nearest[i].text);
    failure_set(&why, "%s%s", why.message, s->nearest[0].text[0] ? "?" : "'gnomon info' lists the names");
    return why;
}
