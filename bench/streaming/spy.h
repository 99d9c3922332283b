// Stands between gnomon and both the driver and the heap, and counts what passes.
#ifndef GNOMON_BENCH_SPY_H
#define GNOMON_BENCH_SPY_H

#include <gnomon/gnomon.h>

typedef struct tally {
    uint64_t compiles, dispatches, structure_builds, barriers; // These count calls since the program began.
    uint64_t device_bytes, host_bytes;                         // These are held now.
} tally;

extern const VkAllocationCallbacks spy_allocator;

// Sets the descriptor's function loader and allocators.
void spy_on(gn_context_desc *desc);
tally spy_tally(void);

#endif
