// Writes pictures, in the format that a file's extension names.
#ifndef GNOMON_OUTPUT_IMAGE_H
#define GNOMON_OUTPUT_IMAGE_H

#include "base/failure.h"

#include <stdint.h>
#include <stdio.h>

// RGBA, top row first: sRGB bytes, or floats for a linear format.
typedef struct image_pixels {
    uint32_t width, height;
    const void *data;
    struct {
        const char *key, *text;
    } note; // A PNG holds it as text, unless the key is null.
} image_pixels;

typedef struct image_format {
    const char *extension;
    // Returns null, or what went wrong in encoding. A failed write shows on the stream.
    const char *(*encode)(FILE *stream, const image_pixels *image, uint32_t threads);
    uint32_t longest_side;
    bool has_alpha, is_linear;
} image_format;

// Null, with the reason, unless the path's extension names a format that holds a picture of this size.
const image_format *image_find_format(const char *path, uint32_t width, uint32_t height, failure *why);

// Writes the file whole or not at all. An opaque PNG is stored without alpha. The bytes do not depend on
// `threads`, which is at least 1.
bool image_write(const char *path, const image_format *format, const image_pixels *image, uint32_t threads,
                 failure *why);

#endif
