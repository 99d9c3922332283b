// The part of glTF's Object Model that gnomon draws: what each JSON pointer means in a scene.
#ifndef GNOMON_GLTF_PARTS_OBJECT_MODEL_H
#define GNOMON_GLTF_PARTS_OBJECT_MODEL_H

#include "gltf/json.h"
#include "scene/property.h"

// A member is what a pointer names inside a node, a material, a light or a camera.
typedef struct member {
    const char *path; // From the element. For a UV transform it is that of the texture's reference.
    uint32_t offset;  // Of the scene's field.
    uint32_t width;   // The components of its type. It is 0 for a whole array of weights.
    float low, high;  // An animated value is clamped to these.
    property_extreme fullest;
    property_form form;
    uint32_t first; // Its place among its property's values, or the number of a single weight.
    scene_path drives;
} member;

// Finds the member at `path` in an element of a list. Returns false if gnomon cannot animate it.
bool find_member(list which, const char *path, member *found);

// Returns whether the element, as it has been read, draws with this member.
bool is_member_used(list which, const member *m, const void *element);

// Returns the property that holds a member, at rest. `json` is what `element` was read from.
scene_property property_of_member(reader *r, const member *m, const json_t *json, const void *element);

// Reads the decimal index that `*text` starts with, and steps past it. Returns false if there is none.
bool take_pointer_index(const char **text, uint64_t *index);

// Steps past `prefix`, if `*text` starts with it.
bool take_prefix(const char **text, const char *prefix);

#endif
