// Describes a scene's light for shading and for shadow rays.
#ifndef GNOMON_RENDER_PUNCTUAL_H
#define GNOMON_RENDER_PUNCTUAL_H

#include "scene/scene.h"
#include "shading/records.h"

#include <gnomon/gnomon.h>

// All that a light takes from its node.
typedef struct light_pose {
    dvec3 position;
    dvec3 back; // This is the node's +Z axis, at any length. The light shines the other way.
} light_pose;

static inline light_pose light_pose_of(const scene_node *node) {
    return (light_pose){affine_column(&node->world_from_node, 3), affine_column(&node->world_from_node, 2)};
}

punctual_light punctual_light_of(const scene_light *light, const light_pose *pose);
gn_light_desc shadow_light_of(const scene_light *light, const light_pose *pose);

#endif
