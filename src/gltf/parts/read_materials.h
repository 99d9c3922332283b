// Materials and their textures.
#ifndef GNOMON_GLTF_PARTS_READ_MATERIALS_H
#define GNOMON_GLTF_PARTS_READ_MATERIALS_H

#include "gltf/json.h"

// Adds a material to the scene the first time that it is asked for, and returns its index there. Until
// read_images has run, its slots name the file's textures in place of images.
uint32_t read_material(reader *r, entry material);

#endif
