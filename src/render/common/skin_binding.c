#include "render/common/skin_binding.h"

#include "base/flat.h"
#include "base/integers.h"
#include "base/refresh.h"
#include "scene/winding.h"

uint32_t count_bound_joints(const scene_mesh *mesh) {
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++)
        if (mesh->weights[i] != 0)
            count = max_u32(count, mesh->joints[i] + 1u);
    return count;
}

skin_binding bind_skin(const scene_mesh *mesh, vec3 origin, double *pulls) {
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    for (size_t i = 0; i < count; i++)
        if (mesh->weights[i] != 0)
            pulls[mesh->joints[i]] += fabsf(mesh->weights[i]);
    return (skin_binding){.joint_count = count_bound_joints(mesh),
                          .pulls = pulls,
                          .normals_side = count > 0 ? winding_of_normals(mesh) : 0,
                          .origin = origin};
}

// Returns the transform that one joint gives the mesh's stored vertices, in the scene's current pose.
static affine world_from_bound(const scene *s, const scene_instance *instance, const skin_binding *bound,
                               uint32_t joint) {
    const scene_skin *skin = &s->skins[instance->skin];
    affine joint_from_bound = affine_from_origin(&skin->joint_from_mesh[joint], bound->origin);
    return affine_multiply(&s->nodes[skin->joints[joint]].world_from_node, &joint_from_bound);
}

// The transform is that of the first joint that is neither flattened nor scaled to nothing. If there is no
// such joint, it is a translation to the first.
affine skinned_transform(const scene *s, const scene_instance *instance, const skin_binding *bound) {
    affine chosen = affine_identity();
    bool has_place = false, has_axes = false;
    double votes = 0;
    for (uint32_t joint = 0; joint < bound->joint_count; joint++) {
        if (bound->pulls[joint] == 0)
            continue;
        affine a = world_from_bound(s, instance, bound, joint);
        votes += winding_vote(&a) * bound->pulls[joint];
        if (!has_axes && fabs(affine_fullness(&a)) > 1e-3 && affine_longest_axis(&a) > 1e-6) {
            chosen = a;
            has_axes = true;
        } else if (!has_place) {
            chosen = affine_from_trs(affine_column(&a, 3), (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
        }
        has_place = true;
    }
    const affine *world_from_node = &s->nodes[instance->node].world_from_node;
    if (winding_is_clockwise(world_from_node, votes, bound->normals_side) !=
        (affine_determinant(&chosen) < 0))
        for (int row = 0; row < 3; row++)
            chosen.m[row][0] = -chosen.m[row][0];
    return chosen;
}

bool refresh_joint_rows(const scene *s, const scene_instance *instance, const skin_binding *bound,
                        const affine *world_from_mesh, vec4 *rows) {
    affine mesh_from_world = affine_inverse(world_from_mesh);
    bool is_changed = false;
    for (uint32_t joint = 0; joint < bound->joint_count; joint++) {
        if (bound->pulls[joint] == 0)
            continue;
        affine world = world_from_bound(s, instance, bound, joint),
               posed = affine_multiply(&mesh_from_world, &world);
        vec4 fresh[3];
        affine_to_rows(&posed, (dvec3){0, 0, 0}, fresh);
        is_changed |= refresh(rows + 3 * joint, fresh, sizeof fresh);
    }
    return is_changed;
}
