#include "render/vulkan/resident/casters.h"

#include "render/vulkan/resident/deformer.h"
#include "scene/material.h"

#include <stdlib.h>

_Static_assert((int)SCENE_WRAP_CLAMP == (int)GN_WRAP_CLAMP && (int)SCENE_WRAP_MIRROR == (int)GN_WRAP_MIRROR,
               "a scene_wrap is a gn_wrap");

typedef struct image_facts {
    bool is_examined, has_alpha;
    gn_alpha_map maps[3][3][2]; // by wrap_u, wrap_v and nearest
} image_facts;

typedef struct casting {
    backend *b;
    gpu *g;
    const scene *s;
    gn_world *world;
    image_facts *images;
    gn_alpha_map *transmission_maps; // by material
} casting;

static bool image_has_alpha(const casting *c, uint32_t index) {
    image_facts *facts = &c->images[index];
    const scene_image *image = &c->s->images[index];
    for (size_t i = 0; !facts->is_examined && !facts->has_alpha && i < (size_t)image->width * image->height;
         i++)
        facts->has_alpha = image->pixels[4 * i + 3] != 255;
    facts->is_examined = true;
    return facts->has_alpha;
}

static bool morphs_vertex_alpha(const scene_mesh *mesh) {
    for (const scene_morph_target *t = mesh->targets; t < mesh->targets + mesh->target_count; t++)
        for (size_t i = 0; t->colors && i < mesh->vertex_count; i++)
            if (t->colors[4 * i + 3] != 0)
                return true;
    return false;
}

static bool morphs_uvs(const scene_mesh *mesh, uint32_t set) {
    for (uint32_t i = 0; i < mesh->target_count; i++)
        if (mesh->targets[i].uvs[set])
            return true;
    return false;
}

static bool has_vertex_alpha(const scene_mesh *mesh) {
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] < 1)
            return true;
    return morphs_vertex_alpha(mesh);
}

static bool has_alpha_texture(const casting *c, const scene_material *m) {
    uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
    return m->alpha != SCENE_ALPHA_OPAQUE && image != SCENE_NONE && image_has_alpha(c, image);
}

bool casters_may_be_glass(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++)
        if (s->materials[i].alpha == SCENE_ALPHA_BLEND || material_transmittance(&s->materials[i]) > 0)
            return true;
    return false;
}

// Exporters often mark a material as masked or blended when nothing in it has any alpha.
static gn_opacity opacity_of(const casting *c, const scene_material *m, bool vertex_alpha) {
    bool varies = vertex_alpha || has_alpha_texture(c, m);
    if (material_transmittance(m) > 0 || (m->alpha == SCENE_ALPHA_BLEND && (varies || m->base_color[3] < 1)))
        return GN_OPACITY_TRANSLUCENT;
    if (m->alpha == SCENE_ALPHA_MASK && (varies || m->base_color[3] < m->alpha_cutoff))
        return GN_OPACITY_CUTOUT;
    return GN_OPACITY_OPAQUE;
}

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
    size_t count = (size_t)image->width * image->height;
    float through = material_transmittance(m);
    uint8_t *stopped;
    TRY(gn_host_new(c->g, &stopped, count, 1));
    for (size_t i = 0; i < count; i++)
        stopped[i] = (uint8_t)lrintf(255 - through * (float)image->pixels[4 * i]);
    gn_result result = add_map(c, t, stopped, 1, map);
    gn_host_free(c->g, stopped);
    return result;
}

// Sets a mesh's alpha and its map, and `mapped` to the texture whose UVs the map needs. A mesh has one map:
// the base colour's alpha comes before the transmission's texture.
static gn_result describe_alpha(const casting *c, uint32_t material, gn_mesh_desc *desc,
                                const scene_texture **mapped) {
    const scene_material *m = &c->s->materials[material];
    float coverage = m->alpha == SCENE_ALPHA_OPAQUE ? 1 : m->base_color[3];
    desc->alpha = coverage * (1 - material_transmittance(m));
    desc->alpha_cutoff = m->alpha_cutoff;
    if (has_alpha_texture(c, m)) {
        const scene_texture *t = *mapped = &m->textures[SCENE_SLOT_BASE_COLOR];
        gn_alpha_map *map = &c->images[t->image].maps[t->wrap_u][t->wrap_v][t->nearest];
        if (!map->index)
            TRY(add_map(c, t, c->s->images[t->image].pixels + 3, 4, map));
        desc->alpha_map = *map;
    } else if (material_transmittance(m) > 0 && m->textures[SCENE_SLOT_TRANSMISSION].image != SCENE_NONE) {
        *mapped = &m->textures[SCENE_SLOT_TRANSMISSION];
        if (!c->transmission_maps[material].index)
            TRY(add_transmission_map(c, m, &c->transmission_maps[material]));
        desc->alpha_map = c->transmission_maps[material];
        desc->alpha = coverage;
    }
    return GN_SUCCESS;
}

