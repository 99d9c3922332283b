// Describes a scene's instances for shading and for shadow rays.
#ifndef GNOMON_RENDER_INSTANCE_RECORDS_H
#define GNOMON_RENDER_INSTANCE_RECORDS_H

#include "render/common/opacity.h"
#include "shading/records.h"

// An instance blocks a light if their masks share a bit. A bulb has only the first, so it shadows no lamp.
#define MASK_OF_SUNS 1u
#define MASK_OF_LAMPS 2u

static inline uint8_t instance_mask(const scene_instance *instance) {
    return instance->casts_shadow ? MASK_OF_SUNS | (instance->is_bulb ? 0 : MASK_OF_LAMPS) : 0;
}

// A backdrop is a shadow catcher or a sky dome. The picture of depth leaves it out of its range.
static inline bool instance_is_backdrop(const scene *s, const scene_instance *instance) {
    return s->materials[instance->material].catches_shadows ||
           (instance->is_backdrop && !instance->casts_shadow);
}

// Returns the flags of a mesh_instance that follow from how it blocks light.
static inline uint32_t surface_flags_of(const occluder *o) {
    return (o->is_fringed ? MESH_FRINGED : 0) | (o->is_double_sided ? MESH_DOUBLE_SIDED : 0);
}

// `world_from_mesh` and `bounds` are those of the stored vertices. The record has no pointers yet.
mesh_instance describe_instance(const scene *s, const scene_instance *instance, const affine *world_from_mesh,
                                dbox bounds, uint32_t surface_flags);

#endif
