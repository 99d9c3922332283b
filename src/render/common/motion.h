// How an instance can change from one frame to the next.
#ifndef GNOMON_RENDER_MOTION_H
#define GNOMON_RENDER_MOTION_H

#include "base/integers.h"
#include "scene/scene.h"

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

#endif
