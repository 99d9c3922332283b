#include "render/common/instance_records.h"

#include "base/anchor.h"

mesh_instance describe_instance(const scene *s, const scene_instance *instance, const affine *world_from_mesh,
                                dbox bounds, bool is_fringed) {
    const scene_material *m = &s->materials[instance->material];
    mesh_instance record = {
        .anchor = anchor_near(affine_column(world_from_mesh, 3)),
        .flags = (affine_determinant(world_from_mesh) < 0 ? MESH_MIRRORED : 0) |
                 (m->double_sided ? MESH_DOUBLE_SIDED : 0) | (m->catches_shadows ? MESH_SHADOW_CATCHER : 0) |
                 (is_fringed ? MESH_FRINGED : 0) | (s->meshes[instance->mesh].colors ? MESH_COLORED : 0),
        .lo = vec3_rounded(bounds.lo),
        .hi = vec3_rounded(bounds.hi)};
    affine_to_rows(world_from_mesh, anchor_position(record.anchor), record.rows);
    return record;
}
