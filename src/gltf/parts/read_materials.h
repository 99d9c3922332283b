// Materials and their textures.
#ifndef GNOMON_GLTF_PARTS_READ_MATERIALS_H
#define GNOMON_GLTF_PARTS_READ_MATERIALS_H

#include "gltf/json.h"

// No fringes of iridescence show past these, and their squares stay finite.
#define MOST_FILM_IOR 1e3f
#define MOST_FILM_THICKNESS 1e6f

// Adds a material to the scene the first time that it is asked for, and returns its index there. Until
// read_images has run, its slots name the file's textures in place of images.
uint32_t read_material(reader *r, entry material);

// These read the values of PROPERTY_EMISSION, and of PROPERTY_UV_TRANSFORM from a reference to a texture.
void read_emission_parts(reader *r, const json_t *material, float parts[4]);
void read_uv_transform_parts(reader *r, const json_t *reference, double parts[5]);

#endif
