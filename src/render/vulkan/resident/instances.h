// The scene's instances, kept the same in the world and in the renderer's own records.
#ifndef GNOMON_VULKAN_RESIDENT_INSTANCES_H
#define GNOMON_VULKAN_RESIDENT_INSTANCES_H

#include "render/vulkan/resident/casters.h"
#include "render/vulkan/resident/deformer.h"
#include "render/vulkan/resident/materials.h"

typedef struct instances {
    const scene *s;
    gn_world *world;
    materials materials;
    meshes meshes;

    // By the scene's numbers.
    caster *casters;
    gn_instance *handles;

    // By the handles' indices.
    placed_record *records;
    gpu_range *range;

    // Those that move or deform: the only ones that a frame visits.
    struct mover {
        uint32_t instance;
        deformer *deformer;     // or null
        affine world_from_mesh; // of the resident vertices, which are less their origin
    } * movers;
    uint32_t mover_count, deformer_count;
    uint32_t *changed;

    uint32_t glass_count;
    dbox still_bounds, catcher_bounds, dome_bounds; // the first leaves out the others, which are scenery
} instances;

// Uploads them with their meshes, materials and textures.
gn_result instances_create(backend *b, const scene *s, gn_world *world, instances *all);

// Follows the scene's pose.
gn_result instances_update(backend *b, instances *all);

// Whether an instance's transform or vertices can change.
bool instance_moves(const scene *s, const scene_instance *instance);

// Around them all, as last updated.
dbox instances_bounds(const instances *all, bool with_scenery);

#endif
