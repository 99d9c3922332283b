// PNG files of 8 bits a channel, compressed on several threads.
#ifndef GNOMON_OUTPUT_PNG_H
#define GNOMON_OUTPUT_PNG_H

#include "output/image.h"

const char *encode_png(FILE *stream, const image_pixels *image, uint32_t threads);

#endif
