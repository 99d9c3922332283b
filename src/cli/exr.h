// Encodes linear pictures as OpenEXR.
#ifndef GNOMON_CLI_EXR_H
#define GNOMON_CLI_EXR_H

#include <stdint.h>
#include <stdio.h>

// Writes RGBA floats, top row first, with no loss. Returns null, or what went wrong in encoding; a failed
// write shows on the stream.
const char *encode_linear_exr(FILE *stream, uint32_t width, uint32_t height, const float *pixels);

#endif
