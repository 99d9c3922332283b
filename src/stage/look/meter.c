#include "stage/look/meter.h"

#include "base/random.h"
#include "stage/look/lights.h"

#include <stdlib.h>

#define STRONGEST_LIGHTS 6 // This many lights each get a shadow ray from every sample.
#define SAMPLED_LIGHTS 16  // This many more rays estimate all the other lights.
#define BUDGET 4e7         // It counts BVH steps and lights evaluated, over all the views.
#define LEAST_SAMPLES 32   // A view gets this many samples, whatever they cost.
#define SLIGHT_STOPS 0.5
#define OUTDOORS 0.25 // A view is in daylight if its surfaces see this share of the sky.

typedef struct reading {
    const scene *scene;
    probe *probe;
    double *lux; // Each light's unshadowed illuminance at the current sample.
    rng random;
} reading;

bool meter_is_needed(const scene *s) {
    uint32_t suns = 0, lamps = 0;
    for (uint32_t i = 0; i < s->light_count; i++)
        *(s->lights[i].kind == SCENE_LIGHT_SUN ? &suns : &lamps) += light_strength(&s->lights[i]) > 0;
    return lamps > 0 || suns > 1;
}

// A ray to a lamp reaches it at t = 1.
static bvh_ray ray_to_light(const scene *s, const scene_light *light, dvec3 point) {
    const affine *frame = &s->nodes[light->node].world_from_node;
    if (light->kind == SCENE_LIGHT_SUN)
        return (bvh_ray){point, affine_column(frame, 2), 0, INFINITY};
    return (bvh_ray){point, dvec3_sub(affine_column(frame, 3), point), 0, 1};
}

static double illuminance(const scene *s, const scene_light *light, dvec3 point, dvec3 normal) {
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
    bool is_to_lamp;
    double through;
} passage;

static probe_verdict judge_shadow(void *user, const probe_hit *hit) {
    passage *way = user;
    const scene_instance *instance = &way->scene->instances[hit->instance];
    if (instance->casts_shadow && !(instance->is_bulb && way->is_to_lamp))
        way->through *= 1 - sample_opacity(way->scene, instance, hit->point);
    return way->through < 1e-6 ? PROBE_STOP : PROBE_PASS;
}

static double share_through(const reading *r, bvh_ray ray) {
    passage way = {r->scene, isfinite(ray.far), 1};
    return probe_cast(r->probe, ray, SCENE_NONE, judge_shadow, &way, &(probe_hit){0}) ? 0 : way.through;
}

static double visibility(const reading *r, uint32_t index, dvec3 point) {
    const scene_light *light = &r->scene->lights[index];
    return light->casts_shadow ? share_through(r, ray_to_light(r->scene, light, point)) : 1;
}

static void add_reading(lux_list *list, double lux) {
    if (lux > 0)
        list->lux[list->count++] = lux;
}

static void meter_lights(meter *m, reading *r, dvec3 point, dvec3 normal) {
    const scene *s = r->scene;
    double unshadowed = 0;
    // Slots hold a light's number plus one, strongest first.
    uint32_t strongest[STRONGEST_LIGHTS + 1] = {0};
    for (uint32_t i = 0; i < s->light_count; i++) {
        r->lux[i] = illuminance(s, &s->lights[i], point, normal);
        unshadowed += r->lux[i];
        for (int slot = STRONGEST_LIGHTS - 1;
             slot >= 0 && r->lux[i] > (strongest[slot] ? r->lux[strongest[slot] - 1] : 0); slot--) {
            strongest[slot + 1] = strongest[slot];
            strongest[slot] = i + 1;
        }
    }
    double sum = 0, rest = 0;
    for (int slot = 0; slot < STRONGEST_LIGHTS && strongest[slot]; slot++) {
        sum += r->lux[strongest[slot] - 1] * visibility(r, strongest[slot] - 1, point);
        r->lux[strongest[slot] - 1] = 0;
    }
    for (uint32_t i = 0; i < s->light_count; i++)
        rest += r->lux[i];
    // Stratified sampling of their running sum picks the other lights in proportion to their illuminance.
    double share = rest / SAMPLED_LIGHTS, next = rng_between(&r->random, 0, share), so_far = 0;
    for (uint32_t i = 0, picked = 0; share > 0 && i < s->light_count; i++) {
        uint32_t before = picked;
        for (so_far += r->lux[i]; next < so_far && picked < SAMPLED_LIGHTS;)
            next = share * (++picked + rng_between(&r->random, 0, 1));
        if (picked > before)
            sum += (picked - before) * share * visibility(r, i, point);
    }
    add_reading(&m->shadowed, sum);
    add_reading(&m->unshadowed, unshadowed);
}

// Casts one ray in a cosine-weighted direction.
static bool sees_sky(reading *r, dvec3 point, dvec3 normal) {
    dvec3 offset = probe_upward(rng_below(&r->random, METER_SAMPLES), METER_SAMPLES);
    dvec3 direction = dvec3_add(normal, dvec3_scale(offset, rng_below(&r->random, 2) ? 1 : -1));
    return share_through(r, (bvh_ray){point, direction, 0, INFINITY}) > 0.5;
}

