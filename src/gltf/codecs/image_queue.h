// Decodes a file's images on several threads, and holds little memory beside their pixels.
#ifndef GNOMON_GLTF_CODECS_IMAGE_QUEUE_H
#define GNOMON_GLTF_CODECS_IMAGE_QUEUE_H

#include "gltf/reader.h"

typedef struct queued_image {
    bytes encoded;
    scene_image image;
    const char *problem;           // Why the image cannot be read, or null.
    struct queued_image *original; // An earlier image with the same bytes, which stands for this one.
    bool keeps_bytes;              // Some of its bytes belong to another image too, or may.
    bool is_normal_map;
} queued_image;

// `queue` points into one array, at images that have been measured. This sets `original` where there is one,
// and returns the number of the others, which it moves to the front.
uint32_t image_queue_drop_copies(queued_image **queue, uint32_t count);

// Fills in the pixels, which the caller has allocated, or sets `problem`. It reorders the queue. The encoded
// bytes must be on the heap, and their contents are lost unless they are kept.
void image_queue_decode(queued_image **queue, uint32_t count, uint32_t threads);

#endif
