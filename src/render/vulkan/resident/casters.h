// The world's meshes: one for each of the scene's meshes and each way that its materials let light through,
// and one for each instance that deforms.
#ifndef GNOMON_VULKAN_RESIDENT_CASTERS_H
#define GNOMON_VULKAN_RESIDENT_CASTERS_H

#include "render/vulkan/device/workspace.h"

typedef struct caster {
    gn_mesh mesh;
    gn_opacity opacity;
    struct caster_recipe *recipe; // null unless a morph target changes its alpha
} caster;

// Fills an element of `casters` for each of the scene's instances.
gn_result casters_add(backend *b, const scene *s, gn_world *world, caster *casters);

// A world's mesh keeps its UVs and vertex alphas, so where the pose has changed those, the instance gets a
// new mesh. `retired` is then the old one, to remove once the instance has left it; otherwise it is null.
gn_result caster_follow_morph(backend *b, const scene *s, const scene_instance *instance, gn_world *world,
                              caster *own, gn_mesh *retired);

// Whether a material claims to let light through. It reads no texels, so the claim may prove empty.
bool casters_may_be_glass(const scene *s);

#endif
