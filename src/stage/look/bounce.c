#include "stage/look/bounce.h"

#include "scene/sky.h"
#include "stage/look/lights.h"
#include "stage/look/meter_rays.h"

#include <stdlib.h>

#define MOST_BOUNCES 5

// These are over all the views. The light from a small window is seldom found, so a meter goes on until it
// has found enough. The budget counts BVH steps and lights evaluated.
#define LEAST_SAMPLES 256
#define MOST_SAMPLES 16384
#define ENOUGH_FINDS 128
#define BUDGET 4e6

// The contact reach is this share of the picture's half height, at the depth of the nearest quarter of the
// surfaces.
#define CONTACT_SHARE 0.3
#define DEPTH_SAMPLES 32

#define SKY_SAMPLES 32

typedef struct reading {
    const scene *scene;
    probe *probe;
    rng random;
    dvec3 scales[SOURCE_COUNT]; // One over each strength.
    double contact_reach;
    double opacity_to_stop; // The current ray passes whatever is clearer.
    uint32_t finds, lights_evaluated;
} reading;

static light_source source_of(const scene_light *light) {
    return light->kind == SCENE_LIGHT_SUN ? SOURCE_SUNS : SOURCE_LAMPS;
}

void source_strengths(const scene *s, const scene_sky *sky, dvec3 strengths[SOURCE_COUNT]) {
    strengths[SOURCE_SKY] = strengths[SOURCE_SUNS] = strengths[SOURCE_LAMPS] = (dvec3){0, 0, 0};
    strengths[SOURCE_GLOW] = dvec3_scale((dvec3){1, 1, 1}, s->emissive_luminance);
    for (uint32_t i = 0; i < SKY_SAMPLES; i++)
        strengths[SOURCE_SKY] = dvec3_add(
            strengths[SOURCE_SKY],
            dvec3_scale(sky_luminance_toward(sky, probe_upward(i, SKY_SAMPLES)), 1.0 / SKY_SAMPLES));
    for (const scene_light *light = s->lights; light < s->lights + s->light_count; light++)
        strengths[source_of(light)] =
            dvec3_add(strengths[source_of(light)],
                      dvec3_scale(dvec3_from_floats(light->color), scene_light_intensity(light)));
}

static void add_find(reading *r, dvec3 sums[SOURCE_COUNT], light_source source, dvec3 luminance) {
    sums[source] = dvec3_add(sums[source], dvec3_multiply(luminance, r->scales[source]));
}

// Picks one light in proportion to its illuminance, and returns whether it arrives.
static bool add_direct_light(reading *r, dvec3 sums[SOURCE_COUNT], dvec3 point, dvec3 normal,
                             dvec3 throughput) {
    const scene *s = r->scene;
    uint32_t picked = SCENE_NONE;
    double total = 0;
    for (uint32_t i = 0; i < s->light_count; i++) {
        double lux = illuminance(s, &s->lights[i], point, normal);
        total += lux;
        picked = lux > 0 && rng_between(&r->random, 0, total) <= lux ? i : picked;
    }
    r->lights_evaluated += s->light_count;
    double share = picked == SCENE_NONE ? 0 : light_visibility(s, r->probe, picked, point);
    if (share <= 0)
        return false;
    const scene_light *light = &s->lights[picked];
    dvec3 color =
        dvec3_scale(dvec3_from_floats(light->color), share * total / PI / strongest_channel(light->color));
    add_find(r, sums, source_of(light), dvec3_multiply(throughput, color));
    return true;
}

static probe_verdict judge_bounce(void *user, const probe_hit *hit) {
    const reading *r = user;
    const scene_instance *instance = &r->scene->instances[hit->instance];
    return instance->casts_shadow && sample_opacity(r->scene, instance, hit->point) > r->opacity_to_stop
               ? PROBE_KEEP
               : PROBE_PASS;
}

// Replaces a ray and its hit by the next of the path. Returns false if that escapes.
static bool bounce(reading *r, bvh_ray *ray, probe_hit *hit) {
    *ray = (bvh_ray){point_of_hit(*ray, hit), cosine_direction(&r->random, hit->normal), 0, INFINITY};
    r->opacity_to_stop = rng_between(&r->random, 0, 1);
    return probe_cast(r->probe, *ray, SCENE_NONE, judge_bounce, r, hit);
}

