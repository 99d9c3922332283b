#include "render/common/instance_records.h"

#include "base/anchor.h"
#include "scene/material.h"

mesh_instance describe_instance(const scene *s, const scene_instance *instance, const affine *world_from_mesh,
                                dbox bounds, uint32_t surface_flags) {
    const scene_material *m = &s->materials[instance->material];
    mesh_instance record = {.anchor = anchor_near(affine_column(world_from_mesh, 3)),
                            .flags = (affine_determinant(world_from_mesh) < 0 ? MESH_MIRRORED : 0) |
                                     surface_flags | (material_may_be_backlit(s, m) ? MESH_BACKLIT : 0) |
                                     (m->catches_shadows ? MESH_SHADOW_CATCHER : 0) |
                                     (s->meshes[instance->mesh].colors ? MESH_COLORED : 0),
                            .lo = vec3_rounded(bounds.lo),
                            .instance_id = instance->number + 1,
                            .hi = vec3_rounded(bounds.hi),
                            .object_id = instance->object + 1};
    affine_to_rows(world_from_mesh, anchor_position(record.anchor), record.rows);
    return record;
}
