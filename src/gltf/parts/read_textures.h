// The images that a texture offers, in the order in which they are tried.
#ifndef GNOMON_GLTF_PARTS_READ_TEXTURES_H
#define GNOMON_GLTF_PARTS_READ_TEXTURES_H

#include "gltf/json.h"

#define MAX_TEXTURE_SOURCES 5

typedef struct texture_sources {
    bool is_read;
    uint32_t count, images[MAX_TEXTURE_SOURCES]; // These index the file's images.
    // If it is not null, the file requires this extension, and so cannot do without the texture.
    const char *required_by;
} texture_sources;

// Returns null after a failure, and for a texture with no image, which gives one warning.
const texture_sources *read_texture_sources(reader *r, entry texture);

#endif
