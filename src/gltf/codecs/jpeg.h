// Decodes JPEG, with the harmless flaws that cameras and tools leave in it.
#ifndef GNOMON_GLTF_CODECS_JPEG_H
#define GNOMON_GLTF_CODECS_JPEG_H

#include "gltf/reader.h"

// Measures an image that has no pixels yet, and decodes one that has. Returns null, or the cause of its
// failure.
const char *jpeg_run(bytes encoded, scene_image *image);

#endif
