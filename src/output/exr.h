// Encodes linear pictures as OpenEXR.
#ifndef GNOMON_OUTPUT_EXR_H
#define GNOMON_OUTPUT_EXR_H

#include "output/image.h"

// Writes RGBA floats, top row first, with no loss. Returns null, or what went wrong in encoding; a failed
// write shows on the stream.
const char *encode_exr(FILE *stream, const image_pixels *image, uint32_t threads);

#endif
