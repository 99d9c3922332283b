// An equirectangular image that is read a row at a time, so that a large one need never be held whole.
#ifndef GNOMON_SKY_SOURCE_H
#define GNOMON_SKY_SOURCE_H

#include "base/failure.h"

#include <stdint.h>

#define SKY_MOST_TEXELS 170000000
#define SKY_LONGEST_SIDE 32767

typedef struct sky_source sky_source;
struct sky_source {
    uint32_t width, height;
    const void *data;
    // Writes three floats for each texel of a row. Several threads may read at once. Each has a `cursor` of
    // its own, which starts null.
    bool (*read_row)(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why);
    void (*close_cursor)(void *cursor); // It may be null.
    void (*close)(sky_source *source);  // It may be null.
};

// Fails for an image that is empty or past the limits.
bool sky_check_size(int64_t width, int64_t height, failure *why);

// It borrows the colours, which are three floats for each texel.
sky_source sky_source_of_floats(const float *colors, uint32_t width, uint32_t height);

#endif
