#include "render/common/glass_shadow.h"

#include "render/common/motion.h"
#include "scene/material.h"
#include "scene/property.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define SCALES_IN_OCTAVE 32
#define MEAN_POINTS 256u

// The last two maps of a material depend on no scale and no factor, so they serve any number of instances.
#define PARTICULAR_MAPS (MAPS_OF_MATERIAL - 2)

typedef struct image_facts {
    bool is_known;
    bool varies[4]; // There is one for each byte of a texel.
} image_facts;

typedef struct mesh_facts {
    bool knows_areas, knows_closure, knows_colors;
    dvec3 areas;
    closure closure;
    bool has_colors;
} mesh_facts;

typedef struct material_maps {
    uint32_t count;
    glass_map wanted[MAPS_OF_MATERIAL];
    bool is_grey[MAPS_OF_MATERIAL];
} material_maps;

struct glass_survey {
    const scene *s;
    image_facts *images;
    mesh_facts *meshes;
    material_maps *materials;
};

glass_survey *glass_survey_create(const scene *s) {
    glass_survey *survey = malloc(sizeof *survey);
    if (!survey)
        return NULL;
    *survey = (glass_survey){s, calloc((size_t)s->image_count + 1, sizeof *survey->images),
                             calloc((size_t)s->mesh_count + 1, sizeof *survey->meshes),
                             calloc((size_t)s->material_count + 1, sizeof *survey->materials)};
    if (survey->images && survey->meshes && survey->materials)
        return survey;
    glass_survey_destroy(survey);
    return NULL;
}

void glass_survey_destroy(glass_survey *survey) {
    if (!survey)
        return;
    free(survey->images);
    free(survey->meshes);
    free(survey->materials);
    free(survey);
}

static const bool *varying_bytes(glass_survey *survey, uint32_t index) {
    image_facts *facts = &survey->images[index];
    if (facts->is_known)
        return facts->varies;
    const scene_image *image = &survey->s->images[index];
    uint32_t first, texel, differences = 0;
    memcpy(&first, image->pixels, sizeof first);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        memcpy(&texel, image->pixels + 4 * i, sizeof texel);
        differences |= texel ^ first;
    }
    uint8_t bytes[4];
    memcpy(bytes, &differences, sizeof bytes);
    *facts = (image_facts){true, {bytes[0] != 0, bytes[1] != 0, bytes[2] != 0, bytes[3] != 0}};
    return facts->varies;
}

static closure closure_of(glass_survey *survey, uint32_t index) {
    mesh_facts *facts = &survey->meshes[index];
    if (!facts->knows_closure)
        facts->closure = mesh_closure(&survey->s->meshes[index]);
    facts->knows_closure = true;
    return facts->closure;
}

// Exporters often give every vertex the colour white.
static bool has_vertex_colors(glass_survey *survey, uint32_t index) {
    mesh_facts *facts = &survey->meshes[index];
    const scene_mesh *mesh = &survey->s->meshes[index];
    if (!facts->knows_colors && mesh->colors) {
        facts->has_colors = morphs_attribute(mesh, MAX_UV_SETS);
        for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count && !facts->has_colors; i++)
            facts->has_colors = i % 4 < 3 && mesh->colors[i] < 0.99f;
    }
    facts->knows_colors = true;
    return facts->has_colors;
}

static bool may_absorb(const scene *s, const scene_material *m) {
    return m->properties ? scene_bound_material(s, m, EXTREME_GREATEST).thickness > 0 : glass_absorbs(m);
}

static void find_areas(glass_survey *survey, uint32_t index, float areas[3]) {
    mesh_facts *facts = &survey->meshes[index];
    const scene_mesh *mesh = &survey->s->meshes[index];
    for (uint32_t i = 0; !facts->knows_areas && i < mesh->triangle_count; i++)
        facts->areas = dvec3_add(facts->areas, dvec3_abs(triangle_area_vector(mesh, i)));
    facts->knows_areas = true;
    double sums[3], whole = fmax(facts->areas.x + facts->areas.y + facts->areas.z, DBL_MIN);
    dvec3_store(sums, facts->areas);
    for (int axis = 0; axis < 3; axis++)
        areas[axis] = (float)(sums[axis] / whole);
}

