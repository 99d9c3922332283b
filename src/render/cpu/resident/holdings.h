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

// Sets a pointer to such an array of geometry, and evaluates to whether there was room.
// NOLINTBEGIN(bugprone-sizeof-expression): some arrays hold pointers
#define HOLD(h, pointer, count) \
    (((pointer) = hold_as(h, GNR_MEMORY_GEOMETRY, count, sizeof *(pointer))) != NULL)
// NOLINTEND(bugprone-sizeof-expression)

// Gives a pointer as a record's POINTER holds it.
static inline uint64_t address_of(const void *pointer) {
    return (uintptr_t)pointer;
}

#endif
