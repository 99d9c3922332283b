// Changes to a document that leave it valid JSON, and so reach past the parser.
#ifndef GNOMON_TESTS_GLTF_MUTATE_H
#define GNOMON_TESTS_GLTF_MUTATE_H

#include "base/random.h"

#include <stddef.h>

// Replaces, nudges, copies or removes a few values. Gives the new size, or 0 if the text is no JSON or
// outgrows its capacity.
size_t mutate_json(rng *random, uint8_t *text, size_t size, size_t capacity);

#endif