// It is rounded by at most 1.1%, so that instances of nearly one size can share a mesh.
static float rounded_scale(const scene *s, const scene_instance *instance, const float areas[3]) {
    double octaves = fmin(log2(thickness_scale(s, instance, dvec3_from_floats(areas))), 100);
    return (float)exp2(round(octaves * SCALES_IN_OCTAVE) / SCALES_IN_OCTAVE);
}

float glass_size_class(glass_survey *survey, const scene_instance *instance) {
    const scene *s = survey->s;
    if (!may_absorb(s, &s->materials[instance->material]))
        return 1;
    float areas[3];
    find_areas(survey, instance->mesh, areas);
    return instance_is_dynamic(s, instance) ? -1 : rounded_scale(s, instance, areas);
}

static bool filter_varies(glass_survey *survey, const scene_material *m, glass_filter filter) {
    uint32_t image = m->textures[glass_filter_slot(filter)].image;
    if (image == SCENE_NONE || (filter == GLASS_METAL && m->metallic == 0 && !m->properties) ||
        (filter == GLASS_VOLUME && !may_absorb(survey->s, m)))
        return false;
    const bool *varies = varying_bytes(survey, image);
    return varies[glass_filter_byte(filter, 0)] || varies[glass_filter_byte(filter, 1)] ||
           varies[glass_filter_byte(filter, 2)];
}

static bool share_uvs(const scene *s, const scene_material *m, scene_slot first, scene_slot second) {
    const scene_texture *a = &m->textures[first], *b = &m->textures[second];
    bool is_alike = a->uv_set == b->uv_set && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v;
    for (int i = 0; i < 6; i++)
        is_alike &= a->uv_transform[i / 3][i % 3] == b->uv_transform[i / 3][i % 3];
    return is_alike && !scene_find_property(s, m->properties, scene_uv_transform_field(first)) &&
           !scene_find_property(s, m->properties, scene_uv_transform_field(second));
}

// Returns those of `filters` that can join the first in a map.
static uint32_t joining_filters(const scene *s, const scene_material *m, uint32_t filters) {
    glass_filter first = GLASS_FILTER_COUNT;
    for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++) {
        if (filters >> f & 1 && first == GLASS_FILTER_COUNT)
            first = f;
        else if (filters >> f & 1 && !share_uvs(s, m, glass_filter_slot(first), glass_filter_slot(f)))
            filters &= ~(1u << f);
    }
    return filters;
}

void glass_transmittance(const scene *s, const scene_instance *instance, const glass_shadow *glass,
                         float transmittance[3]) {
    const scene_material *m = &s->materials[instance->material];
    triangle_point points[MEAN_POINTS];
    uint32_t count = glass->is_averaged ? MEAN_POINTS : 1;
    points[0] = (triangle_point){0};
    if (glass->is_averaged)
        mesh_spread_points(&s->meshes[instance->mesh], count, points);
    double scale = rounded_scale(s, instance, glass->areas);
    for (int channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            double passes = glass_factor(m, channel);
            for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++) {
                const uint8_t *texel = texel_at(s, instance, glass_filter_slot(f), points[i]);
                if (!(glass->map.filters >> f & 1))
                    passes *= glass_filter_passes(m, f, channel, texel[glass_filter_byte(f, channel)], scale);
            }
            sum += glass->is_halved ? sqrt(passes) : passes;
        }
        transmittance[channel] = (float)(sum / count);
    }
}

