#include "stage/look/meter_rays.h"

#include "base/srgb.h"
#include "scene/glass.h"
#include "stage/look/lights.h"

#define SPHERE_POINTS 2048

bvh_ray ray_to_light(const scene *s, const scene_light *light, dvec3 point) {
    const affine *frame = &s->nodes[light->node].world_from_node;
    if (light->kind == SCENE_LIGHT_SUN)
        return (bvh_ray){point, affine_column(frame, 2), 0, INFINITY};
    return (bvh_ray){point, dvec3_sub(affine_column(frame, 3), point), 0, 1};
}

double illuminance(const scene *s, const scene_light *light, dvec3 point, dvec3 normal) {
    dvec3 to_light = ray_to_light(s, light, point).direction;
    double facing = dvec3_dot(normal, to_light), squared = dvec3_dot(to_light, to_light);
    double reach = squared / ((double)light->range * light->range);
    if (!(facing > 0) || reach >= 1)
        return 0;
    double distance = sqrt(squared), lux = light_strength(light) * facing / distance;
    if (light->kind == SCENE_LIGHT_SPOT) {
        dvec3 back = dvec3_normalize(affine_column(&s->nodes[light->node].world_from_node, 2));
        double outer = cosf(light->outer_cone), fade = fmax(cosf(light->inner_cone) - outer, 1e-3);
        lux *= pow(fmin(fmax((dvec3_dot(back, to_light) / distance - outer) / fade, 0), 1), 2);
    }
    return light->kind == SCENE_LIGHT_SUN ? lux : lux * (1 - reach * reach) / squared;
}

typedef struct passage {
    const scene *scene;
    probe *probe;
    bool is_to_lamp;
    dvec3 through;
} passage;

static dvec3 pass_face(const passage *way, const scene_instance *instance, triangle_point point) {
    const scene *s = way->scene;
    const scene_material *m = &s->materials[instance->material];
    dvec3 t = sample_transmittance(s, instance, point);
    if (glass_minds_closure(m) && glass_is_halved(m, probe_closure(way->probe, instance->mesh)))
        t = (dvec3){sqrt(t.x), sqrt(t.y), sqrt(t.z)};
    double coverage = sample_coverage(s, instance, point);
    return dvec3_add(dvec3_scale(t, coverage), dvec3_scale((dvec3){1, 1, 1}, 1 - coverage));
}

static probe_verdict judge_shadow(void *user, const probe_hit *hit) {
    passage *way = user;
    const scene_instance *instance = &way->scene->instances[hit->instance];
    if (instance->casts_shadow && !(instance->is_bulb && way->is_to_lamp))
        way->through = dvec3_multiply(way->through, pass_face(way, instance, hit->point));
    return luminance_of(way->through) < 1e-6 ? PROBE_STOP : PROBE_PASS;
}

double share_through(const scene *s, probe *p, bvh_ray ray) {
    passage way = {s, p, isfinite(ray.far), {1, 1, 1}};
    return probe_cast(p, ray, SCENE_NONE, judge_shadow, &way, &(probe_hit){0}) ? 0
                                                                               : luminance_of(way.through);
}

double light_visibility(const scene *s, probe *p, uint32_t index, dvec3 point) {
    const scene_light *light = &s->lights[index];
    return light->casts_shadow ? share_through(s, p, ray_to_light(s, light, point)) : 1;
}

static probe_verdict judge_sight(void *user, const probe_hit *hit) {
    const scene *s = *(const scene **)user;
    const scene_instance *instance = &s->instances[hit->instance];
    bool is_drawn = hit->is_front || s->materials[instance->material].double_sided;
    return is_drawn && sample_opacity(s, instance, hit->point) > 0.5 ? PROBE_KEEP : PROBE_PASS;
}

// No light changes an unlit surface, and a dome is the sky.
bool find_lit_surface(const scene *s, probe *p, bvh_ray ray, probe_hit *hit) {
    if (!probe_cast(p, ray, SCENE_NONE, judge_sight, (void *)&s, hit))
        return false;
    const scene_instance *instance = &s->instances[hit->instance];
    return !s->materials[instance->material].unlit &&
           !(instance->is_backdrop && sample_is_self_lit(s, instance, hit->point));
}

// The way back along the ray is clear even in a corner.
dvec3 point_of_hit(bvh_ray ray, const probe_hit *hit) {
    return dvec3_add(ray.origin, dvec3_scale(ray.direction, hit->distance - 1e-5 * fabs(hit->distance)));
}

dvec3 point_past_hit(bvh_ray ray, const probe_hit *hit) {
    return dvec3_add(ray.origin, dvec3_scale(ray.direction, hit->distance + 1e-5 * fabs(hit->distance)));
}

// The normal plus a point of the unit sphere has that distribution.
dvec3 cosine_direction(rng *random, dvec3 normal) {
    dvec3 offset = probe_upward(rng_below(random, SPHERE_POINTS), SPHERE_POINTS);
    return dvec3_normalize(dvec3_add(normal, dvec3_scale(offset, rng_below(random, 2) ? 1 : -1)));
}

// Samples follow the R2 sequence (Roberts 2018), every run of which covers the picture evenly.
bvh_ray view_ray(const scene_camera *camera, const affine *world_from_camera, double aspect,
                 uint32_t number) {
    dvec3 back = dvec3_normalize(affine_column(world_from_camera, 2));
    dvec3 right = dvec3_normalize(dvec3_cross(affine_column(world_from_camera, 1), back));
    view_window window = scene_camera_window(camera, aspect);
    double x = 2 * fmod(0.5 + number * 0.7548776662466927, 1) - 1,
           y = 2 * fmod(0.5 + number * 0.5698402909980532, 1) - 1;
    dvec3 aside = dvec3_add(dvec3_scale(right, x * window.half[0] + window.centre[0]),
                            dvec3_scale(dvec3_cross(back, right), y * window.half[1] - window.centre[1]));
    return (bvh_ray){dvec3_add(affine_column(world_from_camera, 3), dvec3_scale(aside, camera->orthographic)),
                     dvec3_sub(dvec3_scale(aside, !camera->orthographic), back), camera->near,
                     camera->far > 0 ? camera->far : INFINITY};
}
