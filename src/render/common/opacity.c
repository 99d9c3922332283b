#include "render/common/opacity.h"

#include "render/common/motion.h"
#include "scene/material.h"
#include "scene/property.h"

#include <stdlib.h>
#include <string.h>

// A texture with a smaller share of clear and solid texels would save too few layers to give up its filter.
#define LEAST_OUTLINED_SHARE (1.0 / 16)

// Remembers an image's alphas.
typedef struct image_alpha {
    bool is_known;
    size_t clear_texels, solid_texels;
} image_alpha;

static size_t texel_count(const scene_image *image) {
    return (size_t)image->width * image->height;
}

static image_alpha survey_alpha(const scene_image *image) {
    image_alpha found = {.is_known = true};
    for (size_t i = 0; i < texel_count(image); i++) {
        found.clear_texels += image->pixels[4 * i + 3] == 0;
        found.solid_texels += image->pixels[4 * i + 3] == 255;
    }
    return found;
}

// Returns whether the material's alpha mode reads a base colour texture that has some alpha below 1.
static bool has_alpha_texture(const scene *s, const scene_material *m, image_alpha *images) {
    uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
    if (m->alpha == SCENE_ALPHA_OPAQUE || image == SCENE_NONE)
        return false;
    if (!images[image].is_known)
        images[image] = survey_alpha(&s->images[image]);
    return images[image].solid_texels < texel_count(&s->images[image]);
}

bool morphs_vertex_alpha(const scene_mesh *mesh) {
    for (const scene_morph_target *t = mesh->targets; t < mesh->targets + mesh->target_count; t++)
        for (size_t i = 0; t->colors && i < mesh->vertex_count; i++)
            if (t->colors[4 * i + 3] != 0)
                return true;
    return false;
}

// Returns whether any vertex has an alpha below 1, or may get one from a morph target.
static bool has_vertex_alpha(const scene_mesh *mesh) {
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] < 1)
            return true;
    return morphs_vertex_alpha(mesh);
}

static opacity opacity_of(const scene *s, const scene_material *m, bool vertex_alpha, image_alpha *images) {
    bool varies = vertex_alpha || has_alpha_texture(s, m, images);
    if (material_transmittance(m) > 0 || (m->alpha == SCENE_ALPHA_BLEND && (varies || m->base_color[3] < 1)))
        return OPACITY_TRANSLUCENT;
    if (m->alpha == SCENE_ALPHA_MASK && (varies || m->base_color[3] < m->alpha_cutoff))
        return OPACITY_CUTOUT;
    return OPACITY_OPAQUE;
}

// `transmittance` is that of grey glass with no map of its own, or 0.
static bool is_fringed(const scene *s, const scene_material *m, const scene_mesh *mesh, float transmittance,
                       image_alpha *images) {
    if (m->alpha == SCENE_ALPHA_OPAQUE || (m->alpha == SCENE_ALPHA_MASK && m->alpha_cutoff <= 0))
        return false;
    // The rays' alpha includes transmission. It must be 0 only where coverage is, and solid only without any.
    if (transmittance >= 1 || (material_transmittance(m) > 0 && transmittance < 1.0f / 512))
        return false;
    if (m->base_color[3] == 0)
        return true;
    bool may_be_solid = m->base_color[3] >= 1 && transmittance == 0;
    if (has_alpha_texture(s, m, images)) {
        uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
        size_t outlined = images[image].clear_texels + (may_be_solid ? images[image].solid_texels : 0);
        return (double)outlined >= LEAST_OUTLINED_SHARE * (double)texel_count(&s->images[image]);
    }
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] <= 0 || (may_be_solid && mesh->colors[4 * i + 3] >= 1))
            return true;
    return false;
}

// Returns the material with each animated factor at the bound that lets the most light through.
static scene_material clearest_pose(const scene *s, const scene_material *m) {
    scene_material clearest = scene_bound_material(s, m, EXTREME_GREATEST),
                   least = scene_bound_material(s, m, EXTREME_LEAST);
    clearest.base_color[3] = least.base_color[3];
    clearest.metallic = least.metallic;
    clearest.specular = least.specular;
    return clearest;
}

// What fades is absent at one end of its fade and solid at the other, so its alpha is coverage.
static bool fades(const scene *s, const scene_material *clearest) {
    return clearest->properties &&
           scene_bound_material(s, clearest, EXTREME_GREATEST).base_color[3] > clearest->base_color[3];
}

// Glass has no alpha test, so a mask's is applied to its map, or else to its factor. Vertex alphas fade it.
static float coverage_of(const scene_material *m, const occluder *o) {
    if (m->alpha == SCENE_ALPHA_MASK && o->glass.transmits && o->glass.map.has_coverage)
        return 1;
    if (m->alpha == SCENE_ALPHA_MASK && o->glass.transmits && !o->has_vertex_alphas)
        return material_passes_cutoff(m, 1);
    return m->alpha == SCENE_ALPHA_OPAQUE ? 1 : m->base_color[3];
}

// Returns the transmittance that is folded into the factor of alpha.
static float folded_transmittance(const scene *s, const scene_instance *instance, const glass_shadow *glass) {
    float grey[3] = {0};
    if (glass->transmits && !glass->is_tinted && !glass->map.filters)
        glass_transmittance(s, instance, glass, grey);
    return (float)luminance_of(dvec3_from_floats(grey));
}

struct occluder_factors occluder_factors_of(const scene *s, const scene_instance *instance,
                                            const occluder *o) {
    const scene_material *m = &s->materials[instance->material];
    struct occluder_factors factors = {.alpha = coverage_of(m, o) *
                                                (1 - folded_transmittance(s, instance, &o->glass)),
                                       .cutoff = m->alpha_cutoff,
                                       .map_inputs = glass_map_inputs_of(s, &o->glass.map)};
    if (o->glass.is_tinted)
        glass_transmittance(s, instance, &o->glass, factors.transmittance);
    if (o->mapped)
        memcpy(factors.uv_transform, o->mapped->uv_transform, sizeof factors.uv_transform);
    return factors;
}

