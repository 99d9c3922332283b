// Writes the numbers of an output, for other programs to read: as a NumPy array, or as a PNG of 16 bits.
#ifndef GNOMON_OUTPUT_VALUES_H
#define GNOMON_OUTPUT_VALUES_H

#include "base/failure.h"

#include <stdint.h>

// The top row comes first, and a pixel's channels lie together.
typedef struct value_array {
    uint32_t width, height, channels;
    bool is_integer; // Each is an int32_t, and otherwise a float.
    const void *data;
} value_array;

// Each file appears whole or not at all.
bool values_write_npy(const char *path, const value_array *values, failure *why);

// It takes one channel: ids as integers, or depths as floats, which are multiplied by `depth_scale`. It fails
// if one does not fit.
bool values_write_png(const char *path, const value_array *values, double depth_scale, uint32_t threads,
                      failure *why);

#endif
