#include "render/vulkan/resident/instances.h"

#include "base/anchor.h"
#include "render/vulkan/resident/lights.h"

bool instance_moves(const scene *s, const scene_instance *instance) {
    return s->nodes[instance->node].moving || instance_deforms(s, instance);
}

static const resident_mesh *mesh_of(const instances *all, const struct mover *m) {
    return m->deformer ? &m->deformer->mesh : &all->meshes.each[all->s->instances[m->instance].mesh];
}

static affine placed_by_node(const instances *all, uint32_t index) {
    const scene_instance *instance = &all->s->instances[index];
    return affine_from_origin(&all->s->nodes[instance->node].world_from_node,
                              all->meshes.each[instance->mesh].origin);
}

static gn_instance_desc describe(const instances *all, const struct mover *m) {
    const scene_instance *instance = &all->s->instances[m->instance];
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = all->casters[m->instance].mesh;
    desc.mask = instance->casts_shadow ? (instance->is_bulb ? MASK_OF_BULBS : desc.mask) : 0;
    desc.moving = instance_moves(all->s, instance);
    desc.double_sided = all->s->materials[instance->material].double_sided;
    // The world has a rigid mesh as the scene does, and finds its origin for itself.
    const affine *placement =
        m->deformer ? &m->world_from_mesh : &all->s->nodes[instance->node].world_from_node;
    memcpy(desc.world_from_object, placement->m, sizeof desc.world_from_object);
    return desc;
}

static placed_record record_of(const instances *all, const struct mover *m) {
    const resident_mesh *mesh = mesh_of(all, m);
    uint32_t material = all->s->instances[m->instance].material;
    placed_record record = {.anchor = anchor_near(affine_column(&m->world_from_mesh, 3)),
                            .flags = (affine_determinant(&m->world_from_mesh) < 0 ? PLACED_MIRRORED : 0) |
                                     (all->s->materials[material].double_sided ? PLACED_DOUBLE_SIDED : 0) |
                                     (all->s->materials[material].catches_shadows ? PLACED_CATCHER : 0) |
                                     (mesh->attributes.colors ? PLACED_COLORED : 0),
                            .triangles = all->meshes.indices->address + mesh->first_index * sizeof(u32),
                            .vertices = mesh->vertices,
                            .mesh = mesh->record,
                            .material = all->materials.records + material * sizeof(material_record),
                            .lo = vec3_rounded(mesh->bounds.lo),
                            .hi = vec3_rounded(mesh->bounds.hi)};
    affine_to_rows(&m->world_from_mesh, anchor_position(record.anchor), record.rows);
    return record;
}

static gn_result add_instance(backend *b, instances *all, uint32_t index, rig *rigs) {
    const scene *s = all->s;
    const scene_instance *instance = &s->instances[index];
    struct mover m = {index, NULL, placed_by_node(all, index)};
    if (instance_deforms(s, instance)) {
        TRY(backend_array(b, &m.deformer, 1, sizeof *m.deformer));
        TRY(deformer_create(b, s, instance, &all->meshes.each[instance->mesh], &rigs[instance->mesh],
                            m.deformer));
        TRY(backend_drain(b));
        all->deformer_count++;
    }
    gn_instance_desc desc = describe(all, &m);
    gn_instance *handle = &all->handles[index];
    TRY(gn_add_instance(all->world, &desc, handle));
    REQUIRE(b->g, handle->index <= s->instance_count, "the world does not number its instances densely");
    all->records[handle->index] = record_of(all, &m);
    all->glass_count += all->casters[index].opacity == GN_OPACITY_TRANSLUCENT;
    dbox *bounds = instance->is_backdrop && !instance->casts_shadow ? &all->dome_bounds : &all->still_bounds;
    if (s->materials[instance->material].catches_shadows)
        bounds = &all->catcher_bounds;
    if (desc.moving)
        all->movers[all->mover_count++] = m;
    else
        *bounds = dbox_union(*bounds, dbox_mapped(mesh_of(all, &m)->bounds, &m.world_from_mesh));
    return GN_SUCCESS;
}

