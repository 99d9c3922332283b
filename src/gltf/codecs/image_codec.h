// Decodes PNG, JPEG, WebP and KTX2 to 8-bit RGBA, and tells them apart by content. It is safe on any thread.
#ifndef GNOMON_GLTF_CODECS_IMAGE_CODEC_H
#define GNOMON_GLTF_CODECS_IMAGE_CODEC_H

#include "gltf/reader.h"

// Each returns null, or the cause of its failure. codec_measure fills in the size. codec_decode fills in the
// pixels, which the caller has allocated and zeroed for that size. A normal map with no Z is given one.
const char *codec_measure(bytes encoded, scene_image *image);
const char *codec_decode(bytes encoded, bool is_normal_map, scene_image *image);

#endif
