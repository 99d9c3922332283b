// Owns a CPU renderer's arrays, and counts their bytes.
#ifndef GNOMON_CPU_RESIDENT_HOLDINGS_H
#define GNOMON_CPU_RESIDENT_HOLDINGS_H

#include <gnomon/render.h>

typedef struct holdings {
    struct held *last;
    uint64_t bytes[GNR_MEMORY_COUNT];
} holdings;

// Returns a zeroed array that lasts until holdings_free, or null if memory runs out.
void *hold_as(holdings *h, gnr_memory_use use, size_t count, size_t size);
void holdings_free(holdings *h);

// Points `*pointer` at a copy of its `count` elements, with room for `capacity`. The old array is held to the
// end, so grow it by doubling. Returns false if memory runs out.
bool hold_more(holdings *h, void *pointer, size_t count, size_t capacity, size_t size);

// These set a pointer to such an array of geometry, and evaluate to whether there was room.
// NOLINTBEGIN(bugprone-sizeof-expression): some arrays hold pointers
#define HOLD(h, pointer, count) \
    (((pointer) = hold_as(h, GNR_MEMORY_GEOMETRY, count, sizeof *(pointer))) != NULL)
#define HOLD_MORE(h, pointer, count, capacity) hold_more(h, &(pointer), count, capacity, sizeof *(pointer))
// NOLINTEND(bugprone-sizeof-expression)

// Gives a pointer as a record's POINTER holds it.
static inline uint64_t address_of(const void *pointer) {
    return (uintptr_t)pointer;
}

#endif