static probe_verdict judge_sight(void *user, const probe_hit *hit) {
    const reading *r = user;
    const scene_instance *instance = &r->scene->instances[hit->instance];
    bool is_drawn = hit->is_front || r->scene->materials[instance->material].double_sided;
    return is_drawn && sample_opacity(r->scene, instance, hit->point) > 0.5 ? PROBE_KEEP : PROBE_PASS;
}

static void meter_sample(meter *m, reading *r, bvh_ray ray) {
    probe_hit hit;
    if (!probe_cast(r->probe, ray, SCENE_NONE, judge_sight, r, &hit))
        return;
    // No light changes an unlit surface, and a dome is the sky.
    const scene_instance *instance = &r->scene->instances[hit.instance];
    if (r->scene->materials[instance->material].unlit ||
        (instance->is_backdrop && sample_is_self_lit(r->scene, instance, hit.point)))
        return;
    dvec3 point = dvec3_add(ray.origin, dvec3_scale(ray.direction, hit.distance));
    point = dvec3_add(point, dvec3_scale(hit.normal, 1e-5 * fabs(hit.distance)));
    meter_lights(m, r, point, hit.normal);
    m->surfaces++;
    m->open += m->sun > 0 && sees_sky(r, point, hit.normal);
}

// Samples follow the R2 sequence (Roberts 2018), every run of which covers the picture evenly.
static bvh_ray sample_ray(const scene_camera *camera, const affine *world_from_camera, double aspect,
                          uint32_t number) {
    dvec3 back = dvec3_normalize(affine_column(world_from_camera, 2));
    dvec3 right = dvec3_normalize(dvec3_cross(affine_column(world_from_camera, 1), back));
    double half_height = camera->orthographic ? camera->half_height : tan(camera->vertical_fov / 2);
    double x = 2 * fmod(0.5 + number * 0.7548776662466927, 1) - 1,
           y = 2 * fmod(0.5 + number * 0.5698402909980532, 1) - 1;
    dvec3 aside = dvec3_add(dvec3_scale(right, x * aspect * half_height),
                            dvec3_scale(dvec3_cross(back, right), y * half_height));
    return (bvh_ray){dvec3_add(affine_column(world_from_camera, 3), dvec3_scale(aside, camera->orthographic)),
                     dvec3_sub(dvec3_scale(aside, !camera->orthographic), back), camera->near,
                     camera->far > 0 ? camera->far : INFINITY};
}

static void rate_lights(meter *m, const scene *s, dvec3 eye) {
    for (const scene_light *light = s->lights; light < s->lights + s->light_count; light++) {
        dvec3 toward = ray_to_light(s, light, eye).direction;
        // A level sun may lie a rounding error below the horizon.
        if (light->kind == SCENE_LIGHT_SUN && toward.y >= -1e-6 * dvec3_length(toward))
            m->sun = fmax(m->sun, light_strength(light));
        else if (light->kind != SCENE_LIGHT_SUN && dvec3_dot(toward, toward) > 0)
            m->lamps = fmax(m->lamps, light_strength(light) / dvec3_dot(toward, toward));
    }
}

bool meter_read(meter *m, const scene *s, probe *p, scene_camera camera, const affine *world_from_camera,
                double aspect, uint32_t views) {
    reading r = {s, p, calloc((size_t)s->light_count + 1, sizeof *r.lux), {m->samples}};
    if (!r.lux)
        return false;
    camera = scene_camera_fitted(camera, aspect);
    rate_lights(m, s, affine_column(world_from_camera, 3));
    uint64_t start = probe_steps(p);
    for (uint32_t i = 0; i < METER_SAMPLES / views && m->samples < METER_SAMPLES; i++) {
        if (i >= LEAST_SAMPLES &&
            (double)(probe_steps(p) - start) + (double)i * s->light_count > BUDGET / views)
            break;
        meter_sample(m, &r, sample_ray(&camera, world_from_camera, aspect, m->samples++));
    }
    free(r.lux);
    return !probe_failed(p);
}

static int compare_lux(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The brighter surfaces show as white. A small pool of light may go two stops over, which the tone curve
// still holds.
static double key_of_readings(lux_list *list) {
    qsort(list->lux, list->count, sizeof *list->lux, compare_lux);
    return fmax(list->lux[list->count * 90 / 100], list->lux[list->count * 99 / 100] / 4);
}

double meter_key(meter *m) {
    if (m->shadowed.count == 0)
        return m->sun > 0 ? m->sun : (m->lamps > 0 ? m->lamps : STAGE_SUN_LUX);
    // Shadows that hardly matter leave the key as it is, so two pictures that differ in who casts one can be
    // compared pixel for pixel.
    double key = key_of_readings(&m->shadowed), unshadowed = key_of_readings(&m->unshadowed);
    key = fabs(log2(key / unshadowed)) < SLIGHT_STOPS ? unshadowed : key;
    // Out of doors it is day even in the shade, and lamps there are as faint as they really are.
    return m->open >= OUTDOORS * m->surfaces ? fmax(key, m->sun) : key;
}
