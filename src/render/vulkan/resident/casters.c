#include "render/vulkan/resident/casters.h"

#include "base/refresh.h"
#include "render/common/instance_records.h"
#include "render/common/motion.h"
#include "render/vulkan/resident/caster_maps.h"
#include "scene/material.h"

_Static_assert((int)OPACITY_CUTOUT == (int)GN_OPACITY_CUTOUT &&
                   (int)OPACITY_TRANSLUCENT == (int)GN_OPACITY_TRANSLUCENT,
               "an opacity is a gn_opacity");

typedef struct animated_caster {
    uint32_t instance;
    occluder occluder;
    // These are null unless this frame has replaced them.
    gn_mesh retired_mesh;
    gn_alpha_map retired_map;
} animated_caster;

struct casting {
    workspace *w;
    gpu *g;
    const scene *s;
    gn_world *world;
    caster_maps maps;
    animated_caster *animated; // They are in the order of the instances.
    uint32_t animated_count;
    caster *of_kinds; // A kind that has no mesh yet has zeros.
    uint32_t kind_capacity;
};

// All that is needed to add a mesh to the world again, with the UVs and vertex colours of another pose.
typedef struct caster_recipe {
    gn_mesh_desc desc;
    const scene_texture *mapped; // The alpha map needs this texture's UVs. It may be null.
    bool has_vertex_alphas, has_vertex_colors, is_halved;
    float *weights; // The morph weights that the mesh was last made with.
} caster_recipe;

typedef struct ray_vertex {
    float uv[2], color[4];
} ray_vertex;

// Applies the first `target_count` morph targets.
static ray_vertex pose_vertex(const scene_mesh *mesh, const caster_recipe *recipe, uint32_t target_count,
                              size_t index) {
    uint32_t set = recipe->mapped ? recipe->mapped->uv_set : 0;
    ray_vertex v = {.color = {1, 1, 1, 1}};
    float uv[2] = {0, 0};
    if (mesh->uvs[set])
        memcpy(uv, mesh->uvs[set] + 2 * index, sizeof uv);
    if (mesh->colors)
        memcpy(v.color, mesh->colors + 4 * index, sizeof v.color);
    for (uint32_t k = 0; k < target_count; k++) {
        const scene_morph_target *target = &mesh->targets[k];
        for (size_t axis = 0; axis < 2 && target->uvs[set]; axis++)
            uv[axis] += recipe->weights[k] * target->uvs[set][2 * index + axis];
        for (size_t channel = 0; channel < 4 && target->colors; channel++)
            v.color[channel] += recipe->weights[k] * target->colors[4 * index + channel];
    }
    for (size_t axis = 0; axis < 2 && recipe->mapped; axis++) {
        const float *row = recipe->mapped->uv_transform[axis];
        v.uv[axis] = row[0] * uv[0] + row[1] * uv[1] + row[2];
    }
    for (size_t channel = 0; channel < 3 && recipe->has_vertex_colors; channel++) {
        float share = fminf(fmaxf(v.color[channel], 0), 1);
        v.color[channel] = recipe->is_halved ? sqrtf(share) : share;
    }
    v.color[3] = target_count ? fminf(fmaxf(v.color[3], 0), 1) : v.color[3];
    return v;
}

static gn_result add_by_recipe(gpu *g, gn_world *world, const scene_mesh *mesh, const caster_recipe *recipe,
                               uint32_t target_count, gn_mesh *added) {
    gn_mesh_desc desc = recipe->desc;
    ray_vertex *vertices = NULL;
    if (recipe->mapped || recipe->has_vertex_alphas || recipe->has_vertex_colors) {
        TRY(gn_host_new(g, &vertices, mesh->vertex_count, sizeof *vertices));
        for (size_t i = 0; i < mesh->vertex_count; i++)
            vertices[i] = pose_vertex(mesh, recipe, target_count, i);
        desc.uvs = recipe->mapped ? vertices->uv : NULL;
        desc.vertex_alphas = recipe->has_vertex_alphas ? &vertices->color[3] : NULL;
        desc.vertex_transmittances = recipe->has_vertex_colors ? vertices->color : NULL;
        desc.uv_stride = desc.vertex_alpha_stride = desc.vertex_transmittance_stride = sizeof *vertices;
    }
    gn_result result = gn_add_mesh(world, &desc, added);
    gn_host_free(g, vertices);
    return result;
}

