// The images that the scene's materials use.
#ifndef GNOMON_GLTF_PARTS_READ_IMAGES_H
#define GNOMON_GLTF_PARTS_READ_IMAGES_H

#include "gltf/reader.h"

// Decodes the images on all cores, and points the materials at the scene's images in place of the file's. One
// that cannot be read gives a warning and leaves its slots empty.
void read_images(reader *r);

#endif
