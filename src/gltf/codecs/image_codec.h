// PNG, JPEG and WebP, told apart by content, decoded to 8-bit RGBA. Safe on any thread.
#ifndef GNOMON_GLTF_CODECS_IMAGE_CODEC_H
#define GNOMON_GLTF_CODECS_IMAGE_CODEC_H

#include "gltf/reader.h"

// Each gives null, or else the cause of its failure. The first fills in the size; the second the pixels,
// which the caller has allocated and zeroed for that size.
const char *codec_measure(bytes encoded, scene_image *image);
const char *codec_decode(bytes encoded, scene_image *image);

#endif