static gn_result allocate(backend *b, instances *all) {
    uint32_t count = all->s->instance_count, movers = 0;
    for (uint32_t i = 0; i < count; i++)
        movers += instance_moves(all->s, &all->s->instances[i]);
    TRY(backend_array(b, &all->casters, count, sizeof *all->casters));
    TRY(backend_array(b, &all->handles, count, sizeof *all->handles));
    TRY(backend_array(b, &all->records, count + 1, sizeof *all->records));
    TRY(backend_array(b, &all->movers, movers, sizeof *all->movers));
    TRY(backend_array(b, &all->changed, movers, sizeof *all->changed));
    return backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, (count + 1) * sizeof *all->records,
                         &all->range);
}

gn_result instances_create(backend *b, const scene *s, gn_world *world, instances *all) {
    *all = (instances){.s = s,
                       .world = world,
                       .still_bounds = dbox_empty(),
                       .catcher_bounds = dbox_empty(),
                       .dome_bounds = dbox_empty()};
    rig *rigs;
    TRY(allocate(b, all));
    TRY(backend_array(b, &rigs, s->mesh_count, sizeof *rigs));
    TRY(materials_upload(b, s, &all->materials));
    TRY(meshes_upload(b, s, &all->meshes));
    TRY(casters_add(b, s, world, all->casters));
    for (uint32_t i = 0; i < s->instance_count; i++)
        TRY(add_instance(b, all, i, rigs));
    return gn_gpu_upload(b->g, b->commands, all->range, 0, all->records,
                         (s->instance_count + 1) * sizeof *all->records);
}

static gn_result update_mover(backend *b, instances *all, struct mover *m, uint32_t *changed_count) {
    affine world_from_mesh = placed_by_node(all, m->instance);
    gn_mesh retired = {0};
    if (m->deformer) {
        TRY(caster_follow_morph(b, all->s, m->deformer->instance, all->world, &all->casters[m->instance],
                                &retired));
        TRY(deformer_update(b, m->deformer, all->world, all->casters[m->instance].mesh));
        world_from_mesh = m->deformer->world_from_mesh;
    }
    if (!refresh(&m->world_from_mesh, &world_from_mesh, sizeof world_from_mesh) &&
        (!m->deformer || m->deformer->is_posed))
        return GN_SUCCESS;
    gn_instance handle = all->handles[m->instance];
    gn_instance_desc desc = describe(all, m);
    all->records[handle.index] = record_of(all, m);
    all->changed[(*changed_count)++] = handle.index;
    TRY(gn_set_instance(all->world, handle, &desc));
    return retired.index ? gn_remove_mesh(all->world, retired) : GN_SUCCESS;
}

gn_result instances_update(backend *b, instances *all) {
    uint32_t changed_count = 0;
    for (uint32_t i = 0; i < all->mover_count; i++)
        TRY(update_mover(b, all, &all->movers[i], &changed_count));
    TRY(gn_gpu_upload_elements(b->g, b->commands, all->range, all->records, sizeof *all->records,
                               all->changed, changed_count));
    if (all->deformer_count == 0)
        return GN_SUCCESS;
    gn_gpu_barrier(b->g, b->commands);
    for (uint32_t i = 0; i < all->mover_count; i++)
        if (all->movers[i].deformer)
            TRY(deformer_record(b, all->movers[i].deformer));
    gn_gpu_barrier(b->g, b->commands);
    return GN_SUCCESS;
}

dbox instances_bounds(const instances *all, bool with_scenery) {
    dbox bounds = dbox_union(all->still_bounds,
                             with_scenery ? dbox_union(all->catcher_bounds, all->dome_bounds) : dbox_empty());
    for (const struct mover *m = all->movers; m < all->movers + all->mover_count; m++)
        bounds = dbox_union(bounds, dbox_mapped(mesh_of(all, m)->bounds, &m->world_from_mesh));
    return bounds;
}
