#include "stage/look/meter.h"

#include "stage/look/lights.h"
#include "stage/look/meter_rays.h"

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

static void add_reading(lux_list *list, double lux) {
    if (lux > 0)
        list->lux[list->count++] = lux;
}

static void meter_lights(meter *m, reading *r, dvec3 point, dvec3 normal, double shown_share) {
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
        sum += r->lux[strongest[slot] - 1] * light_visibility(s, r->probe, strongest[slot] - 1, point);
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
            sum += (picked - before) * share * light_visibility(s, r->probe, i, point);
    }
    add_reading(&m->shadowed, shown_share * sum);
    add_reading(&m->unshadowed, shown_share * unshadowed);
}

static bool sees_sky(reading *r, dvec3 point, dvec3 normal) {
    return share_through(r->scene, r->probe,
                         (bvh_ray){point, cosine_direction(&r->random, normal), 0, INFINITY}) > 0.5;
}

static void meter_sample(meter *m, reading *r, bvh_ray ray) {
    probe_hit hit;
    if (!find_lit_surface(r->scene, r->probe, ray, &hit))
        return;
    dvec3 point = point_of_hit(ray, &hit);
    // A sheet shows the light on its far side too, so its samples take the two sides in turn.
    double backlight = sample_backlight(r->scene, &r->scene->instances[hit.instance], hit.point);
    if (backlight > 0 && m->surfaces % 2)
        meter_lights(m, r, point_past_hit(ray, &hit), dvec3_scale(hit.normal, -1), backlight);
    else
        meter_lights(m, r, point, hit.normal, 1);
    m->surfaces++;
    m->open += m->sun > 0 && sees_sky(r, point, hit.normal);
}

static void rate_lights(meter *m, const scene *s, dvec3 eye) {
    for (const scene_light *light = s->lights; light < s->lights + s->light_count; light++) {
        dvec3 toward = ray_to_light(s, light, eye).direction;
        // A level sun may lie a rounding error below the horizon.
        if (light->kind == SCENE_LIGHT_SUN && toward.y >= -1e-6 * dvec3_length(toward))
            m->sun = fmax(m->sun, light_daylight(s, light));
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
        meter_sample(m, &r, view_ray(&camera, world_from_camera, aspect, m->samples++));
    }
    free(r.lux);
    return !probe_failed(p);
}

// The brighter surfaces show as white. A small pool of light may go two stops over, which the tone curve
// still holds.
static double key_of_readings(lux_list *list) {
    qsort(list->lux, list->count, sizeof *list->lux, compare_doubles);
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
