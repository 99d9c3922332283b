#include "sky/source.h"

#include <string.h>

bool sky_check_size(int64_t width, int64_t height, failure *why) {
    if (width < 1 || height < 1)
        return FAIL(why, "is %lld x %lld, so it has no texels", (long long)width, (long long)height);
    if (width > SKY_LONGEST_SIDE || height > SKY_LONGEST_SIDE || width * height > SKY_MOST_TEXELS)
        return FAIL(why, "is %lld x %lld, but a sky may have at most %d million texels, and %d along a side",
                    (long long)width, (long long)height, SKY_MOST_TEXELS / 1000000, SKY_LONGEST_SIDE);
    return true;
}

static bool copy_row(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why) {
    (void)cursor, (void)why;
    size_t count = 3 * (size_t)source->width;
    memcpy(colors, (const float *)source->data + row * count, count * sizeof *colors);
    return true;
}

sky_source sky_source_of_floats(const float *colors, uint32_t width, uint32_t height) {
    return (sky_source){.width = width, .height = height, .data = colors, .read_row = copy_row};
}
