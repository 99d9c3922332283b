// Writes pictures, in the format that a file's extension names.
#ifndef GNOMON_CLI_IMAGE_H
#define GNOMON_CLI_IMAGE_H

#include "base/failure.h"
#include "scene/scene.h"

// In any case of letters; `extension` has its dot.
bool path_has_extension(const char *path, const char *extension);

// Whether the extension names a format, and one that holds a picture of this size.
bool image_check_format(const char *path, uint32_t width, uint32_t height, failure *why);

// What the format of a path holds. One that names no format holds neither.
bool image_holds_alpha(const char *path);
bool image_holds_linear(const char *path);

// Writes an sRGB picture, whole or not at all. An opaque one is stored without alpha.
bool image_write(const char *path, const scene_image *image, failure *why);

// The same for RGBA floats, in a format that holds linear values.
bool image_write_linear(const char *path, uint32_t width, uint32_t height, const float *pixels, failure *why);

#endif
