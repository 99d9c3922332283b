// The images that the scene's materials use.
#ifndef GNOMON_GLTF_PARTS_READ_IMAGES_H
#define GNOMON_GLTF_PARTS_READ_IMAGES_H

#include "gltf/reader.h"

// Until now, the `image` of a material's slot is the index of one of the file's textures. This decodes their
// images on all cores, and points the slots at the scene's. An image that cannot be read gives a warning, and
// its texture's next one is tried. A texture with none left fails if it is required, and else is left out.
void read_images(reader *r);

#endif
