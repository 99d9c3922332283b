#include "render/cpu/resident/alphas.h"

#include "base/refresh.h"

bool alpha_maps_create(holdings *h, const scene *s, alpha_maps *maps) {
    return HOLD(h, maps->of_images, s->image_count) && HOLD(h, maps->of_materials, s->material_count) &&
           HOLD(h, maps->transmittances, s->material_count);
}

static const uint8_t *find_map(holdings *h, const scene *s, uint32_t material, const occluder *o,
                               alpha_maps *maps) {
    uint8_t **known =
        o->maps_transmission ? &maps->of_materials[material] : &maps->of_images[o->mapped->image];
    if (*known)
        return *known;
    const scene_image *image = &s->images[o->mapped->image];
    size_t count = (size_t)image->width * image->height;
    uint8_t *restrict map = *known = hold_as(h, GNR_MEMORY_TEXTURES, count, 1);
    if (o->maps_transmission)
        maps->transmittances[material] = o->factors.map_transmittance;
    if (map && o->maps_transmission)
        write_transmission_map(s, &s->materials[material], map);
    else if (map)
        for (size_t i = 0; i < count; i++)
            map[i] = image->pixels[4 * i + 3];
    return map;
}

static void store_factors(const struct occluder_factors *factors, alpha_source *source) {
    source->record.alpha = factors->alpha;
    source->record.cutoff = factors->cutoff;
    source->u_row = vec3_from_floats(factors->uv_transform[0]);
    source->v_row = vec3_from_floats(factors->uv_transform[1]);
}

alpha_source *hold_alpha_source(holdings *h, const scene *s, const scene_instance *instance,
                                const occluder *o, const mesh_record *attributes, alpha_maps *maps) {
    alpha_source *source;
    if (!HOLD(h, source, 1))
        return NULL;
    alpha_record *record = &source->record;
    store_factors(&o->factors, source);
    record->flags =
        (o->opacity == OPACITY_CUTOUT ? ALPHA_IS_TESTED : 0) | (o->has_vertex_alphas ? ALPHA_AT_VERTICES : 0);
    source->colors = attributes->colors;
    const scene_texture *t = o->mapped;
    if (!t)
        return source;
    record->texels = address_of(find_map(h, s, instance->material, o, maps));
    record->width = s->images[t->image].width;
    record->height = s->images[t->image].height;
    record->wrap_u = t->wrap_u;
    record->wrap_v = t->wrap_v;
    record->flags |= t->nearest ? ALPHA_NEAREST : 0;
    source->uvs = attributes->uvs[t->uv_set];
    return record->texels ? source : NULL;
}

void follow_alpha_source(const scene *s, uint32_t material, const occluder *o, alpha_maps *maps,
                         alpha_source *source) {
    struct occluder_factors factors = occluder_factors_of(o, &s->materials[material]);
    store_factors(&factors, source);
    if (o->maps_transmission &&
        refresh(&maps->transmittances[material], &factors.map_transmittance, sizeof(float)))
        write_transmission_map(s, &s->materials[material], maps->of_materials[material]);
}
