#include "render/vulkan/resident/lights.h"

#include "base/anchor.h"

static const struct {
    gn_light_kind in_world;
    uint32_t in_record;
} kinds[] = {
    [SCENE_LIGHT_SUN] = {GN_LIGHT_SUN, SOURCE_SUN},
    [SCENE_LIGHT_POINT] = {GN_LIGHT_POINT, SOURCE_POINT},
    [SCENE_LIGHT_SPOT] = {GN_LIGHT_SPOT, SOURCE_SPOT},
};

gn_result lights_create(backend *b, const scene *s, gn_world *world, lights *all) {
    *all = (lights){.s = s, .world = world};
    TRY(backend_array(b, &all->known, s->light_count, sizeof *all->known));
    TRY(backend_array(b, &all->places, s->light_count, sizeof *all->places));
    TRY(backend_array(b, &all->records, s->light_count, sizeof *all->records));
    TRY(backend_array(b, &all->changed, s->light_count, sizeof *all->changed));
    return backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, s->light_count * sizeof *all->records,
                         &all->range);
}

// A node that is scaled to nothing has no direction, and its light shines down.
static vec3 axis_of(const struct light_place *place) {
    bool has_direction = dvec3_length(place->back) > 0;
    return has_direction ? vec3_rounded(dvec3_scale(dvec3_normalize(place->back), -1)) : (vec3){0, -1, 0};
}

static source_record record_of(const scene_light *light, const struct light_place *place) {
    double edge = cos((double)light->outer_cone);
    source_record record = {.kind = kinds[light->kind].in_record,
                            .intensity =
                                vec3_rounded(dvec3_scale(dvec3_from_floats(light->color), light->intensity)),
                            .cone_scale = (float)(1 / fmax(cos((double)light->inner_cone) - edge, 1e-6)),
                            .axis = axis_of(place),
                            .cone_cosine = (float)edge};
    if (light->kind == SCENE_LIGHT_SUN) {
        record.offset = (vec3){-record.axis.x, -record.axis.y, -record.axis.z};
    } else {
        record.anchor = anchor_near(place->position);
        record.offset = vec3_rounded(dvec3_sub(place->position, anchor_position(record.anchor)));
        record.inverse_range = light->range > 0 ? 1 / light->range : 0;
    }
    return record;
}

static gn_result send(lights *all, uint32_t id) {
    struct known_light *known = &all->known[id];
    const scene_light *light = &known->light;
    all->records[id] = record_of(light, &all->places[id]);
    gn_light_desc desc = gn_default_light();
    desc.id = id;
    desc.mask = light->kind == SCENE_LIGHT_SUN ? desc.mask : (uint8_t)~MASK_OF_BULBS;
    desc.kind = kinds[light->kind].in_world;
    desc.casts_shadow = all->shadows && light->casts_shadow && id != all->untraced;
    memcpy(desc.position, &all->places[id].position, sizeof desc.position);
    memcpy(desc.direction, &all->records[id].axis, sizeof desc.direction);
    desc.range = isinf(light->range) ? 0 : light->range;
    desc.cone_angle = light->outer_cone;
    desc.radius = light->size;
    return known->handle.index ? gn_set_light(all->world, known->handle, &desc)
                               : gn_add_light(all->world, &desc, &known->handle);
}

// A still light's node is left alone: thousands of them would not stay in the cache.
static bool refresh_light(lights *all, uint32_t id) {
    struct known_light *known = &all->known[id];
    bool is_changed =
        refresh(&known->light, &all->s->lights[id], sizeof known->light) || !known->handle.index;
    if (!is_changed && !known->moves)
        return false;
    const scene_node *node = &all->s->nodes[known->light.node];
    struct light_place place = {affine_column(&node->world_from_node, 3),
                                affine_column(&node->world_from_node, 2)};
    known->moves = node->moving;
    return refresh(&all->places[id], &place, sizeof place) || is_changed;
}

gn_result lights_update(backend *b, lights *all, bool shadows, uint32_t untraced) {
    bool is_switched = refresh(&all->shadows, &shadows, sizeof shadows);
    is_switched |= refresh(&all->untraced, &untraced, sizeof untraced);
    uint32_t changed_count = 0;
    for (uint32_t id = 0; id < all->s->light_count; id++) {
        if (refresh_light(all, id) || is_switched) {
            TRY(send(all, id));
            all->changed[changed_count++] = id;
        }
    }
    return gn_gpu_upload_elements(b->g, b->commands, all->range, all->records, sizeof *all->records,
                                  all->changed, changed_count);
}

dvec3 lights_to_sun(const lights *all, uint32_t id) {
    return dvec3_normalize(dvec3_from_vec3(all->records[id].offset));
}
