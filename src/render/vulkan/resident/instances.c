#include "render/vulkan/resident/instances.h"

#include "base/refresh.h"
#include "render/common/instance_records.h"
#include "render/common/motion.h"

static const resident_mesh *mesh_of(const instances *all, const posed_instance *posed) {
    return posed->deformer ? &posed->deformer->mesh
                           : &all->meshes.each[all->s->instances[posed->instance].mesh];
}

static affine placed_by_node(const instances *all, uint32_t index) {
    const scene_instance *instance = &all->s->instances[index];
    return affine_from_origin(&all->s->nodes[instance->node].world_from_node,
                              all->meshes.each[instance->mesh].local.origin);
}

static bool is_dynamic(const instances *all, uint32_t index) {
    return instance_is_dynamic(all->s, &all->s->instances[index]) || all->casters[index].is_animated;
}

static gn_instance_desc describe(const instances *all, const posed_instance *posed) {
    const scene_instance *instance = &all->s->instances[posed->instance];
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = all->casters[posed->instance].mesh;
    desc.mask = instance_mask(instance);
    desc.moving = is_dynamic(all, posed->instance);
    desc.double_sided = all->casters[posed->instance].surface_flags & MESH_DOUBLE_SIDED;
    // The world gets a rigid mesh's vertices as the scene has them, and chooses a local origin for itself.
    affine placement = instance_placement(all->s, instance,
                                          posed->deformer ? posed->world_from_mesh
                                                          : all->s->nodes[instance->node].world_from_node);
    memcpy(desc.world_from_object, placement.m, sizeof desc.world_from_object);
    return desc;
}

static mesh_instance record_of(const instances *all, const posed_instance *posed) {
    const resident_mesh *mesh = mesh_of(all, posed);
    const scene_instance *instance = &all->s->instances[posed->instance];
    mesh_instance record = describe_instance(all->s, instance, &posed->world_from_mesh, mesh->local.bounds,
                                             all->casters[posed->instance].surface_flags);
    record.triangles = all->meshes.indices->address + mesh->first_index * sizeof(u32);
    record.vertices = mesh->vertices;
    record.mesh = mesh->record;
    record.material = all->materials.records + instance->material * sizeof(material_record);
    return record;
}

static posed_instance pose_rigidly(const instances *all, uint32_t index) {
    return (posed_instance){
        index, NULL, instance_placement(all->s, &all->s->instances[index], placed_by_node(all, index))};
}

static gn_result send_instance(instances *all, const posed_instance *posed) {
    gn_instance_desc desc = describe(all, posed);
    gn_instance *handle = &all->handles[posed->instance];
    TRY(handle->index ? gn_set_instance(all->world, *handle, &desc)
                      : gn_add_instance(all->world, &desc, handle));
    all->records[handle->index] = record_of(all, posed);
    return GN_SUCCESS;
}

static gn_result add_instance(workspace *w, instances *all, uint32_t index, mesh_rig *rigs) {
    const scene *s = all->s;
    const scene_instance *instance = &s->instances[index];
    posed_instance posed = pose_rigidly(all, index);
    if (instance_deforms(s, instance)) {
        TRY(workspace_array(w, &posed.deformer, 1, sizeof *posed.deformer));
        TRY(deformer_create(w, s, instance, &all->meshes.each[instance->mesh], &rigs[instance->mesh],
                            posed.deformer));
        TRY(workspace_drain(w));
        all->deformer_count++;
    }
    if (is_dynamic(all, index))
        all->dynamic[all->dynamic_count++] = posed;
    return send_instance(all, &posed);
}

static void sum_up(instances *all) {
    const scene *s = all->s;
    all->glass_count = 0;
    all->has_tints = all->has_volumes = false;
    all->static_bounds = all->catcher_bounds = all->dome_bounds = dbox_empty();
    for (uint32_t i = 0; i < s->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        all->has_tints |= all->casters[i].is_tinted;
        all->has_volumes |= all->casters[i].absorbs;
        all->glass_count += !instance->is_removed && all->casters[i].opacity == GN_OPACITY_TRANSLUCENT;
        if (instance->is_removed || is_dynamic(all, i))
            continue;
        dbox *backdrop =
            s->materials[instance->material].catches_shadows ? &all->catcher_bounds : &all->dome_bounds;
        dbox *bounds = instance_is_backdrop(s, instance) ? backdrop : &all->static_bounds;
        posed_instance posed = pose_rigidly(all, i);
        *bounds =
            dbox_union(*bounds, dbox_mapped(mesh_of(all, &posed)->local.bounds, &posed.world_from_mesh));
    }
}

static gn_result reserve(workspace *w, instances *all) {
    uint32_t old = all->capacity, room = all->capacity = all->roster.capacity;
    TRY(workspace_grow_array(w, &all->casters, old, room, sizeof *all->casters));
    TRY(workspace_grow_array(w, &all->handles, old, room, sizeof *all->handles));
    TRY(workspace_grow_array(w, &all->records, old + 1, room + 1, sizeof *all->records));
    TRY(workspace_array(w, &all->changed, room, sizeof *all->changed));
    return workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, (room + 1) * sizeof *all->records,
                           &all->range);
}

static gn_result reserve_dynamic(workspace *w, instances *all) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < all->s->instance_count; i++)
        count += all->roster.entries[i].is_dynamic || all->casters[i].is_animated;
    if (all->dynamic && count <= all->dynamic_capacity)
        return GN_SUCCESS;
    all->dynamic_capacity = max_u32(count, 2 * all->dynamic_capacity);
    return workspace_grow_array(w, &all->dynamic, all->dynamic_count, all->dynamic_capacity,
                                sizeof *all->dynamic);
}

