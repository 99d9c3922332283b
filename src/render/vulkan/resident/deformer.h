// Skinning and morphing. The GPU poses the vertices, and the CPU bounds them without visiting any.
#ifndef GNOMON_VULKAN_RESIDENT_DEFORMER_H
#define GNOMON_VULKAN_RESIDENT_DEFORMER_H

#include "render/common/skin_binding.h"
#include "render/vulkan/resident/meshes.h"
#include "shading/pose_records.h"

// A mesh's skin weights and morph targets, which all of its instances share.
typedef struct mesh_rig {
    pose_push push;
    dbox *target_bounds; // The box around each morph target's offsets.
    dbox *joint_bounds;  // The box around the rest positions that each joint moves.
    skin_binding binding;
    VkDeviceAddress plain_targets[PLAIN_ATTRIBUTES]; // It is 0 for an attribute that no target changes.
} mesh_rig;

// The posed vertices of one instance.
typedef struct deformer {
    const scene *s;
    const scene_instance *instance;
    const mesh_rig *rig;
    pose_push push;
    morph_push *morphs; // There is one for each plain attribute that a target changes.
    uint32_t morph_count;
    uint32_t joint_count; // It is 0 without a skin.
    vec4 *joint_rows;     // This and `target_weights` are the current pose.
    float *target_weights;
    gpu_range *pose; // The device's copy of those two arrays.
    bool is_posed;   // The vertices on the device are in the current pose.
    dbox rest_bounds;

    resident_mesh mesh; // The mesh in the current pose.
    affine world_from_mesh;
} deformer;

// `shared` is the same for all the instances of a mesh, and starts zeroed.
gn_result deformer_create(workspace *w, const scene *s, const scene_instance *instance,
                          const resident_mesh *rest, mesh_rig *shared, deformer *d);

// Reads the scene's pose. If that changes the vertices, it uploads the pose and tells the world.
gn_result deformer_update(workspace *w, deformer *d, gn_world *world, gn_mesh mesh);

// Records the kernels that write the vertices, if they have changed. A barrier must follow the update first.
gn_result deformer_record(workspace *w, deformer *d);

#endif
