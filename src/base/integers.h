// Arithmetic on sizes and counts.
#ifndef GNOMON_BASE_INTEGERS_H
#define GNOMON_BASE_INTEGERS_H

#include <stdint.h>

static inline uint32_t divide_up(uint32_t value, uint32_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

#endif
