#include "render/vulkan/resident/caster_maps.h"

#include "base/refresh.h"
#include "base/threads.h"

_Static_assert((int)SCENE_WRAP_CLAMP == (int)GN_WRAP_CLAMP && (int)SCENE_WRAP_MIRROR == (int)GN_WRAP_MIRROR,
               "a scene_wrap is a gn_wrap");

// An image has an alpha map for each sampler that reads it.
typedef struct image_maps {
    gn_alpha_map by_sampler[3][3][2]; // The indices are wrap_u, wrap_v and nearest.
} image_maps;

typedef struct added_glass_map {
    gn_alpha_map map;
    glass_map_inputs inputs; // It was written with these.
} added_glass_map;

gn_result caster_maps_create(workspace *w, const scene *s, gn_world *world, caster_maps *maps) {
    *maps = (caster_maps){.g = w->g, .s = s, .world = world};
    TRY(workspace_array(w, &maps->of_images, s->image_count, sizeof *maps->of_images));
    return workspace_array(w, &maps->of_glass, (size_t)s->material_count * MAPS_OF_MATERIAL,
                           sizeof *maps->of_glass);
}

static gn_alpha_map_desc describe_map(const scene_texture *t, const scene_image *image) {
    gn_alpha_map_desc desc = gn_default_alpha_map();
    desc.width = image->width;
    desc.height = image->height;
    desc.wrap_u = (gn_wrap)t->wrap_u;
    desc.wrap_v = (gn_wrap)t->wrap_v;
    desc.nearest = t->nearest;
    return desc;
}

static gn_result add_image_map(const caster_maps *maps, const scene_texture *t, gn_alpha_map *added) {
    const scene_image *image = &maps->s->images[t->image];
    gn_alpha_map_desc desc = describe_map(t, image);
    desc.alphas = image->pixels + 3;
    desc.texel_stride = 4;
    return gn_add_alpha_map(maps->world, &desc, added);
}

static gn_result add_glass_map(const caster_maps *maps, const occluder *o, added_glass_map *added) {
    const glass_map *map = &o->glass.map;
    uint8_t *texels;
    TRY(gn_host_new(maps->g, &texels, glass_map_bytes(maps->s, map), 1));
    glass_map_write(maps->s, map, gn_thread_count(maps->g->host.build_threads), texels);
    gn_alpha_map_desc desc = describe_map(o->mapped, glass_map_image(maps->s, map));
    if (map->is_grey) {
        desc.alphas = texels;
    } else {
        desc.alphas = map->has_coverage ? texels + 3 : NULL;
        desc.transmittances = texels;
        desc.texel_stride = desc.transmittance_stride = 4;
    }
    added->inputs = o->factors.map_inputs;
    gn_result result = gn_add_alpha_map(maps->world, &desc, &added->map);
    gn_host_free(maps->g, texels);
    return result;
}

gn_result caster_maps_find(const caster_maps *maps, const occluder *o, gn_alpha_map *found) {
    const scene_texture *t = o->mapped;
    added_glass_map *of_glass = &maps->of_glass[o->glass.map_number];
    gn_alpha_map *map = o->glass.map.filters
                            ? &of_glass->map
                            : &maps->of_images[t->image].by_sampler[t->wrap_u][t->wrap_v][t->nearest];
    if (!map->index)
        TRY(o->glass.map.filters ? add_glass_map(maps, o, of_glass) : add_image_map(maps, t, map));
    *found = *map;
    return GN_SUCCESS;
}

gn_alpha_map caster_maps_take_outdated(const caster_maps *maps, const occluder *o) {
    added_glass_map *known = &maps->of_glass[o->glass.map_number];
    gn_alpha_map outdated = {0};
    if (o->glass.map.filters && refresh(&known->inputs, &o->factors.map_inputs, sizeof known->inputs)) {
        outdated = known->map;
        known->map = (gn_alpha_map){0};
    }
    return outdated;
}
