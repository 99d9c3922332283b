#include "tiles.h"

#define RELATIVE_OFFSET 0x1p-17

static uint32_t even_bits(uint32_t index) {
    return (index & 1) | (index >> 1 & 2) | (index >> 2 & 4);
}

static dvec3 smooth_normal(const flat_mesh *flat, const struct RTCHit *hit, dvec3 face) {
    const scene *s = flat->scene;
    struct flat_source source = flat->sources[hit->primID];
    const scene_mesh *mesh = &s->meshes[s->instances[source.instance].mesh];
    dvec3 normal = flat_blend(mesh, mesh->normals, 3, source.triangle, hit->u, hit->v);
    affine inverse = affine_inverse(&s->nodes[s->instances[source.instance].node].world_from_node);
    normal =
        (dvec3){dvec3_dot(affine_column(&inverse, 0), normal), dvec3_dot(affine_column(&inverse, 1), normal),
                dvec3_dot(affine_column(&inverse, 2), normal)};
    double agreement = dvec3_dot(normal, face);
    return agreement != 0 ? dvec3_scale(normal, agreement) : face;
}

static void find_surface(const tile_view *view, dvec3 eye, dvec3 direction, uint32_t pixel, tile *t) {
    struct RTCRayHit found = {{(float)eye.x, (float)eye.y, (float)eye.z, 0, (float)direction.x,
                               (float)direction.y, (float)direction.z, 0, INFINITY, UINT32_MAX, 0, 0},
                              {.geomID = RTC_INVALID_GEOMETRY_ID}};
    embree_intersect(view->triangles, &(embree_context){0}, &found);
    if (found.hit.geomID == RTC_INVALID_GEOMETRY_ID)
        return;
    dvec3 face = {found.hit.Ng_x, found.hit.Ng_y, found.hit.Ng_z};
    face = dvec3_normalize(dvec3_scale(face, -dvec3_dot(face, direction)));
    dvec3 point = dvec3_add(eye, dvec3_scale(direction, found.ray.tfar));
    point = dvec3_add(point, dvec3_scale(face, RELATIVE_OFFSET * (dvec3_length(eye) + found.ray.tfar)));
    t->covered |= (uint64_t)1 << pixel;
    t->origins[0][pixel] = (float)point.x;
    t->origins[1][pixel] = (float)point.y;
    t->origins[2][pixel] = (float)point.z;
    t->normals[pixel] = smooth_normal(view->flat, &found.hit, face);
}

void tile_find_surfaces(const tile_view *view, uint32_t x, uint32_t y, tile *t) {
    const scene *s = view->flat->scene;
    const affine *frame = &s->nodes[s->cameras[0].node].world_from_node;
    double pixel_size = 2 * tan(s->cameras[0].vertical_fov / 2) / view->height;
    *t = (tile){0};
    for (uint32_t i = 0; i < TILE_PIXELS; i++) {
        uint32_t column = x + even_bits(i), row = y + even_bits(i >> 1);
        dvec3 ahead = {(column + 0.5 - view->width / 2.0) * pixel_size,
                       (view->height / 2.0 - row - 0.5) * pixel_size, -1};
        if (column < view->width && row < view->height)
            find_surface(view, affine_column(frame, 3), affine_direction(frame, ahead), i, t);
    }
}

dvec3 light_place(const scene *s, const scene_light *light) {
    const affine *frame = &s->nodes[light->node].world_from_node;
    return light->kind == SCENE_LIGHT_SUN ? dvec3_normalize(affine_column(frame, 2))
                                          : affine_column(frame, 3);
}

uint64_t tile_rays(const tile *t, const scene *s, const scene_light *light) {
    dvec3 place = light_place(s, light);
    dvec3 back = dvec3_normalize(affine_column(&s->nodes[light->node].world_from_node, 2));
    uint64_t rays = 0;
    for (uint32_t i = 0; light->casts_shadow && i < TILE_PIXELS; i++) {
        dvec3 origin = {t->origins[0][i], t->origins[1][i], t->origins[2][i]};
        dvec3 to_light = light->kind == SCENE_LIGHT_SUN ? place : dvec3_sub(place, origin);
        double distance = dvec3_length(to_light);
        bool is_reached = distance < light->range && dvec3_dot(t->normals[i], to_light) > 0 &&
                          (light->kind != SCENE_LIGHT_SPOT ||
                           dvec3_dot(back, to_light) > cosf(light->outer_cone) * distance);
        rays |= (uint64_t)is_reached << i;
    }
    return rays & t->covered;
}
