// The state of one load, its messages and its memory.
//
// The first failure sticks. After it every getter still returns a harmless value and every allocation is
// null, so a function reads all its fields and tests `failed` once, before it relies on them.
#ifndef GNOMON_GLTF_READER_H
#define GNOMON_GLTF_READER_H

#include "gltf/gltf.h"

#include <jansson.h>
#include <limits.h>

typedef struct bytes {
    uint8_t *data;
    size_t size;
} bytes;

// These are the arrays of a file that its indices point into.
typedef enum list {
    LIST_ACCESSORS,
    LIST_ANIMATIONS,
    LIST_BUFFERS,
    LIST_VIEWS,
    LIST_CAMERAS,
    LIST_IMAGES,
    LIST_MATERIALS,
    LIST_MESHES,
    LIST_NODES,
    LIST_SAMPLERS,
    LIST_SCENES,
    LIST_SKINS,
    LIST_TEXTURES,
    LIST_LIGHTS,
    LIST_VARIANTS,
    LIST_COUNT,
} list;

typedef struct reader {
    const char *path;
    gltf_options options;
    scene *scene;
    failure *why;
    bool failed;
    uint64_t memory_used, triangles_read, points_read;
    double point_share; // This share of every cloud is drawn.
    struct scratch *scratch;

    int file; // It stays open, so that the binary chunk is read only once it is needed.
    uint64_t chunk_offset, chunk_size;
    bool has_chunk;
    // URIs start from `folder` and must stay inside `asset_root`. Links in both are resolved.
    char folder[PATH_MAX], asset_root[PATH_MAX];

    json_t *root;
    json_t *required_extensions; // Their names are its keys.
    json_t *lists[LIST_COUNT];
    // These cache what has been made of each element of a list so far. See reader_slot.
    void *slots[LIST_COUNT];
    // These are null unless an animation has a pointer. The second maps each one's text to its number.
    struct pointer_set *pointers;
    json_t *pointer_places;

    uint32_t variant;                 // The chosen one, or SCENE_NONE.
    uint8_t *treatments[LIST_COUNT];  // See treatment_of.
    uint32_t *kept_names[LIST_COUNT]; // See keep_name.
} reader;

// Fails with the JSON path of `owner`, then of its member `key`, then the cause. Either may be null.
void reader_fail(reader *r, const json_t *owner, const char *key, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
#define REFUSE(r, ...) (reader_fail(r, __VA_ARGS__), false)

void reader_warn(reader *r, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Counts memory against the limit. Nothing is given back, so the limit also bounds the work of a load.
bool reader_charge(reader *r, uint64_t count, size_t size);

// Both return zeroed memory. The caller owns what reader_allocate returns, and reader_close frees scratch.
void *reader_allocate(reader *r, uint64_t count, size_t size);
void *reader_scratch(reader *r, uint64_t count, size_t size);

// Returns the `size` bytes of scratch, zero at first, that go with an element of a list. Returns null for
// SCENE_NONE.
void *reader_slot(reader *r, list which, uint32_t index, size_t size);

// Fails the reader, and returns false.
bool reader_out_of_memory(reader *r);

// Passes on the result of an allocation made elsewhere, and fails if it is null.
void *reader_allocated(reader *r, void *memory);

// Returns a copy that the caller owns. Null stays null.
char *reader_copy(reader *r, const char *text);

void reader_close(reader *r);

#endif
