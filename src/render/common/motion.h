// How an instance can change from one frame to the next.
#ifndef GNOMON_RENDER_MOTION_H
#define GNOMON_RENDER_MOTION_H

#include "base/integers.h"
#include "scene/scene.h"
#include "shading/pose_records.h"

static inline bool instance_is_skinned(const scene *s, const scene_instance *instance) {
    return instance->skin != SCENE_NONE && s->meshes[instance->mesh].influence_count > 0;
}

// Counts the mesh's morph targets that the node has weights for.
static inline uint32_t instance_morph_targets(const scene *s, const scene_instance *instance) {
    return min_u32(s->meshes[instance->mesh].target_count, s->nodes[instance->node].weight_count);
}

static inline bool instance_deforms(const scene *s, const scene_instance *instance) {
    return instance_is_skinned(s, instance) || instance_morph_targets(s, instance) > 0;
}

// An instance is dynamic if its transform or its vertices can change.
static inline bool instance_is_dynamic(const scene *s, const scene_instance *instance) {
    return s->nodes[instance->node].moving || instance_deforms(s, instance);
}

// A hidden instance is scaled to nothing, which every tracer and the rasteriser leave out.
static inline affine instance_placement(const scene *s, const scene_instance *instance,
                                        affine world_from_mesh) {
    if (!scene_hides_instance(s, instance))
        return world_from_mesh;
    const dvec3 zero = {0, 0, 0};
    return affine_from_columns(zero, zero, zero, affine_column(&world_from_mesh, 3));
}

// `attribute` numbers the PLAIN_ATTRIBUTES.
static inline const float *plain_offsets(const scene_morph_target *target, uint32_t attribute) {
    return attribute < MAX_UV_SETS ? target->uvs[attribute] : target->colors;
}

static inline uint32_t count_plain_values(const scene_mesh *mesh, uint32_t attribute) {
    return mesh->vertex_count * (attribute < MAX_UV_SETS ? 2 : 4);
}

static inline bool morphs_attribute(const scene_mesh *mesh, uint32_t attribute) {
    for (uint32_t i = 0; i < mesh->target_count; i++)
        if (plain_offsets(&mesh->targets[i], attribute))
            return true;
    return false;
}

// Describes the morphing of a plain attribute into `morphed`, and points `attributes` there.
static inline morph_push redirect_to_morph(const scene_mesh *mesh, uint32_t attribute, uint64_t targets,
                                           const pose_push *pose, uint64_t morphed, mesh_record *attributes) {
    uint64_t *values = attribute < MAX_UV_SETS ? &attributes->uvs[attribute] : &attributes->colors;
    morph_push push = {.rest = *values,
                       .targets = targets,
                       .target_weights = pose->target_weights,
                       .morphed = morphed,
                       .value_count = count_plain_values(mesh, attribute),
                       .target_count = pose->target_count,
                       .is_clamped = attribute == MAX_UV_SETS};
    *values = morphed;
    return push;
}

#endif
