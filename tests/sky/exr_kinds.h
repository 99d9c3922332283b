// Writes a map in the ways that OpenEXR allows.
#ifndef GNOMON_TESTS_SKY_EXR_KINDS_H
#define GNOMON_TESTS_SKY_EXR_KINDS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EXR_COMPRESSIONS 10

typedef struct exr_kind {
    int compression;
    bool is_half, is_tiled, is_bottom_up, is_chroma, is_cube, is_xyz;
    int corner;           // Both windows start this far from the origin, each way.
    int hidden;           // The display window has this many more rows below the data.
    const char *channels; // They take red, green, blue and then ones. A space ends each name.
} exr_kind;

void write_exr_kind(const char *path, exr_kind kind, const float *colors, int width, int height);

#ifdef __cplusplus
}
#endif

#endif
