#include "render/cpu/resident/alphas.h"

#include "base/refresh.h"

typedef struct held_glass_map {
    uint8_t *alphas, *colors; // Either may be null.
    glass_map_inputs inputs;  // It was last written with these.
} held_glass_map;

bool alpha_maps_create(holdings *h, const scene *s, uint32_t threads, alpha_maps *maps) {
    maps->threads = threads;
    return HOLD(h, maps->of_images, s->image_count) &&
           HOLD(h, maps->of_glass, (size_t)s->material_count * MAPS_OF_MATERIAL);
}

static size_t texel_count(const scene_image *image) {
    return (size_t)image->width * image->height;
}

static void copy_alphas(const uint8_t *restrict rgba, size_t count, uint8_t *restrict alphas) {
    for (size_t i = 0; i < count; i++)
        alphas[i] = rgba[4 * i + 3];
}

static bool find_image_map(holdings *h, const scene *s, uint32_t image, alpha_maps *maps,
                           alpha_record *record) {
    uint8_t **known = &maps->of_images[image];
    size_t count = texel_count(&s->images[image]);
    if (!*known) {
        *known = hold_as(h, GNR_MEMORY_TEXTURES, count, 1);
        if (!*known)
            return false;
        copy_alphas(s->images[image].pixels, count, *known);
    }
    record->texels = address_of(*known);
    return true;
}

static void write_glass_map(const scene *s, const glass_map *map, uint32_t threads,
                            const held_glass_map *to) {
    glass_map_write(s, map, threads, to->colors ? to->colors : to->alphas);
    if (to->colors && to->alphas)
        copy_alphas(to->colors, texel_count(glass_map_image(s, map)), to->alphas);
}

static bool find_glass_map(holdings *h, const scene *s, const occluder *o, alpha_maps *maps,
                           alpha_record *record) {
    const glass_map *map = &o->glass.map;
    held_glass_map *known = &maps->of_glass[o->glass.map_number];
    if (!known->alphas && !known->colors) {
        size_t count = texel_count(glass_map_image(s, map));
        bool has_alphas = map->is_grey || map->has_coverage;
        *known = (held_glass_map){.alphas = has_alphas ? hold_as(h, GNR_MEMORY_TEXTURES, count, 1) : NULL,
                                  .colors = map->is_grey ? NULL : hold_as(h, GNR_MEMORY_TEXTURES, count, 4),
                                  .inputs = o->factors.map_inputs};
        if ((has_alphas && !known->alphas) || (!map->is_grey && !known->colors))
            return false;
        write_glass_map(s, map, maps->threads, known);
    }
    record->texels = address_of(known->alphas);
    record->colors = address_of(known->colors);
    return true;
}

static void store_factors(const struct occluder_factors *factors, alpha_source *source) {
    source->record.alpha = factors->alpha;
    source->record.cutoff = factors->cutoff;
    source->record.transmittance = vec3_from_floats(factors->transmittance);
    source->u_row = vec3_from_floats(factors->uv_transform[0]);
    source->v_row = vec3_from_floats(factors->uv_transform[1]);
}

alpha_source *hold_alpha_source(holdings *h, const scene *s, const occluder *o, const mesh_record *attributes,
                                alpha_maps *maps) {
    alpha_source *source;
    if (!HOLD(h, source, 1))
        return NULL;
    alpha_record *record = &source->record;
    store_factors(&o->factors, source);
    record->flags = (o->opacity == OPACITY_CUTOUT ? ALPHA_IS_TESTED : 0) |
                    (o->has_vertex_alphas ? ALPHA_AT_VERTICES : 0) |
                    (o->glass.has_vertex_colors ? ALPHA_TINTED_VERTICES : 0);
    source->colors = attributes->colors;
    source->halves_colors = o->glass.is_halved;
    const scene_texture *t = o->mapped;
    if (!t)
        return source;
    const scene_image *image =
        o->glass.map.filters ? glass_map_image(s, &o->glass.map) : &s->images[t->image];
    record->width = image->width;
    record->height = image->height;
    record->wrap_u = t->wrap_u;
    record->wrap_v = t->wrap_v;
    record->flags |= t->nearest ? ALPHA_NEAREST : 0;
    source->uvs = attributes->uvs[t->uv_set];
    bool ok = o->glass.map.filters ? find_glass_map(h, s, o, maps, record)
                                   : find_image_map(h, s, t->image, maps, record);
    return ok ? source : NULL;
}

void follow_alpha_source(const scene *s, const scene_instance *instance, const occluder *o, alpha_maps *maps,
                         alpha_source *source) {
    struct occluder_factors factors = occluder_factors_of(s, instance, o);
    store_factors(&factors, source);
    held_glass_map *known = &maps->of_glass[o->glass.map_number];
    if (o->glass.map.filters && refresh(&known->inputs, &factors.map_inputs, sizeof known->inputs))
        write_glass_map(s, &o->glass.map, maps->threads, known);
}
