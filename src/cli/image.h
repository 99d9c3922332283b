// Writes pictures, in the format that a file's extension names.
#ifndef GNOMON_CLI_IMAGE_H
#define GNOMON_CLI_IMAGE_H

#include "base/failure.h"
#include "scene/scene.h"

// In any case of letters; `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);

// Whether the extension names a format, and one that holds a picture of this size.
bool image_check_format(const char *path, uint32_t width, uint32_t height, failure *why);

// Writes an sRGB picture, whole or not at all. An opaque one is stored without alpha.
bool image_write(const char *path, const scene_image *image, failure *why);

#endif
