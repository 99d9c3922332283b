#include "render/vulkan/resident/casters.h"

#include "base/refresh.h"
#include "render/common/motion.h"
#include "render/common/opacity.h"
#include "scene/material.h"

#include <stdlib.h>

_Static_assert((int)SCENE_WRAP_CLAMP == (int)GN_WRAP_CLAMP && (int)SCENE_WRAP_MIRROR == (int)GN_WRAP_MIRROR,
               "a scene_wrap is a gn_wrap");

_Static_assert((int)OPACITY_CUTOUT == (int)GN_OPACITY_CUTOUT &&
                   (int)OPACITY_TRANSLUCENT == (int)GN_OPACITY_TRANSLUCENT,
               "an opacity is a gn_opacity");

// An image has an alpha map for each sampler that reads it.
typedef struct image_maps {
    gn_alpha_map by_sampler[3][3][2]; // The indices are wrap_u, wrap_v and nearest.
} image_maps;

typedef struct transmission_map {
    gn_alpha_map map;
    float transmittance; // It was written with this one.
} transmission_map;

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
    image_maps *image_maps;
    transmission_map *transmission_maps; // It has an element for each material.
    animated_caster *animated;           // They are in the order of the instances.
    uint32_t animated_count;
};

static gn_result add_map(const casting *c, const scene_texture *t, const uint8_t *alphas, uint32_t stride,
                         gn_alpha_map *map) {
    gn_alpha_map_desc desc = gn_default_alpha_map();
    desc.width = c->s->images[t->image].width;
    desc.height = c->s->images[t->image].height;
    desc.texel_stride = stride;
    desc.alphas = alphas;
    desc.wrap_u = (gn_wrap)t->wrap_u;
    desc.wrap_v = (gn_wrap)t->wrap_v;
    desc.nearest = t->nearest;
    return gn_add_alpha_map(c->world, &desc, map);
}

static gn_result add_transmission_map(const casting *c, const scene_material *m, gn_alpha_map *map) {
    const scene_texture *t = &m->textures[SCENE_SLOT_TRANSMISSION];
    const scene_image *image = &c->s->images[t->image];
    uint8_t *stopped;
    TRY(gn_host_new(c->g, &stopped, (size_t)image->width * image->height, 1));
    write_transmission_map(c->s, m, stopped);
    gn_result result = add_map(c, t, stopped, 1, map);
    gn_host_free(c->g, stopped);
    return result;
}

static gn_result find_map(const casting *c, uint32_t material, const occluder *o, gn_alpha_map *found) {
    const scene_texture *t = o->mapped;
    gn_alpha_map *map = o->maps_transmission
                            ? &c->transmission_maps[material].map
                            : &c->image_maps[t->image].by_sampler[t->wrap_u][t->wrap_v][t->nearest];
    if (!map->index)
        TRY(o->maps_transmission ? add_transmission_map(c, &c->s->materials[material], map)
                                 : add_map(c, t, c->s->images[t->image].pixels + 3, 4, map));
    if (o->maps_transmission)
        c->transmission_maps[material].transmittance = o->factors.map_transmittance;
    *found = *map;
    return GN_SUCCESS;
}

// All that is needed to add a mesh to the world again, with the UVs and vertex alphas of another pose.
typedef struct caster_recipe {
    gn_mesh_desc desc;
    const scene_texture *mapped; // The alpha map needs this texture's UVs. It may be null.
    bool has_vertex_alphas;
    float *weights; // The morph weights that the mesh was last made with.
} caster_recipe;

