// Skinning and morphing. The GPU poses the vertices; the CPU bounds them without visiting any.
#ifndef GNOMON_VULKAN_RESIDENT_DEFORMER_H
#define GNOMON_VULKAN_RESIDENT_DEFORMER_H

#include "render/common/carrier.h"
#include "render/vulkan/resident/meshes.h"
#include "render/vulkan/resident/morph_push.h"
#include "render/vulkan/resident/pose_push.h"

// The attributes that are morphed but not skinned: the UV sets, and then the colours.
#define PLAIN_ATTRIBUTES (MAX_UV_SETS + 1)

// What the instances of one mesh share.
typedef struct rig {
    pose_push push;
    dbox *target_bounds; // around each target's offsets
    dbox *joint_bounds;  // around the rest positions that each joint moves
    binding binding;
    VkDeviceAddress plain_targets[PLAIN_ATTRIBUTES]; // 0 where no target changes it
} rig;

// One instance's own vertices.
typedef struct deformer {
    const scene *s;
    const scene_instance *instance;
    const rig *rig;
    pose_push push;
    morph_push *morphs; // one for each plain attribute that a target changes
    uint32_t morph_count;
    uint32_t joint_count; // 0 without a skin
    vec4 *joint_rows;     // the pose that the vertices are in
    float *target_weights;
    gpu_range *pose; // the same two, on the device
    bool is_posed;
    dbox rest_bounds;

    resident_mesh mesh; // in that pose
    affine world_from_mesh;
} deformer;

bool instance_deforms(const scene *s, const scene_instance *instance);

// `shared` starts zeroed, and is the same for all the instances of a mesh.
gn_result deformer_create(backend *b, const scene *s, const scene_instance *instance,
                          const resident_mesh *rest, rig *shared, deformer *d);

// Follows the scene's pose. Where that changes the vertices, uploads it and tells the world.
gn_result deformer_update(backend *b, deformer *d, gn_world *world, gn_mesh mesh);

// Writes the vertices if they have changed, once the upload is visible.
gn_result deformer_record(backend *b, deformer *d);

#endif
