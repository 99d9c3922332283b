// Starts to fetch memory that is needed soon. Moving many instances otherwise waits for it most of the time.
#ifndef GNOMON_BASE_PREFETCH_H
#define GNOMON_BASE_PREFETCH_H

#include <stddef.h>

#define CACHE_LINE 64

// It is a macro, since compilers drop a call to a function that does nothing else.
#ifdef __GNUC__
#define PREFETCH(start, size)                                   \
    for (size_t line_ = 0; line_ < (size); line_ += CACHE_LINE) \
    __builtin_prefetch((const char *)(start) + line_)
#else
#define PREFETCH(start, size) ((void)(start))
#endif

#endif