struct occluder_survey {
    const scene *s;
    image_alpha *images;
    glass_survey *glass;
};

occluder_survey *occluder_survey_create(const scene *s) {
    occluder_survey *known = malloc(sizeof *known);
    if (!known)
        return NULL;
    *known = (occluder_survey){s, calloc(s->image_count + 1, sizeof *known->images), glass_survey_create(s)};
    if (known->images && known->glass)
        return known;
    occluder_survey_destroy(known);
    return NULL;
}

void occluder_survey_destroy(occluder_survey *known) {
    if (!known)
        return;
    free(known->images);
    glass_survey_destroy(known->glass);
    free(known);
}

static occluder describe(occluder_survey known, const scene_instance *instance, bool vertex_alpha) {
    const scene *s = known.s;
    const scene_material *m = &s->materials[instance->material], clearest = clearest_pose(s, m);
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    occluder o = {.opacity = opacity_of(s, &clearest, vertex_alpha, known.images),
                  .has_solid = true,
                  .is_double_sided = m->double_sided};
    if (o.opacity == OPACITY_OPAQUE)
        return o;
    if (has_alpha_texture(s, m, known.images))
        o.mapped = &m->textures[SCENE_SLOT_BASE_COLOR];
    o.has_vertex_alphas = mesh->colors && m->alpha != SCENE_ALPHA_OPAQUE;
    if (material_transmittance(&clearest) > 0) {
        o.glass = describe_glass(known.glass, instance, &clearest, o.mapped != NULL);
        o.mapped = o.glass.map.filters ? glass_map_texture(s, &o.glass.map) : o.mapped;
        o.is_double_sided = o.glass.is_double_sided;
        o.has_vertex_alphas &= vertex_alpha;
    }
    if (o.opacity == OPACITY_TRANSLUCENT) {
        o.is_fringed =
            !o.glass.is_tinted && !o.glass.map.filters &&
            (fades(s, &clearest) ||
             is_fringed(s, &clearest, mesh, folded_transmittance(s, instance, &o.glass), known.images));
        o.has_solid = o.is_fringed && !o.glass.transmits;
    }
    o.is_animated = m->properties != 0 || o.glass.follows_scale;
    o.factors = occluder_factors_of(s, instance, &o);
    return o;
}

occluder describe_occluder(occluder_survey *known, const scene_instance *instance) {
    return describe(*known, instance, has_vertex_alpha(&known->s->meshes[instance->mesh]));
}

bool occluder_is_plain(const scene *s, const scene_instance *instance, const occluder *o) {
    return o->opacity == OPACITY_OPAQUE && !material_may_be_backlit(s, &s->materials[instance->material]);
}

typedef struct mesh_use {
    uint32_t mesh, material;
    float size_class;
    uint32_t instance;
} mesh_use;

static int order_of(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static int compare_uses(const void *first, const void *second) {
    const mesh_use *a = first, *b = second;
    return 8 * order_of(a->mesh, b->mesh) + 4 * order_of(a->material, b->material) +
           2 * ((a->size_class > b->size_class) - (a->size_class < b->size_class)) +
           order_of(a->instance, b->instance);
}

// Takes all the uses of one mesh, sorted by material and size, so that each kind is examined once.
static void describe_uses(occluder_survey known, const mesh_use *first, const mesh_use *end,
                          occluder *occluders) {
    const scene *s = known.s;
    bool vertex_alpha = has_vertex_alpha(&s->meshes[first->mesh]);
    // These are the first instances of each kind: a rigid one, and then one that deforms.
    uint32_t opaque[2] = {SCENE_NONE, SCENE_NONE}, of_material[2] = {SCENE_NONE, SCENE_NONE};
    for (const mesh_use *u = first; u < end; u++) {
        const scene_instance *instance = &s->instances[u->instance];
        occluder *own = &occluders[u->instance];
        if (u > first && u->material == u[-1].material && u->size_class == u[-1].size_class &&
            u->size_class >= 0) {
            *own = occluders[u[-1].instance];
        } else {
            *own = describe(known, instance, vertex_alpha);
            of_material[0] = of_material[1] = SCENE_NONE;
        }
        bool deforms = instance_deforms(s, instance);
        uint32_t *model = &(occluder_is_plain(s, instance, own) ? opaque : of_material)[deforms];
        if (*model == SCENE_NONE)
            *model = u->instance;
        own->model = *model;
        own->twin = deforms ? u->instance : *model;
    }
}

bool describe_occluders(occluder_survey *known, occluder *occluders) {
    const scene *s = known->s;
    mesh_use *uses = calloc(s->instance_count + 1, sizeof *uses);
    if (!uses)
        return false;
    for (uint32_t i = 0; i < s->instance_count; i++)
        uses[i] = (mesh_use){s->instances[i].mesh, s->instances[i].material,
                             glass_size_class(known->glass, &s->instances[i]), i};
    qsort(uses, s->instance_count, sizeof *uses, compare_uses);
    for (uint32_t first = 0, end = 0; first < s->instance_count; first = end) {
        while (end < s->instance_count && uses[end].mesh == uses[first].mesh)
            end++;
        describe_uses(*known, uses + first, uses + end, occluders);
    }
    free(uses);
    return true;
}

bool may_have_glass(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++) {
        scene_material clearest = clearest_pose(s, &s->materials[i]);
        if (clearest.alpha == SCENE_ALPHA_BLEND || material_transmittance(&clearest) > 0)
            return true;
    }
    return false;
}
