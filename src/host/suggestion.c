#include "host/suggestion.h"

#include "base/name_search.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

void suggestion_consider(suggestion *s, const char *word) {
    size_t length = strlen(s->typed);
    bool abbreviates = length >= 3 && strncasecmp(s->typed, word, length) == 0;
    size_t distance = abbreviates ? strlen(word) - length : name_slips(s->typed, word);
    if (distance != SIZE_MAX && (!s->best || distance < s->distance)) {
        s->best = word;
        s->distance = distance;
    }
}
