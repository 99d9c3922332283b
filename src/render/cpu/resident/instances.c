#include "render/cpu/resident/instances.h"

#include "base/flat.h"
#include "base/refresh.h"
#include "base/threads.h"
#include "render/common/instance_records.h"
#include "render/common/motion.h"
#include "render/cpu/resident/materials.h"
#include "scene/material.h"

#include <stdlib.h>

// What the instances share while they are made.
typedef struct parts {
    cpu_mesh *meshes;
    skin_binding *bindings; // There is one for each mesh.
} parts;

static void pack_mesh(void *meshes, uint32_t index) {
    cpu_mesh *mesh = (cpu_mesh *)meshes + index;
    pack_vertices(mesh->source, mesh->local.origin, mesh->vertices);
}

static bool add_meshes(holdings *h, const cpu_instances *all, cpu_mesh *meshes) {
    local_space *spaces = choose_local_spaces(all->s);
    bool ok = spaces;
    for (uint32_t i = 0; ok && i < all->s->mesh_count; i++) {
        const scene_mesh *source = &all->s->meshes[i];
        meshes[i] =
            (cpu_mesh){.source = source,
                       .normals = source->normals,
                       .attributes = {.colors = address_of(source->colors),
                                      .tangents = address_of(source->normals ? source->tangents : NULL)},
                       .local = spaces[i]};
        for (int set = 0; set < MAX_UV_SETS; set++)
            meshes[i].attributes.uvs[set] = address_of(source->uvs[set]);
        ok = HOLD(h, meshes[i].vertices, source->vertex_count);
    }
    free(spaces);
    if (ok)
        gn_parallel_for(all->threads, all->s->mesh_count, pack_mesh, meshes);
    return ok;
}

// Returns whether the instance has moved.
static bool place(cpu_instances *all, uint32_t index) {
    const scene_instance *instance = &all->s->instances[index];
    cpu_instance *own = &all->each[index];
    affine world_from_mesh =
        own->deformer
            ? own->deformer->world_from_mesh
            : affine_from_origin(&all->s->nodes[instance->node].world_from_node, own->mesh->local.origin);
    world_from_mesh = instance_placement(all->s, instance, world_from_mesh);
    own->is_hidden = !affine_make_invertible(&world_from_mesh);
    mesh_instance *record = &all->records[index + 1];
    mesh_instance fresh = describe_instance(all->s, instance, &world_from_mesh, own->mesh->local.bounds,
                                            surface_flags_of(&all->occluders[index]));
    fresh.triangles = address_of(own->mesh->source->indices);
    fresh.vertices = address_of(own->mesh->vertices);
    fresh.mesh = address_of(&own->mesh->attributes);
    fresh.material = record->material;
    if (!refresh(record, &fresh, sizeof fresh))
        return false;
    if (!own->is_hidden)
        invert_rows(record->rows, all->casters[index + 1].inverse_rows);
    return true;
}

static caster_record describe_caster(const scene *s, const scene_instance *instance, const occluder *o) {
    bool is_glass = o->opacity == OPACITY_TRANSLUCENT;
    return (caster_record){
        .culled_side = o->is_double_sided ? 0 : 1,
        .flags = (o->opacity == OPACITY_CUTOUT ? INSTANCE_CUTOUT : 0) |
                 (is_glass ? INSTANCE_TRANSLUCENT : 0) | (o->is_fringed ? INSTANCE_FRINGED : 0) |
                 (o->glass.is_tinted ? INSTANCE_TINTED : 0) |
                 (material_may_be_backlit(s, &s->materials[instance->material]) ? INSTANCE_THIN : 0),
        .mask =
            instance_mask(instance) | (o->has_solid ? MASK_OF_SOLIDS : 0) | (is_glass ? MASK_OF_GLASS : 0)};
}

