// What scene.h and gltf.h promise of a load, whatever the file held.
#ifndef GNOMON_TESTS_GLTF_PROMISES_H
#define GNOMON_TESTS_GLTF_PROMISES_H

#include "gltf/gltf.h"

// Gives null, or the first promise that the scene breaks. Reads all of its memory, and plays its animations.
const char *broken_promise(scene *s);

// Loads these bytes as a service would, confined and with little memory. Gives null, or the broken promise.
const char *load_untrusted(const uint8_t *data, size_t size, bool *loaded);

#endif
