// Notices changes to plain data.
#ifndef GNOMON_BASE_REFRESH_H
#define GNOMON_BASE_REFRESH_H

#include <stdbool.h>
#include <string.h>

// Copies `fresh` over `known`, and returns whether that changed it.
static inline bool refresh(void *known, const void *fresh, size_t size) {
    bool differs = memcmp(known, fresh, size) != 0;
    if (differs)
        memcpy(known, fresh, size);
    return differs;
}

#endif
