#include "render/cpu/resident/instances.h"

#include "base/flat.h"
#include "base/refresh.h"
#include "base/threads.h"
#include "render/common/instance_records.h"
#include "render/common/motion.h"
#include "render/cpu/resident/materials.h"
#include "scene/material.h"

#include <stdlib.h>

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
                                            surface_flags_of(&all->roster.occluders[index]));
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

static void describe_caster(const scene *s, const scene_instance *instance, const occluder *o,
                            caster_record *caster) {
    bool is_glass = o->opacity == OPACITY_TRANSLUCENT;
    caster->culled_side = o->is_double_sided ? 0 : 1;
    caster->flags = (o->opacity == OPACITY_CUTOUT ? INSTANCE_CUTOUT : 0) |
                    (is_glass ? INSTANCE_TRANSLUCENT : 0) | (o->is_fringed ? INSTANCE_FRINGED : 0) |
                    (o->glass.is_tinted ? INSTANCE_TINTED : 0) |
                    (material_may_be_backlit(s, &s->materials[instance->material]) ? INSTANCE_THIN : 0);
    caster->mask =
        instance_mask(instance) | (o->has_solid ? MASK_OF_SOLIDS : 0) | (is_glass ? MASK_OF_GLASS : 0);
}

static void write_records(cpu_instances *all, uint32_t index) {
    const scene_instance *instance = &all->s->instances[index];
    cpu_instance *own = &all->each[index];
    own->mesh = own->deformer ? &own->deformer->mesh : &all->meshes[instance->mesh];
    describe_caster(all->s, instance, &all->roster.occluders[index], &all->casters[index + 1]);
    all->casters[index + 1].normals = address_of(own->mesh->normals);
    all->records[index + 1] =
        (mesh_instance){.material = address_of(all->materials ? &all->materials[instance->material] : NULL)};
    if (!all->roster.entries[index].is_dynamic)
        place(all, index);
    else if (!own->is_dynamic)
        all->dynamic[all->dynamic_count++] = index;
    own->is_dynamic = all->roster.entries[index].is_dynamic;
}

// An instance with no kind shares the alphas of its twin, which comes before it.
static bool find_alphas(holdings *h, cpu_instances *all, uint32_t index) {
    const occluder *o = &all->roster.occluders[index];
    uint32_t kind = all->roster.entries[index].kind;
    uint64_t *shared = kind == SCENE_NONE ? &all->casters[o->twin + 1].alpha : &all->kind_alphas[kind];
    if (o->opacity != OPACITY_OPAQUE && !*shared) {
        alpha_source *source =
            hold_alpha_source(h, all->s, o, &all->each[index].mesh->attributes, &all->maps);
        if (!source ||
            (o->is_animated && !all->animated_alphas && !HOLD(h, all->animated_alphas, all->capacity)))
            return false;
        if (o->is_animated)
            all->animated_alphas[index] = source;
        *shared = address_of(source);
    }
    all->casters[index + 1].alpha = *shared;
    return true;
}

static bool add_instance(holdings *h, cpu_instances *all, uint32_t index, skin_binding *bindings) {
    const scene_instance *instance = &all->s->instances[index];
    if (instance_deforms(all->s, instance)) {
        all->each[index].deformer =
            hold_deformer(h, all->s, instance, &all->meshes[instance->mesh], &bindings[instance->mesh]);
        if (!all->each[index].deformer)
            return false;
    }
    write_records(all, index);
    return find_alphas(h, all, index);
}

static bool reserve(holdings *h, cpu_instances *all) {
    uint32_t old = all->capacity, room = all->roster.capacity, old_kinds = all->kind_capacity;
    all->capacity = room;
    all->kind_capacity = all->roster.kind_capacity;
    if (old_kinds < all->kind_capacity && !HOLD_MORE(h, all->kind_alphas, old_kinds, all->kind_capacity))
        return false;
    return (all->each && old == room) ||
           (HOLD_MORE(h, all->each, old, room) && HOLD_MORE(h, all->records, old + 1, room + 1) &&
            HOLD_MORE(h, all->casters, old + 1, room + 1) && HOLD_MORE(h, all->dynamic, old, room) &&
            HOLD(h, all->unposed, room) &&
            (!all->animated_alphas || HOLD_MORE(h, all->animated_alphas, old, room)));
}

static void find_tints(cpu_instances *all) {
    all->has_tints = false;
    for (uint32_t i = 0; i < all->roster.count; i++)
        all->has_tints |= (all->casters[i + 1].flags & INSTANCE_TINTED) != 0;
}

bool cpu_instances_create(holdings *h, const scene *s, uint32_t threads, bool are_shaded,
                          cpu_instances *all) {
    *all = (cpu_instances){.s = s, .threads = threads, .are_shaded = are_shaded};
    all->materials = are_shaded ? cpu_hold_materials(h, s, threads) : NULL;
    skin_binding *bindings = NULL; // There is one for each mesh.
    bool ok = roster_create(s, &all->roster) && (all->materials || !are_shaded) &&
              HOLD(h, all->meshes, s->mesh_count) && HOLD(h, bindings, s->mesh_count) &&
              alpha_maps_create(h, s, threads, &all->maps) && reserve(h, all) &&
              add_meshes(h, all, all->meshes);
    for (uint32_t i = 0; ok && i < s->instance_count; i++)
        ok = add_instance(h, all, i, bindings);
    if (ok)
        find_tints(all);
    return ok;
}

void cpu_instances_destroy(cpu_instances *all) {
    roster_destroy(&all->roster);
}

bool cpu_instances_follow(holdings *h, cpu_instances *all) {
    if (!reserve(h, all))
        return false;
    // The scene's array may have moved as it grew.
    for (const uint32_t *index = all->dynamic; index < all->dynamic + all->dynamic_count; index++)
        if (all->each[*index].deformer)
            all->each[*index].deformer->instance = &all->s->instances[*index];
    for (uint32_t i = 0; i < all->roster.changed_count; i++) {
        write_records(all, all->roster.changed[i]);
        if (!find_alphas(h, all, all->roster.changed[i]))
            return false;
    }
    find_tints(all);
    return true;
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
            follow_alpha_source(s, &s->instances[i], &all->roster.occluders[i], &all->maps,
                                all->animated_alphas[i]);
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
        if (!all->s->instances[i].is_removed && !instance_is_backdrop(all->s, &all->s->instances[i]))
            bounds = dbox_union(bounds, dbox_sum(dbox_mapped(all->each[i].mesh->local.bounds, &from_anchor),
                                                 (dbox){anchor, anchor}));
    }
    return bounds;
}
