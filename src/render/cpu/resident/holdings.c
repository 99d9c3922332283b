#include "render/cpu/resident/holdings.h"

#include <stdlib.h>
#include <string.h>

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

bool hold_more(holdings *h, void *pointer, size_t count, size_t capacity, size_t size) {
    void *old, *made = hold_as(h, GNR_MEMORY_GEOMETRY, capacity, size);
    if (!made)
        return false;
    memcpy(&old, pointer, sizeof old);
    if (old)
        memcpy(made, old, count * size);
    memcpy(pointer, &made, sizeof made);
    return true;
}

void holdings_free(holdings *h) {
    while (h->last) {
        held *before = h->last->before;
        free(h->last);
        h->last = before;
    }
}
