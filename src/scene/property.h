// Animates the fields of materials, lights and cameras, and the visibility of nodes.
//
// An element holds the number of its first property, and no property refers back to an element. So elements
// may be copied, removed and renumbered freely, and a copy moves as its original does.
#ifndef GNOMON_SCENE_PROPERTY_H
#define GNOMON_SCENE_PROPERTY_H

#include "scene/scene.h"

// This is past any real material, and small enough that products of a few stay finite as floats.
#define SCENE_HUGE_FACTOR 1e12f

#define PROPERTY_MAX_VALUES 5

// A form says what a property's values are, and how its field follows from them.
typedef enum property_form {
    PROPERTY_FLOATS,       // The field's own floats.
    PROPERTY_GLOSSINESS,   // One less the roughness.
    PROPERTY_EMISSION,     // A colour and its strength.
    PROPERTY_UV_TRANSFORM, // An offset, a rotation and a scale: five values.
    PROPERTY_CONES,        // A spot light's inner and outer angle.
    PROPERTY_LENS,         // glTF's yfov and aspectRatio, or its ymag and xmag, and then znear and zfar.
    PROPERTY_VISIBILITY,   // A value of 0 hides a node.
} property_form;

// An extreme is one end of the range that an animation gives each value.
typedef enum property_extreme {
    EXTREME_NONE,
    EXTREME_LEAST,
    EXTREME_GREATEST,
} property_extreme;

// Properties are numbered from 1, and 0 is none.
struct scene_property {
    property_form form;
    uint32_t offset;          // Of its field in the element, in bytes.
    uint32_t count;           // Of its values.
    uint32_t next;            // The element's next property.
    property_extreme fullest; // The extreme at which the most is seen or lit.
    double rest[PROPERTY_MAX_VALUES];
    double least[PROPERTY_MAX_VALUES], greatest[PROPERTY_MAX_VALUES]; // They bound it in every pose.
    double values[PROPERTY_MAX_VALUES];                               // scene_pose writes these.
};

static inline scene_property *scene_property_at(const scene *s, uint32_t number) {
    return &s->properties[number - 1];
}

// Puts a property, which stays at `rest` so far, at the front of the list that starts at `*first`. Returns
// false when memory runs out.
bool scene_add_property(scene *s, scene_property property, uint32_t *first);

// Widens a property's bounds to hold all of a channel that drives it.
void scene_bound_property(scene *s, const scene_channel *channel);

// Returns the property of the field at `offset` in the list that starts at `first`, or 0.
uint32_t scene_find_property(const scene *s, uint32_t first, size_t offset);

static inline size_t scene_uv_transform_field(scene_slot slot) {
    return offsetof(scene_material, textures) + slot * sizeof(scene_texture) +
           offsetof(scene_texture, uv_transform);
}

// Returns the material with every animated factor at one of its bounds. Its UV transforms are the pose's.
scene_material scene_bound_material(const scene *s, const scene_material *m, property_extreme extreme);

// Brings a copy of one of the scene's cameras to the current pose.
void scene_pose_camera(const scene *s, scene_camera *camera);

// This is the part of scene_pose that follows the nodes' transforms.
void scene_pose_properties(scene *s, uint32_t animation, double time);

// Makes the rest pose show all that `animation` ever does: every node that it shows, every alpha at its most
// solid, and every light and glow at its brightest. SCENE_NONE brings the true rest pose back. The scene must
// be at rest, or be posed again.
void scene_rest_at_fullest(scene *s, uint32_t animation);

// `parts` are those of PROPERTY_UV_TRANSFORM.
void scene_compose_uv_transform(const double parts[5], float rows[2][3]);

#endif
