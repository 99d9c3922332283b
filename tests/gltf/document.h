// Builds one small glTF document at a time, and saves it in a folder that is removed when the program ends.
#ifndef GNOMON_TESTS_GLTF_DOCUMENT_H
#define GNOMON_TESTS_GLTF_DOCUMENT_H

#include "gltf/data/component.h"

#include <jansson.h>
#include <stdint.h>

#define PRIMITIVE "meshes/0/primitives/0"

// Starts again with one node that draws the triangle (0 0 0) (1 0 0) (0 1 0) from accessors[0].
void start_document(void);

// Sets the value at a path such as "nodes/0/mesh", making what leads to it. The text is JSON with ' for ".
void set(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));
void append(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Each appends one element to its list and returns its index.
int add_view(const void *data, size_t size);
int add_accessor(const char *shape, component type, const void *data, size_t size);
int add_file_image(const void *data, size_t size); // with a texture of the same index

// Adds a channel of KHR_animation_pointer to the first animation, with a sampler of these two accessors.
void add_pointer_channel(const char *pointer, const char *interpolation, int times, int values);

#define ARRAY(type, ...) (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__})
#define FLOATS(shape, ...) add_accessor(shape, COMPONENT_F32, ARRAY(float, __VA_ARGS__))
#define BYTES(shape, ...) add_accessor(shape, COMPONENT_U8, ARRAY(uint8_t, __VA_ARGS__))

typedef enum image_format {
    IMAGE_PNG,
    IMAGE_JPEG,
    IMAGE_WEBP
} image_format;
int add_image(image_format format, uint32_t width, uint32_t height, const uint8_t *rgba);

typedef struct blob {
    uint8_t *data;
    size_t size;
} blob;

// The document as binary glTF, or as JSON with its buffer in a data URI. The caller frees the data.
blob document_as_binary(void);
blob document_as_text(void);

// The document's buffer, which a test may change in place.
blob document_buffer(void);

// Each path holds until the next call of either.
const char *path_of(const char *name);
const char *write_file(const char *name, const void *data, size_t size);

#endif