static bool add_instance(holdings *h, cpu_instances *all, uint32_t index, parts *shared) {
    const scene_instance *instance = &all->s->instances[index];
    cpu_instance *own = &all->each[index];
    own->mesh = &shared->meshes[instance->mesh];
    own->is_dynamic = instance_is_dynamic(all->s, instance);
    if (instance_deforms(all->s, instance)) {
        own->deformer = hold_deformer(h, all->s, instance, own->mesh, &shared->bindings[instance->mesh]);
        if (!own->deformer)
            return false;
        own->mesh = &own->deformer->mesh;
    }
    const occluder *o = &all->occluders[index];
    caster_record *caster = &all->casters[index + 1];
    *caster = describe_caster(all->s, instance, o);
    caster->normals = address_of(own->mesh->normals);
    if (all->materials)
        all->records[index + 1].material = address_of(&all->materials[instance->material]);
    if (own->is_dynamic)
        all->dynamic[all->dynamic_count++] = index;
    else
        place(all, index);
    if (o->opacity == OPACITY_OPAQUE)
        return true;
    // The twin of an instance that is not opaque comes before it.
    if (o->twin != index) {
        caster->alpha = all->casters[o->twin + 1].alpha;
        return true;
    }
    alpha_source *source = hold_alpha_source(h, all->s, o, &own->mesh->attributes, &all->maps);
    if (o->is_animated && !all->animated_alphas && !HOLD(h, all->animated_alphas, all->s->instance_count))
        return false;
    if (o->is_animated)
        all->animated_alphas[index] = source;
    all->has_tints |= o->glass.is_tinted;
    caster->alpha = address_of(source);
    return source != NULL;
}

bool cpu_instances_create(holdings *h, const scene *s, uint32_t threads, bool are_shaded,
                          cpu_instances *all) {
    *all = (cpu_instances){
        .s = s, .threads = threads, .are_shaded = are_shaded, .occluders = describe_occluders(s)};
    all->materials = are_shaded ? cpu_hold_materials(h, s, threads) : NULL;
    parts shared = {0};
    uint32_t count = s->instance_count;
    bool ok = all->occluders && (all->materials || !are_shaded) && HOLD(h, shared.meshes, s->mesh_count) &&
              HOLD(h, shared.bindings, s->mesh_count) && alpha_maps_create(h, s, threads, &all->maps) &&
              HOLD(h, all->each, count) && HOLD(h, all->records, count + 1) &&
              HOLD(h, all->casters, count + 1) && HOLD(h, all->dynamic, count) &&
              HOLD(h, all->unposed, count) && add_meshes(h, all, shared.meshes);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = add_instance(h, all, i, &shared);
    return ok;
}

void cpu_instances_destroy(cpu_instances *all) {
    free(all->occluders);
}

static void pose_alone(void *unposed, uint32_t index) {
    deformer_pose(((cpu_deformer **)unposed)[index], 1);
}

// Many meshes are shared out among the threads, and a few are each posed by all of them.
static void pose(cpu_instances *all, uint32_t count) {
    if (count >= 2 * all->threads)
        gn_parallel_for(all->threads, count, pose_alone, all->unposed);
    else
        for (uint32_t i = 0; i < count; i++)
            deformer_pose(all->unposed[i], all->threads);
}

static void follow_materials(cpu_instances *all) {
    const scene *s = all->s;
    if (all->materials)
        cpu_follow_materials(s, all->materials);
    for (uint32_t i = 0; all->animated_alphas && i < s->instance_count; i++)
        if (all->animated_alphas[i])
            follow_alpha_source(s, &s->instances[i], &all->occluders[i], &all->maps, all->animated_alphas[i]);
}

void cpu_instances_update(cpu_instances *all) {
    if (all->animated_alphas || all->s->property_count > 0)
        follow_materials(all);
    uint32_t unposed_count = 0;
    for (uint32_t i = 0; i < all->dynamic_count; i++) {
        cpu_instance *own = &all->each[all->dynamic[i]];
        own->has_new_shape = own->deformer && deformer_follow_scene(own->deformer);
        if (own->has_new_shape)
            all->unposed[unposed_count++] = own->deformer;
    }
    pose(all, unposed_count);
    for (uint32_t i = 0; i < all->dynamic_count; i++)
        all->each[all->dynamic[i]].has_moved = place(all, all->dynamic[i]);
}

dbox cpu_instances_bounds(const cpu_instances *all) {
    dbox bounds = dbox_empty();
    for (uint32_t i = 0; i < all->s->instance_count; i++) {
        const mesh_instance *record = &all->records[i + 1];
        affine from_anchor = affine_from_rows(record->rows);
        dvec3 anchor = anchor_position(record->anchor);
        if (!instance_is_backdrop(all->s, &all->s->instances[i]))
            bounds = dbox_union(bounds, dbox_sum(dbox_mapped(all->each[i].mesh->local.bounds, &from_anchor),
                                                 (dbox){anchor, anchor}));
    }
    return bounds;
}