static bool are_same_maps(const glass_map *a, const glass_map *b) {
    return a->filters == b->filters && a->scale == b->scale && a->is_halved == b->is_halved &&
           a->is_grey == b->is_grey && a->gain[0] == b->gain[0] && a->gain[1] == b->gain[1] &&
           a->gain[2] == b->gain[2];
}

// Finds the glass's map among the material's, or adds it if there are fewer than `most`. A map that was
// wanted grey becomes one of colours if its texels turn out to have any.
static bool number_map(glass_survey *survey, uint32_t most, glass_shadow *glass) {
    material_maps *known = &survey->materials[glass->map.material];
    uint32_t i = 0;
    while (i < known->count && !are_same_maps(&known->wanted[i], &glass->map))
        i++;
    if (i == known->count) {
        if (i >= most)
            return false;
        known->wanted[known->count++] = glass->map;
        known->is_grey[i] = glass->map.is_grey && glass_map_may_be_grey(survey->s, &glass->map);
    }
    glass->map.is_grey = known->is_grey[i];
    glass->map_number = glass->map.material * MAPS_OF_MATERIAL + i;
    return true;
}

// `varying` has a bit for each filter that needs a map. A particular map may depend on the scale and
// the factor, and this returns false if the material has no room for another such.
static bool choose_map(glass_survey *survey, const scene_instance *instance, uint32_t varying,
                       bool is_particular, glass_shadow *glass) {
    const scene *s = survey->s;
    const scene_material *m = &s->materials[instance->material];
    glass_map *map = &glass->map;
    map->filters = joining_filters(s, m, is_particular ? varying : varying & ~(1u << GLASS_VOLUME));
    map->scale = map->filters >> GLASS_VOLUME & 1 ? rounded_scale(s, instance, glass->areas) : 1;
    glass->is_averaged = map->filters != varying;
    float factor[3];
    glass_transmittance(s, instance, glass, factor);
    bool is_factor_grey =
        !m->properties && !glass->follows_scale && !glass->has_vertex_colors && is_nearly_grey(factor);
    map->is_grey = is_particular && is_factor_grey && !glass->is_averaged;
    for (int channel = 0; channel < 3; channel++)
        map->gain[channel] = map->is_grey ? factor[channel] : 1;
    if (map->filters && !number_map(survey, is_particular ? PARTICULAR_MAPS : MAPS_OF_MATERIAL, glass))
        return false;
    glass->is_tinted = !(map->filters ? map->is_grey : is_factor_grey);
    return true;
}

glass_shadow describe_glass(glass_survey *survey, const scene_instance *instance,
                            const scene_material *clearest, bool has_coverage) {
    const scene *s = survey->s;
    const scene_material *m = &s->materials[instance->material];
    closure shape = glass_minds_closure(clearest) ? closure_of(survey, instance->mesh) : CLOSURE_SHEET;
    glass_shadow glass = {.transmits = true,
                          .is_halved = glass_is_halved(clearest, shape),
                          .is_double_sided = glass_is_double_sided(clearest, shape),
                          .has_vertex_colors = has_vertex_colors(survey, instance->mesh),
                          .absorbs = may_absorb(s, m)};
    glass.follows_scale = glass.absorbs && instance_is_dynamic(s, instance);
    if (glass.absorbs)
        find_areas(survey, instance->mesh, glass.areas);
    glass.map = (glass_map){
        .material = instance->material, .is_halved = glass.is_halved, .has_coverage = has_coverage};
    uint32_t varying = 0;
    for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++)
        varying |= (uint32_t)filter_varies(survey, m, f) << f;
    // An outline claims the map. If it is blended and nothing else varies, the image's own alpha serves.
    if (has_coverage && (varying != 0 || m->alpha == SCENE_ALPHA_MASK))
        varying |= 1u << GLASS_BASE_COLOR;
    if (glass.follows_scale || !choose_map(survey, instance, varying, true, &glass))
        choose_map(survey, instance, varying, false, &glass);
    return glass;
}