// What a world's mesh is made from, but for the UVs and vertex alphas of a pose.
typedef struct caster_recipe {
    gn_mesh_desc desc;
    const scene_texture *mapped; // whose UVs the alpha map needs, or null
    bool has_vertex_alphas;
    float *weights; // of the targets, as they were when the mesh was made
} caster_recipe;

// Gives `floats` each vertex's u, v and alpha, under the weights of the first `target_count` targets.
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

static gn_result add_mesh(const casting *c, const scene_instance *instance, caster *added) {
    const scene_mesh *mesh = &c->s->meshes[instance->mesh];
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = mesh->vertex_count;
    desc.triangle_count = mesh->triangle_count;
    desc.indices = mesh->indices;
    desc.positions = mesh->positions;
    desc.normals = mesh->normals;
    desc.deformable = instance_deforms(c->s, instance);
    desc.opacity = added->opacity;
    caster_recipe recipe = {.desc = desc};
    if (desc.opacity != GN_OPACITY_OPAQUE) {
        TRY(describe_alpha(c, instance->material, &recipe.desc, &recipe.mapped));
        recipe.has_vertex_alphas =
            mesh->colors && c->s->materials[instance->material].alpha != SCENE_ALPHA_OPAQUE;
    }
    if ((recipe.has_vertex_alphas && morphs_vertex_alpha(mesh)) ||
        (recipe.mapped && morphs_uvs(mesh, recipe.mapped->uv_set))) {
        TRY(backend_array(c->b, &recipe.weights, mesh->target_count, sizeof *recipe.weights));
        TRY(backend_array(c->b, &added->recipe, 1, sizeof recipe));
        *added->recipe = recipe;
    }
    return add_by_recipe(c->g, c->world, mesh, &recipe, 0, &added->mesh);
}

gn_result caster_follow_morph(backend *b, const scene *s, const scene_instance *instance, gn_world *world,
                              caster *own, gn_mesh *retired) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    uint32_t count = min_u32(mesh->target_count, node->weight_count);
    *retired = (gn_mesh){0};
    if (!own->recipe || count == 0 || !refresh(own->recipe->weights, node->weights, count * sizeof(float)))
        return GN_SUCCESS;
    gn_mesh added;
    TRY(add_by_recipe(b->g, world, mesh, own->recipe, count, &added));
    *retired = own->mesh;
    own->mesh = added;
    return GN_SUCCESS;
}

typedef struct use {
    uint32_t mesh, material, instance;
} use;

static int order_of(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_uses(const void *first, const void *second) {
    const use *a = first, *b = second;
    return 4 * order_of(a->mesh, b->mesh) + 2 * order_of(a->material, b->material) +
           order_of(a->instance, b->instance);
}

// Takes the uses of one mesh, in the order of their materials.
static gn_result add_uses(const casting *c, const use *first, const use *end, caster *casters) {
    bool vertex_alpha = has_vertex_alpha(&c->s->meshes[first->mesh]);
    const caster *opaque = NULL, *of_material = NULL;
    for (const use *u = first; u < end; u++) {
        const scene_instance *instance = &c->s->instances[u->instance];
        caster *own = &casters[u->instance];
        own->opacity = opacity_of(c, &c->s->materials[u->material], vertex_alpha);
        if (u > first && u->material != u[-1].material)
            of_material = NULL;
        const caster **shared = own->opacity == GN_OPACITY_OPAQUE ? &opaque : &of_material;
        bool is_rigid = !instance_deforms(c->s, instance);
        if (is_rigid && *shared)
            *own = **shared;
        else
            TRY(add_mesh(c, instance, own));
        if (is_rigid)
            *shared = own;
    }
    return GN_SUCCESS;
}

gn_result casters_add(backend *b, const scene *s, gn_world *world, caster *casters) {
    casting c = {.b = b, .g = b->g, .s = s, .world = world};
    use *uses;
    TRY(backend_array(b, &c.images, s->image_count, sizeof *c.images));
    TRY(backend_array(b, &c.transmission_maps, s->material_count, sizeof *c.transmission_maps));
    TRY(gn_host_new(c.g, &uses, s->instance_count, sizeof *uses));
    for (uint32_t i = 0; i < s->instance_count; i++)
        uses[i] = (use){s->instances[i].mesh, s->instances[i].material, i};
    qsort(uses, s->instance_count, sizeof *uses, compare_uses);
    gn_result result = GN_SUCCESS;
    for (uint32_t first = 0, end = 0; result == GN_SUCCESS && first < s->instance_count; first = end) {
        while (end < s->instance_count && uses[end].mesh == uses[first].mesh)
            end++;
        result = add_uses(&c, uses + first, uses + end, casters);
    }
    gn_host_free(c.g, uses);
    return result;
}
