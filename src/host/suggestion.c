#include "host/suggestion.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#define LONGEST_WORD 32

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// The Damerau-Levenshtein distance: letters added, dropped, changed, or swapped with the next.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t d[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            d[i][j] = i + j;
            if (i > 0 && j > 0)
                d[i][j] =
                    smaller(smaller(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                d[i][j] = smaller(d[i][j], d[i - 2][j - 2] + 1);
        }
    }
    return d[a_length][b_length];
}

void suggestion_consider(suggestion *s, const char *word) {
    size_t typed_length = strlen(s->typed), length = strlen(word);
    if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
        return;
    char typed[LONGEST_WORD] = "";
    for (size_t i = 0; i < typed_length; i++)
        typed[i] = (char)tolower((unsigned char)s->typed[i]);
    size_t distance = edit_distance(typed, typed_length, word, length);
    bool abbreviates = typed_length >= 3 && strncmp(typed, word, typed_length) == 0;
    if ((abbreviates || distance <= (typed_length + 1) / 3) && (!s->best || distance < s->distance)) {
        s->best = word;
        s->distance = distance;
    }
}
