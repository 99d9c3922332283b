#include "scene/winding.h"

#include "base/flat.h"

static int sign_of(double value) {
    return (value > 0) - (value < 0);
}

int winding_of_normals(const scene_mesh *mesh) {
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

int winding_vote(const affine *world_from_mesh) {
    double volume = affine_fullness(world_from_mesh);
    return fabs(volume) > 1e-12 ? -sign_of(volume) : 0;
}

// glTF winds a mesh by its node, yet places it by its joints alone, so the two can disagree. A rig may be
// mirrored while its mesh's node stays at the root. Or the node's mirror is baked into the vertices, as
// Blender exports it, and the joints show none. Only in the second case are the triangles wound against their
// normals.
bool winding_is_clockwise(const affine *world_from_node, double votes, int of_normals) {
    bool by_node = affine_determinant(world_from_node) < 0;
    bool by_joints = votes > 0;
    if (votes == 0 || by_node == by_joints)
        return by_node;
    return of_normals == 0 || by_joints == (of_normals > 0);
}