static gn_result add_mesh(const casting *c, const scene_instance *instance, const occluder *o,
                          caster *added) {
    const scene_mesh *mesh = &c->s->meshes[instance->mesh];
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = mesh->vertex_count;
    desc.triangle_count = mesh->triangle_count;
    desc.indices = mesh->indices;
    desc.positions = mesh->positions;
    desc.normals = mesh->normals;
    desc.deformable = instance_deforms(c->s, instance);
    desc.thin = material_may_be_backlit(c->s, &c->s->materials[instance->material]);
    desc.opacity = (gn_opacity)o->opacity;
    desc.alpha_is_coverage = o->is_fringed;
    if (o->opacity != OPACITY_OPAQUE) {
        desc.alpha = o->factors.alpha;
        desc.alpha_cutoff = o->factors.cutoff;
        memcpy(desc.transmittance, o->factors.transmittance, sizeof desc.transmittance);
    }
    if (o->mapped)
        TRY(caster_maps_find(&c->maps, o, &desc.alpha_map));
    *added = (caster){.opacity = desc.opacity,
                      .surface_flags = surface_flags_of(o),
                      .is_tinted = o->glass.is_tinted,
                      .absorbs = o->glass.absorbs,
                      .has_solid = o->has_solid,
                      .recipe = added->recipe,
                      .is_animated = o->is_animated};
    caster_recipe recipe = {.desc = desc,
                            .mapped = o->mapped,
                            .has_vertex_alphas = o->has_vertex_alphas,
                            .has_vertex_colors = o->glass.has_vertex_colors,
                            .is_halved = o->glass.is_halved};
    if (added->recipe) {
        recipe.weights = memset(added->recipe->weights, 0, mesh->target_count * sizeof *recipe.weights);
        *added->recipe = recipe;
    } else if ((recipe.has_vertex_alphas && morphs_vertex_alpha(mesh)) ||
               (recipe.has_vertex_colors && morphs_attribute(mesh, MAX_UV_SETS)) ||
               (recipe.mapped && morphs_attribute(mesh, recipe.mapped->uv_set))) {
        TRY(workspace_array(c->w, &recipe.weights, mesh->target_count, sizeof *recipe.weights));
        TRY(workspace_array(c->w, &added->recipe, 1, sizeof recipe));
        *added->recipe = recipe;
    }
    return add_by_recipe(c->g, c->world, mesh, &recipe, 0, &added->mesh);
}

gn_result caster_follow_morph(workspace *w, const scene *s, const scene_instance *instance, gn_world *world,
                              caster *own, gn_mesh *retired) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    uint32_t count = instance_morph_targets(s, instance);
    *retired = (gn_mesh){0};
    if (!own->recipe || count == 0 || !refresh(own->recipe->weights, node->weights, count * sizeof(float)))
        return GN_SUCCESS;
    gn_mesh added;
    TRY(add_by_recipe(w->g, world, mesh, own->recipe, count, &added));
    *retired = own->mesh;
    own->mesh = added;
    return GN_SUCCESS;
}

// An instance whose alpha follows its own morph weights can share nothing.
static gn_result add_figure(const casting *c, const scene_instance *instance, const occluder *o,
                            const caster *model, caster *added) {
    if (model->recipe)
        return add_mesh(c, instance, o, added);
    *added = *model;
    added->surface_flags = surface_flags_of(o);
    return gn_copy_mesh(c->world, model->mesh, &added->mesh);
}

// The instance's model must have its mesh already.
static gn_result add_follower(const casting *c, uint32_t index, const occluder *o, caster *casters) {
    if (o->twin != o->model)
        return add_figure(c, &c->s->instances[index], o, &casters[o->model], &casters[index]);
    casters[index] = casters[o->twin];
    // Opaque materials share a mesh, whichever sides they show.
    casters[index].surface_flags = surface_flags_of(o);
    return GN_SUCCESS;
}

