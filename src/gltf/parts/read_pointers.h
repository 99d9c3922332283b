// Resolves the targets of KHR_animation_pointer. They are found before any element is read, since a node that
// an animation may show must be read although it is hidden.
#ifndef GNOMON_GLTF_PARTS_READ_POINTERS_H
#define GNOMON_GLTF_PARTS_READ_POINTERS_H

#include "gltf/parts/object_model.h"

// All the channels that have the same text share one pointer.
typedef struct pointer {
    const char *text;
    uint32_t element; // Its index in the file's list, or SCENE_NONE if the pointer is not followed.
    member member;
    uint32_t property; // It stays 0 if nothing in the scene draws with the member.
    bool has_warned;
    struct pointer *next; // Of the same element.
} pointer;

// Finds every pointer of the file's animations, and warns of those that cannot be followed.
void find_pointers(reader *r);

// Returns the properties of an element that has just been read from the file's `source`. Elements with the
// same source share them. A node's `is_hidden` must say whether it hides itself.
uint32_t animate_element(reader *r, list which, entry source, const void *element);

// Returns the pointer of a channel's target, or null if it has none.
pointer *pointer_of_target(reader *r, const json_t *target);

// Warns once, however many channels have the pointer.
void warn_of_pointer(reader *r, pointer *p, const char *problem);

#endif
