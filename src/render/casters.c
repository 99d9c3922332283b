#include "render/casters.h"

#include "render/deform.h"

#include <stdlib.h>

_Static_assert((int)SCENE_WRAP_CLAMP == (int)GN_WRAP_CLAMP && (int)SCENE_WRAP_MIRROR == (int)GN_WRAP_MIRROR,
               "a scene_wrap is a gn_wrap");

typedef struct image_facts {
    bool is_examined, has_alpha;
    gn_alpha_map maps[3][3][2]; // by wrap_u, wrap_v and nearest
} image_facts;

typedef struct casting {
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

static bool has_vertex_alpha(const scene_mesh *mesh) {
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] < 1)
            return true;
    return false;
}

static bool has_alpha_texture(const casting *c, const scene_material *m) {
    uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
    return m->alpha != SCENE_ALPHA_OPAQUE && image != SCENE_NONE && image_has_alpha(c, image);
}

// The share of light that transmission lets through head on, where its texture is white. A metal lets none
// through.
static float transmittance(const scene_material *m) {
    float luminance = 0.2126f * m->base_color[0] + 0.7152f * m->base_color[1] + 0.0722f * m->base_color[2];
    bool is_evenly_metallic = m->textures[SCENE_SLOT_METALLIC_ROUGHNESS].image == SCENE_NONE;
    float reflected = m->specular * powf((m->ior - 1) / (m->ior + 1), 2);
    return m->unlit ? 0
                    : fminf(1, m->transmission * luminance * (1 - reflected) *
                                   (is_evenly_metallic ? 1 - m->metallic : 1));
}

bool casters_may_be_glass(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++)
        if (s->materials[i].alpha == SCENE_ALPHA_BLEND || transmittance(&s->materials[i]) > 0)
            return true;
    return false;
}

// Exporters often mark a material as masked or blended when nothing in it has any alpha.
static gn_opacity opacity_of(const casting *c, const scene_material *m, bool vertex_alpha) {
    bool varies = vertex_alpha || has_alpha_texture(c, m);
    if (transmittance(m) > 0 || (m->alpha == SCENE_ALPHA_BLEND && (varies || m->base_color[3] < 1)))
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
    float through = transmittance(m);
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
    desc->alpha = coverage * (1 - transmittance(m));
    desc->alpha_cutoff = m->alpha_cutoff;
    if (has_alpha_texture(c, m)) {
        const scene_texture *t = *mapped = &m->textures[SCENE_SLOT_BASE_COLOR];
        gn_alpha_map *map = &c->images[t->image].maps[t->wrap_u][t->wrap_v][t->nearest];
        if (!map->index)
            TRY(add_map(c, t, c->s->images[t->image].pixels + 3, 4, map));
        desc->alpha_map = *map;
    } else if (transmittance(m) > 0 && m->textures[SCENE_SLOT_TRANSMISSION].image != SCENE_NONE) {
        *mapped = &m->textures[SCENE_SLOT_TRANSMISSION];
        if (!c->transmission_maps[material].index)
            TRY(add_transmission_map(c, m, &c->transmission_maps[material]));
        desc->alpha_map = c->transmission_maps[material];
        desc->alpha = coverage;
    }
    return GN_SUCCESS;
}

static void transform_uvs(const scene_mesh *mesh, const scene_texture *t, float *to) {
    const float *uvs = mesh->uvs[t->uv_set];
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        for (size_t axis = 0; axis < 2; axis++) {
            const float *row = t->uv_transform[axis];
            to[2 * i + axis] = uvs ? row[0] * uvs[2 * i] + row[1] * uvs[2 * i + 1] + row[2] : row[2];
        }
    }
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
    const scene_texture *mapped = NULL;
    if (desc.opacity != GN_OPACITY_OPAQUE)
        TRY(describe_alpha(c, instance->material, &desc, &mapped));
    if (mesh->colors && c->s->materials[instance->material].alpha != SCENE_ALPHA_OPAQUE) {
        desc.vertex_alphas = mesh->colors + 3;
        desc.vertex_alpha_stride = sizeof(float[4]);
    }
    float *uvs = NULL;
    if (mapped) {
        TRY(gn_host_new(c->g, &uvs, mesh->vertex_count, sizeof(float[2])));
        transform_uvs(mesh, mapped, uvs);
    }
    desc.uvs = uvs;
    gn_result result = gn_add_mesh(c->world, &desc, &added->mesh);
    gn_host_free(c->g, uvs);
    return result;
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
    casting c = {.g = b->g, .s = s, .world = world};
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