static gn_result add_meshes(casting *c, const occluder *occluders, caster *casters) {
    uint32_t animated_count = 0;
    for (uint32_t i = 0; i < c->s->instance_count; i++) {
        animated_count += occluders[i].is_animated;
        if (occluders[i].model == i)
            TRY(add_mesh(c, &c->s->instances[i], &occluders[i], &casters[i]));
    }
    TRY(workspace_array(c->w, &c->animated, animated_count, sizeof *c->animated));
    for (uint32_t i = 0; i < c->s->instance_count; i++) {
        TRY(add_follower(c, i, &occluders[i], casters));
        if (occluders[i].is_animated)
            c->animated[c->animated_count++] = (animated_caster){.instance = i, .occluder = occluders[i]};
    }
    return GN_SUCCESS;
}

static gn_result reserve_kinds(casting *c, const roster *r) {
    if (c->kind_capacity < r->kind_capacity)
        TRY(workspace_grow_array(c->w, &c->of_kinds, c->kind_capacity, r->kind_capacity,
                                 sizeof *c->of_kinds));
    c->kind_capacity = r->kind_capacity;
    return GN_SUCCESS;
}

gn_result casters_add(workspace *w, const roster *r, gn_world *world, caster *casters, casting **state) {
    TRY(workspace_array(w, state, 1, sizeof **state));
    casting *c = *state;
    *c = (casting){.w = w, .g = w->g, .s = r->s, .world = world};
    TRY(caster_maps_create(w, r->s, world, &c->maps));
    TRY(add_meshes(c, r->occluders, casters));
    TRY(reserve_kinds(c, r));
    for (uint32_t i = 0; i < r->count; i++)
        if (r->entries[i].kind != SCENE_NONE)
            c->of_kinds[r->entries[i].kind] = casters[i];
    return GN_SUCCESS;
}

gn_result casters_follow_roster(casting *c, const roster *r, caster *casters) {
    TRY(reserve_kinds(c, r));
    for (const uint32_t *i = r->changed; i < r->changed + r->changed_count; i++) {
        if (r->entries[*i].kind == SCENE_NONE)
            continue;
        caster *shared = &c->of_kinds[r->entries[*i].kind];
        if (!shared->mesh.index)
            TRY(add_mesh(c, &c->s->instances[*i], &r->occluders[*i], shared));
        casters[*i] = *shared;
        casters[*i].surface_flags = surface_flags_of(&r->occluders[*i]);
    }
    return GN_SUCCESS;
}

// A model comes before the other instances of its material, and they all change together.
static gn_result replace_mesh(const casting *c, animated_caster *a, caster *casters) {
    const scene_instance *instance = &c->s->instances[a->instance];
    const occluder *o = &a->occluder;
    a->retired_map = caster_maps_take_outdated(&c->maps, o);
    if (o->twin == a->instance)
        a->retired_mesh = casters[a->instance].mesh;
    TRY(o->model == a->instance ? add_mesh(c, instance, o, &casters[a->instance])
                                : add_follower(c, a->instance, o, casters));
    casters[a->instance].is_replaced = true;
    return GN_SUCCESS;
}

gn_result casters_follow_materials(casting *c, caster *casters) {
    for (uint32_t i = 0; i < c->animated_count; i++) {
        animated_caster *a = &c->animated[i];
        struct occluder_factors factors =
            occluder_factors_of(c->s, &c->s->instances[a->instance], &a->occluder);
        if (refresh(&a->occluder.factors, &factors, sizeof factors))
            TRY(replace_mesh(c, a, casters));
    }
    return GN_SUCCESS;
}

gn_result casters_retire(casting *c) {
    for (uint32_t i = 0; i < c->animated_count; i++) {
        if (c->animated[i].retired_mesh.index)
            TRY(gn_remove_mesh(c->world, c->animated[i].retired_mesh));
        c->animated[i].retired_mesh = (gn_mesh){0};
    }
    for (uint32_t i = 0; i < c->animated_count; i++) {
        if (c->animated[i].retired_map.index)
            TRY(gn_remove_alpha_map(c->world, c->animated[i].retired_map));
        c->animated[i].retired_map = (gn_alpha_map){0};
    }
    return GN_SUCCESS;
}
