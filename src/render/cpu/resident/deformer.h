// Skins and morphs the vertices of one instance.
#ifndef GNOMON_CPU_RESIDENT_DEFORMER_H
#define GNOMON_CPU_RESIDENT_DEFORMER_H

#include "render/common/skin_binding.h"
#include "render/cpu/resident/holdings.h"
#include "render/cpu/resident/mesh.h"
#include "shading/pose_records.h"

typedef struct cpu_deformer {
    const scene *s;
    const scene_instance *instance;
    const skin_binding *binding; // It is null without a skin.
    pose_push job;
    morph_push morphs[PLAIN_ATTRIBUTES];
    uint32_t morph_count;
    vec4 *joint_rows; // This and `target_weights` are the current pose.
    float *target_weights;
    bool is_posed; // The vertices are in that pose.

    cpu_mesh mesh;
    affine world_from_mesh;
} cpu_deformer;

// `shared` is the same for all the instances of a mesh, and starts zeroed. Returns null if memory runs out.
cpu_deformer *hold_deformer(holdings *h, const scene *s, const scene_instance *instance, const cpu_mesh *rest,
                            skin_binding *shared);

// Reads the scene's pose. Returns whether the vertices must change.
bool deformer_follow_scene(cpu_deformer *d);

// Writes the vertices and their bounds.
void deformer_pose(cpu_deformer *d, uint32_t threads);

#endif
