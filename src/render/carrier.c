#include "render/carrier.h"

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

static int side_of_normals(const scene_mesh *mesh) {
    double agreement = 0;
    for (size_t i = 0; mesh->normals && i < 3 * (size_t)mesh->triangle_count; i += 3) {
        dvec3 p[3], normal = {0, 0, 0};
        for (size_t k = 0; k < 3; k++) {
            size_t first = 3 * (size_t)mesh->indices[i + k];
            p[k] = dvec3_from_floats(mesh->positions + first);
            normal = dvec3_add(normal, dvec3_from_floats(mesh->normals + first));
        }
        agreement += dvec3_dot(normal, dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])));
    }
    return sign_of(agreement);
}

gn_result binding_create(backend *b, const scene_mesh *mesh, vec3 origin, binding *bound) {
    size_t count = (size_t)mesh->vertex_count * mesh->influence_count;
    *bound = (binding){.normals_side = count > 0 ? side_of_normals(mesh) : 0, .origin = origin};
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

static double longest_axis(const affine *a) {
    double size = 0;
    for (int i = 0; i < 3; i++)
        size = fmax(size, dvec3_length(affine_column(a, i)));
    return size;
}

// The volume of its axes' box as a share of a cube's, and negative in a mirror.
static double fullness(const affine *a) {
    double size = longest_axis(a), cube = size * size * size;
    return cube > 0 ? affine_determinant(a) / cube : 0;
}

// glTF winds a mesh by its node, yet places it by its joints alone, so the two can disagree. A rig may be
// mirrored while its mesh's node stays at the root. Or the node's mirror is baked into the vertices, as
// Blender exports it, and the joints show none. Only in the second case are the triangles wound against their
// normals.
static bool is_clockwise(const affine *world_from_node, double mirrored_pull, const binding *bound) {
    bool by_node = affine_determinant(world_from_node)<0, by_joints = mirrored_pull> 0;
    if (mirrored_pull == 0 || by_node == by_joints)
        return by_node;
    return bound->normals_side == 0 || by_joints == (bound->normals_side > 0);
}

// The first joint that is neither squashed nor scaled away carries the instance. With none, the first lends
// its place. The joints vote on a mirror by their weights, and one that is flat has no side.
affine carrier_of(const scene *s, const scene_instance *instance, const binding *bound) {
    affine carrier = affine_identity();
    bool has_place = false, has_axes = false;
    double mirrored_pull = 0;
    for (uint32_t joint = 0; joint < bound->joint_count; joint++) {
        if (bound->pulls[joint] == 0)
            continue;
        affine a = world_from_bound(s, instance, bound, joint);
        double volume = fullness(&a);
        if (fabs(volume) > 1e-12)
            mirrored_pull -= sign_of(volume) * bound->pulls[joint];
        if (!has_axes && fabs(volume) > 1e-3 && longest_axis(&a) > 1e-6) {
            carrier = a;
            has_axes = true;
        } else if (!has_place) {
            carrier = affine_from_trs(affine_column(&a, 3), (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
        }
        has_place = true;
    }
    const affine *world_from_node = &s->nodes[instance->node].world_from_node;
    if (is_clockwise(world_from_node, mirrored_pull, bound) != (affine_determinant(&carrier) < 0))
        for (int row = 0; row < 3; row++)
            carrier.m[row][0] = -carrier.m[row][0];
    return carrier;
}
