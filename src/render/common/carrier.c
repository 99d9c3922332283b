#include "render/common/carrier.h"

#include "base/flat.h"
#include "scene/winding.h"

gn_result binding_create(backend *b, const scene_mesh *mesh, vec3 origin, binding *bound) {
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    *bound = (binding){.normals_side = count > 0 ? winding_of_normals(mesh) : 0, .origin = origin};
    for (size_t i = 0; i < count; i++)
        if (mesh->weights[i] != 0)
            bound->joint_count = max_u32(bound->joint_count, mesh->joints[i] + 1u);
    TRY(backend_array(b, &bound->pulls, bound->joint_count, sizeof *bound->pulls));
    for (size_t i = 0; i < count; i++)
        if (mesh->weights[i] != 0)
            bound->pulls[mesh->joints[i]] += fabsf(mesh->weights[i]);
    return GN_SUCCESS;
}

affine world_from_bound(const scene *s, const scene_instance *instance, const binding *bound,
                        uint32_t joint) {
    const scene_skin *skin = &s->skins[instance->skin];
    affine joint_from_bound = affine_from_origin(&skin->joint_from_mesh[joint], bound->origin);
    return affine_multiply(&s->nodes[skin->joints[joint]].world_from_node, &joint_from_bound);
}

// The first joint that is neither squashed nor scaled away carries the instance. With none, the first lends
// its place.
affine carrier_of(const scene *s, const scene_instance *instance, const binding *bound) {
    affine carrier = affine_identity();
    bool has_place = false, has_axes = false;
    double votes = 0;
    for (uint32_t joint = 0; joint < bound->joint_count; joint++) {
        if (bound->pulls[joint] == 0)
            continue;
        affine a = world_from_bound(s, instance, bound, joint);
        votes += winding_vote(&a) * bound->pulls[joint];
        if (!has_axes && fabs(affine_fullness(&a)) > 1e-3 && affine_longest_axis(&a) > 1e-6) {
            carrier = a;
            has_axes = true;
        } else if (!has_place) {
            carrier = affine_from_trs(affine_column(&a, 3), (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
        }
        has_place = true;
    }
    const affine *world_from_node = &s->nodes[instance->node].world_from_node;
    if (winding_is_clockwise(world_from_node, votes, bound->normals_side) !=
        (affine_determinant(&carrier) < 0))
        for (int row = 0; row < 3; row++)
            carrier.m[row][0] = -carrier.m[row][0];
    return carrier;
}