// Writes each vertex's u, v and alpha to `floats`, after applying the first `target_count` morph targets.
static void pose_alpha_inputs(const scene_mesh *mesh, const caster_recipe *recipe, uint32_t target_count,
                              float *floats) {
    uint32_t set = recipe->mapped ? recipe->mapped->uv_set : 0;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        float uv[2] = {0, 0}, alpha = mesh->colors ? mesh->colors[4 * i + 3] : 1;
        if (mesh->uvs[set])
            memcpy(uv, mesh->uvs[set] + 2 * i, sizeof uv);
        for (uint32_t k = 0; k < target_count; k++) {
            const scene_morph_target *target = &mesh->targets[k];
            for (size_t axis = 0; axis < 2 && target->uvs[set]; axis++)
                uv[axis] += recipe->weights[k] * target->uvs[set][2 * i + axis];
            if (target->colors)
                alpha += recipe->weights[k] * target->colors[4 * i + 3];
        }
        for (size_t axis = 0; axis < 2 && recipe->mapped; axis++) {
            const float *row = recipe->mapped->uv_transform[axis];
            floats[3 * i + axis] = row[0] * uv[0] + row[1] * uv[1] + row[2];
        }
        floats[3 * i + 2] = target_count ? fminf(fmaxf(alpha, 0), 1) : alpha;
    }
}

static gn_result add_by_recipe(gpu *g, gn_world *world, const scene_mesh *mesh, const caster_recipe *recipe,
                               uint32_t target_count, gn_mesh *added) {
    gn_mesh_desc desc = recipe->desc;
    float *floats = NULL;
    if (recipe->mapped || recipe->has_vertex_alphas) {
        TRY(gn_host_new(g, &floats, mesh->vertex_count, sizeof(float[3])));
        pose_alpha_inputs(mesh, recipe, target_count, floats);
        desc.uvs = recipe->mapped ? floats : NULL;
        desc.vertex_alphas = recipe->has_vertex_alphas ? floats + 2 : NULL;
        desc.uv_stride = desc.vertex_alpha_stride = sizeof(float[3]);
    }
    gn_result result = gn_add_mesh(world, &desc, added);
    gn_host_free(g, floats);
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
    }
    if (o->mapped)
        TRY(find_map(c, instance->material, o, &desc.alpha_map));
    *added = (caster){.opacity = desc.opacity,
                      .is_fringed = o->is_fringed,
                      .has_solid = o->has_solid,
                      .recipe = added->recipe,
                      .is_animated = o->is_animated};
    caster_recipe recipe = {.desc = desc, .mapped = o->mapped, .has_vertex_alphas = o->has_vertex_alphas};
    if (added->recipe) {
        recipe.weights = memset(added->recipe->weights, 0, mesh->target_count * sizeof *recipe.weights);
        *added->recipe = recipe;
    } else if ((recipe.has_vertex_alphas && morphs_vertex_alpha(mesh)) ||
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
    return gn_copy_mesh(c->world, model->mesh, &added->mesh);
}

// The instance's model must have its mesh already.
static gn_result add_follower(const casting *c, uint32_t index, const occluder *o, caster *casters) {
    if (o->twin != o->model)
        return add_figure(c, &c->s->instances[index], o, &casters[o->model], &casters[index]);
    casters[index] = casters[o->twin];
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

gn_result casters_add(workspace *w, const scene *s, gn_world *world, caster *casters, casting **state) {
    TRY(workspace_array(w, state, 1, sizeof **state));
    casting *c = *state;
    *c = (casting){.w = w, .g = w->g, .s = s, .world = world};
    TRY(workspace_array(w, &c->image_maps, s->image_count, sizeof *c->image_maps));
    TRY(workspace_array(w, &c->transmission_maps, s->material_count, sizeof *c->transmission_maps));
    occluder *occluders = describe_occluders(s);
    if (!occluders)
        return GPU_FAIL(c->g, GN_ERROR_HOST_MEMORY, "out of memory");
    gn_result result = add_meshes(c, occluders, casters);
    free(occluders);
    return result;
}

// A model comes before the other instances of its material, and they all change together.
static gn_result replace_mesh(const casting *c, animated_caster *a, caster *casters) {
    const scene_instance *instance = &c->s->instances[a->instance];
    const occluder *o = &a->occluder;
    transmission_map *known = &c->transmission_maps[instance->material];
    if (o->maps_transmission && known->transmittance != o->factors.map_transmittance) {
        a->retired_map = known->map;
        known->map = (gn_alpha_map){0};
    }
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
        const scene_material *m = &c->s->materials[c->s->instances[a->instance].material];
        struct occluder_factors factors = occluder_factors_of(&a->occluder, m);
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
