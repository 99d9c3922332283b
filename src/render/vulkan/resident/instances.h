// Keeps the scene's instances up to date in libgnomon's world and in the array that shading reads.
#ifndef GNOMON_VULKAN_RESIDENT_INSTANCES_H
#define GNOMON_VULKAN_RESIDENT_INSTANCES_H

#include "render/vulkan/resident/casters.h"
#include "render/vulkan/resident/deformer.h"
#include "render/vulkan/resident/materials.h"

typedef struct posed_instance {
    uint32_t instance;      // Its index in the scene.
    deformer *deformer;     // It is null for a rigid instance.
    affine world_from_mesh; // It applies to the stored vertices, which are relative to their local origin.
} posed_instance;

typedef struct instances {
    const scene *s;
    gn_world *world;
    materials materials;
    meshes meshes;
    casting *casting;
    roster roster;
    uint32_t capacity; // The arrays below have room for this many instances.

    // These are indexed as the scene's instances are.
    caster *casters;
    gn_instance *handles;

    // These are indexed by gn_instance.index, which gnomon.h promises is no more than the number of
    // instances.
    mesh_instance *records;
    gpu_range *range;

    // A frame visits only the dynamic instances.
    posed_instance *dynamic;
    uint32_t dynamic_count, dynamic_capacity, deformer_count;
    uint32_t *changed; // Scratch space for an update.

    uint32_t glass_count;
    bool has_tints, has_volumes;
    dbox static_bounds; // It leaves out the backdrops, which are shadow catchers and sky domes.
    dbox catcher_bounds, dome_bounds;
} instances;

// Uploads the instances with their meshes, materials and textures. If they are not to be shaded, it leaves
// the materials out. Destroy them whether or not this succeeds.
gn_result instances_create(workspace *w, const scene *s, gn_world *world, bool are_shaded, instances *all);
void instances_destroy(instances *all);

// Takes the changes that the roster has found, and records their uploads. It may replace `range`.
gn_result instances_follow(workspace *w, instances *all);

// Reads the scene's pose, and records the uploads and the deformation that it calls for.
gn_result instances_update(workspace *w, instances *all);

// Returns the box around the instances as of the last update.
dbox instances_bounds(const instances *all, bool with_backdrops);

#endif
