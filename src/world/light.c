#include "world/world.h"

static gn_result read_light(const gpu *g, const gn_light_desc *desc, gn_light_desc *d) {
    TRY(GPU_READ_DESC(g, d, desc));
    REQUIRE(g, (uint32_t)d->kind <= GN_LIGHT_SPOT, "desc.kind is no gn_light_kind");
    REQUIRE(g, d->radius >= 0 && d->radius < (d->kind == GN_LIGHT_SUN ? PI / 2 : MAX_COORDINATE),
            "desc.radius is %g, which is negative or too large", d->radius);
    if (d->kind != GN_LIGHT_SUN) {
        REQUIRE(g, are_coordinates(d->position), "desc.position is not finite, or is beyond 1e18");
        REQUIRE(g, d->range >= 0, "desc.range is %g, not 0 or more", d->range);
    }
    if (d->kind == GN_LIGHT_SUN || d->range == 0 || d->range > MAX_COORDINATE)
        d->range = INFINITY;
    if (d->kind == GN_LIGHT_SPOT)
        REQUIRE(g, d->cone_angle >= 0 && d->cone_angle <= (float)PI, "desc.cone_angle is %g, not 0 to pi",
                d->cone_angle);
    if (d->kind != GN_LIGHT_POINT) {
        dvec3 direction = dvec3_from_floats(d->direction);
        REQUIRE(g, dvec3_is_finite(direction) && dvec3_length(direction) > 0,
                "desc.direction is zero or not finite");
        vec3 unit = vec3_rounded(dvec3_normalize(direction));
        memcpy(d->direction, &unit, sizeof unit);
    }
    return GN_SUCCESS;
}

static uint32_t id_at(const gn_world *world, uint32_t place) {
    return ((const world_light *)pool_at(&world->lights, world->lights_by_id.indices[place]))->desc.id;
}

// Where in the sorted list the id is, or belongs.
static uint32_t place_of(const gn_world *world, uint32_t id) {
    uint32_t first = 0, end = world->lights_by_id.count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (id_at(world, middle) < id)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool gn_has_light(const gn_world *world, uint32_t id) {
    uint32_t place = place_of(world, id);
    return place < world->lights_by_id.count && id_at(world, place) == id;
}

static gn_result check_id_is_free(const gn_world *world, uint32_t id) {
    REQUIRE(world->g, !gn_has_light(world, id), "desc.id is %u, which another light has", id);
    return GN_SUCCESS;
}

static void enlist(gn_world *world, uint32_t index, const gn_light_desc *d) {
    index_list *list = &world->lights_by_id;
    uint32_t place = place_of(world, d->id);
    memmove(list->indices + place + 1, list->indices + place,
            (list->count++ - place) * sizeof *list->indices);
    list->indices[place] = index;
    ((world_light *)pool_at(&world->lights, index))->desc = *d;
}

static void delist(gn_world *world, uint32_t id) {
    index_list *list = &world->lights_by_id;
    uint32_t place = place_of(world, id);
    memmove(list->indices + place, list->indices + place + 1,
            (--list->count - place) * sizeof *list->indices);
}

gn_result gn_add_light(gn_world *world, const gn_light_desc *desc, gn_light *light) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    gn_light_desc d = gn_default_light();
    REQUIRE(g, light, "light is null");
    *light = (gn_light){0};
    TRY(read_light(g, desc, &d));
    TRY(check_id_is_free(world, d.id));
    world->light_changes++;
    TRY(index_list_reserve(g, &world->lights_by_id, 1));
    TRY(gn_pool_add(g, &world->lights, &light->index, &light->generation));
    enlist(world, light->index, &d);
    return GN_SUCCESS;
}

gn_result gn_set_light(gn_world *world, gn_light light, const gn_light_desc *desc) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gn_light_desc d = gn_default_light();
    world_light *found;
    TRY(POOL_FIND(world->g, &world->lights, light, &found));
    TRY(read_light(world->g, desc, &d));
    if (d.id != found->desc.id) {
        TRY(check_id_is_free(world, d.id));
        delist(world, found->desc.id);
        enlist(world, light.index, &d);
    }
    found->desc = d;
    world->light_changes++;
    return GN_SUCCESS;
}

gn_result gn_remove_light(gn_world *world, gn_light light) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    world_light *found;
    TRY(POOL_FIND(world->g, &world->lights, light, &found));
    delist(world, found->desc.id);
    gn_pool_remove(&world->lights, light.index);
    world->light_changes++;
    return GN_SUCCESS;
}