static void add_bounced_light(bounce_meter *m, reading *r, bvh_ray ray, probe_hit hit) {
    dvec3 *sums = m->bounced;
    dvec3 throughput = {1, 1, 1};
    for (int i = 0; i < MOST_BOUNCES; i++) {
        const scene_instance *instance = &r->scene->instances[hit.instance];
        dvec3 glow = dvec3_multiply(throughput, sample_glow(r->scene, instance, hit.point));
        sums[SOURCE_GLOW] = dvec3_add(sums[SOURCE_GLOW], glow);
        m->glow_finds += luminance_of(glow) > 0;
        r->finds += luminance_of(glow) > 0;
        if (r->scene->materials[instance->material].unlit)
            return;
        throughput = dvec3_multiply(throughput, sample_albedo(r->scene, instance, hit.point));
        r->finds += add_direct_light(r, sums, point_of_hit(ray, &hit), hit.normal, throughput);
        if (!bounce(r, &ray, &hit)) {
            add_find(r, sums, SOURCE_SKY,
                     dvec3_multiply(throughput, sky_luminance_toward(&r->scene->sky, ray.direction)));
            r->finds++;
            return;
        }
    }
}

static void read_sample(bounce_meter *m, reading *r, bvh_ray ray) {
    probe_hit hit;
    if (!find_lit_surface(r->scene, r->probe, ray, &hit))
        return;
    m->surfaces++;
    m->contact_reach += r->contact_reach;
    add_direct_light(r, m->direct, point_of_hit(ray, &hit), hit.normal, (dvec3){1, 1, 1});
    if (!bounce(r, &ray, &hit)) {
        m->open++;
        add_find(r, m->direct, SOURCE_SKY, sky_luminance_toward(&r->scene->sky, ray.direction));
    } else if (hit.distance > r->contact_reach) {
        m->blocked++;
        add_bounced_light(m, r, ray, hit);
    }
}

// Returns 0 if hardly any surface is in view.
static double choose_contact_reach(const reading *r, const scene_camera *camera,
                                   const affine *world_from_camera, double aspect) {
    double depths[DEPTH_SAMPLES];
    uint32_t count = 0;
    probe_hit hit;
    for (uint32_t i = 0; i < DEPTH_SAMPLES * DEPTH_SAMPLES && count < DEPTH_SAMPLES; i++)
        if (find_lit_surface(r->scene, r->probe, view_ray(camera, world_from_camera, aspect, i), &hit))
            depths[count++] = hit.distance;
    if (count == 0)
        return 0;
    qsort(depths, count, sizeof *depths, compare_doubles);
    return CONTACT_SHARE *
           (camera->orthographic ? camera->half_height : depths[count / 4] * tan(camera->vertical_fov / 2));
}

static double reciprocal(double strength) {
    return strength > 0 ? 1 / strength : 0;
}

bool bounce_read(bounce_meter *m, const scene *s, probe *p, scene_camera camera,
                 const affine *world_from_camera, double aspect, uint32_t views) {
    reading r = {s, p, .random = {m->samples}};
    source_strengths(s, &s->sky, r.scales);
    for (dvec3 *scale = r.scales; scale < r.scales + SOURCE_COUNT; scale++)
        *scale = (dvec3){reciprocal(scale->x), reciprocal(scale->y), reciprocal(scale->z)};
    camera = scene_camera_fitted(camera, aspect);
    r.contact_reach = choose_contact_reach(&r, &camera, world_from_camera, aspect);
    uint64_t start = probe_steps(p);
    for (uint32_t i = 0; i * views < (r.finds * views < ENOUGH_FINDS ? MOST_SAMPLES : LEAST_SAMPLES) &&
                         (double)(probe_steps(p) - start + r.lights_evaluated) * views < BUDGET;
         i++)
        read_sample(m, &r, view_ray(&camera, world_from_camera, aspect, m->samples++));
    return !probe_failed(p);
}
