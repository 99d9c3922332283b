#include "render/cpu/resident/holdings.h"

#include <stdlib.h>

// Embree and the formulas read whole words and vectors, so they may go a little past the end of an array.
#define PADDING 16

typedef struct held {
    struct held *before;
    max_align_t array[];
} held;

void *hold_as(holdings *h, gnr_memory_use use, size_t count, size_t size) {
    held *made = count < SIZE_MAX / 2 / size ? calloc(1, sizeof *made + count * size + PADDING) : NULL;
    if (!made)
        return NULL;
    made->before = h->last;
    h->last = made;
    h->bytes[use] += count * size;
    return made->array;
}

void holdings_free(holdings *h) {
    while (h->last) {
        held *before = h->last->before;
        free(h->last);
        h->last = before;
    }
}
