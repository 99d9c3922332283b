// Adds the shadow casters to libgnomon's world. A scene's mesh becomes one opaque mesh there, and one more
// for each material that lets light through it. An instance that deforms gets a copy of its own.
#ifndef GNOMON_VULKAN_RESIDENT_CASTERS_H
#define GNOMON_VULKAN_RESIDENT_CASTERS_H

#include "render/common/roster.h"
#include "render/vulkan/device/workspace.h"

typedef struct caster {
    gn_mesh mesh;
    gn_opacity opacity;
    uint32_t surface_flags;       // See instance_records.h.
    bool is_tinted, absorbs;      // See glass_shadow.h.
    bool has_solid;               // The opaque layer may show it.
    struct caster_recipe *recipe; // It is null unless a morph target changes what rays read.
    bool is_animated;             // A pose of its material may replace its mesh.
    bool is_replaced;             // One has, and the instance has yet to take the new mesh.
} caster;

typedef struct casting casting;

// Fills an element of `casters` for each of the scene's instances. `*state` is for the next three calls.
gn_result casters_add(workspace *w, const roster *r, gn_world *world, caster *casters, casting **state);

// Fills those of the instances that the roster has found changed. Only a new kind gets a new mesh.
gn_result casters_follow_roster(casting *c, const roster *r, caster *casters);

// libgnomon fits a mesh's BVH to its alpha, so each caster whose material now blocks light differently gets a
// new mesh. Once the instances have left the old meshes, casters_retire removes those.
gn_result casters_follow_materials(casting *c, caster *casters);
gn_result casters_retire(casting *c);

// libgnomon cannot change a mesh's UVs or vertex colours, so if the pose has changed them, the instance gets
// a new mesh. `retired` is then the old one, which the caller removes once the instance has left it.
// Otherwise `retired` is null.
gn_result caster_follow_morph(workspace *w, const scene *s, const scene_instance *instance, gn_world *world,
                              caster *own, gn_mesh *retired);

#endif
