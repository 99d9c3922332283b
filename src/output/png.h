// PNG files, compressed on several threads.
#ifndef GNOMON_OUTPUT_PNG_H
#define GNOMON_OUTPUT_PNG_H

#include "output/image.h"

const char *encode_png(FILE *stream, const image_pixels *image, uint32_t threads);

// The pixels are a uint16_t each. No chunk gives them a gamma or a colour space, so readers leave them alone.
const char *encode_grey_png(FILE *stream, const image_pixels *image, uint32_t threads);

#endif