static gn_result upload_records(workspace *w, const instances *all) {
    return gn_gpu_upload(w->g, w->commands, all->range, 0, all->records,
                         (all->s->instance_count + 1) * sizeof *all->records);
}

gn_result instances_create(workspace *w, const scene *s, gn_world *world, bool are_shaded, instances *all) {
    *all = (instances){.s = s, .world = world};
    if (!roster_create(s, &all->roster))
        return GPU_FAIL(w->g, GN_ERROR_HOST_MEMORY, "out of memory");
    mesh_rig *rigs;
    TRY(reserve(w, all));
    TRY(workspace_array(w, &rigs, s->mesh_count, sizeof *rigs));
    if (are_shaded)
        TRY(materials_upload(w, s, &all->materials));
    TRY(meshes_upload(w, s, &all->meshes));
    TRY(casters_add(w, &all->roster, world, all->casters, &all->casting));
    TRY(reserve_dynamic(w, all));
    for (uint32_t i = 0; i < s->instance_count; i++)
        TRY(add_instance(w, all, i, rigs));
    sum_up(all);
    return upload_records(w, all);
}

void instances_destroy(instances *all) {
    roster_destroy(&all->roster);
}

// The next update sends a dynamic instance once more, in that frame's pose.
static gn_result follow_instance(instances *all, uint32_t index, uint32_t *changed_count) {
    const roster_entry *entry = &all->roster.entries[index];
    all->casters[index].is_replaced = is_dynamic(all, index);
    if (instance_deforms(all->s, &entry->instance))
        return GN_SUCCESS;
    posed_instance posed = pose_rigidly(all, index);
    if (entry->is_dynamic && !entry->was_dynamic && !all->casters[index].is_animated)
        all->dynamic[all->dynamic_count++] = posed;
    TRY(send_instance(all, &posed));
    all->changed[(*changed_count)++] = all->handles[index].index;
    return GN_SUCCESS;
}

gn_result instances_follow(workspace *w, instances *all) {
    bool grows = all->capacity < all->roster.capacity;
    if (grows)
        TRY(reserve(w, all));
    TRY(casters_follow_roster(all->casting, &all->roster, all->casters));
    TRY(reserve_dynamic(w, all));
    // The scene's array may have moved as it grew.
    for (const posed_instance *posed = all->dynamic; posed < all->dynamic + all->dynamic_count; posed++)
        if (posed->deformer)
            posed->deformer->instance = &all->s->instances[posed->instance];
    uint32_t changed_count = 0;
    for (uint32_t i = 0; i < all->roster.changed_count; i++)
        TRY(follow_instance(all, all->roster.changed[i], &changed_count));
    sum_up(all);
    return grows ? upload_records(w, all)
                 : gn_gpu_upload_elements(w->g, w->commands, all->range, all->records, sizeof *all->records,
                                          all->changed, changed_count);
}

static gn_result update_dynamic(workspace *w, instances *all, posed_instance *posed,
                                uint32_t *changed_count) {
    affine world_from_mesh = placed_by_node(all, posed->instance);
    gn_mesh retired = {0};
    bool is_replaced = all->casters[posed->instance].is_replaced;
    all->casters[posed->instance].is_replaced = false;
    if (posed->deformer) {
        posed->deformer->is_posed &= !is_replaced;
        TRY(caster_follow_morph(w, all->s, posed->deformer->instance, all->world,
                                &all->casters[posed->instance], &retired));
        TRY(deformer_update(w, posed->deformer, all->world, all->casters[posed->instance].mesh));
        world_from_mesh = posed->deformer->world_from_mesh;
    }
    world_from_mesh = instance_placement(all->s, &all->s->instances[posed->instance], world_from_mesh);
    if (!refresh(&posed->world_from_mesh, &world_from_mesh, sizeof world_from_mesh) && !is_replaced &&
        (!posed->deformer || posed->deformer->is_posed))
        return GN_SUCCESS;
    all->changed[(*changed_count)++] = all->handles[posed->instance].index;
    TRY(send_instance(all, posed));
    return retired.index ? gn_remove_mesh(all->world, retired) : GN_SUCCESS;
}

gn_result instances_update(workspace *w, instances *all) {
    uint32_t changed_count = 0;
    TRY(materials_update(w, all->s, &all->materials));
    TRY(casters_follow_materials(all->casting, all->casters));
    for (uint32_t i = 0; i < all->dynamic_count; i++)
        TRY(update_dynamic(w, all, &all->dynamic[i], &changed_count));
    TRY(casters_retire(all->casting));
    TRY(gn_gpu_upload_elements(w->g, w->commands, all->range, all->records, sizeof *all->records,
                               all->changed, changed_count));
    if (all->deformer_count == 0)
        return GN_SUCCESS;
    gn_gpu_barrier(w->g, w->commands);
    for (uint32_t i = 0; i < all->dynamic_count; i++)
        if (all->dynamic[i].deformer)
            TRY(deformer_record(w, all->dynamic[i].deformer));
    gn_gpu_barrier(w->g, w->commands);
    return GN_SUCCESS;
}

dbox instances_bounds(const instances *all, bool with_backdrops) {
    dbox bounds =
        dbox_union(all->static_bounds,
                   with_backdrops ? dbox_union(all->catcher_bounds, all->dome_bounds) : dbox_empty());
    for (const posed_instance *posed = all->dynamic; posed < all->dynamic + all->dynamic_count; posed++)
        if (!all->s->instances[posed->instance].is_removed)
            bounds =
                dbox_union(bounds, dbox_mapped(mesh_of(all, posed)->local.bounds, &posed->world_from_mesh));
    return bounds;
}
