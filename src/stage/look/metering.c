#include "stage/look/metering.h"

#include "base/integers.h"
#include "scene/property.h"
#include "stage/look/meter.h"
#include "stage/sight/posed.h"

#define METERED_POSES_BUDGET 3e8 // in units of posed_cost

static double pose_cost(const scene *s) {
    double cost = 200.0 * s->instance_count;
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (posed_deforms(s, &s->instances[i]))
            cost += posed_cost(s, &s->instances[i]);
    return cost;
}

static stage_camera view_of(const scene *s, const metered_views *v, uint32_t k, uint32_t views) {
    if (v->listed_count > 0)
        return v->listed[k * v->listed_count / views];
    stage_camera c = {v->lens, v->lens.node == SCENE_NONE ? v->world_from_camera
                                                          : s->nodes[v->lens.node].world_from_node};
    if (v->pivot)
        c.world_from_camera = stage_orbit(&c.world_from_camera, *v->pivot, 2 * PI * k / views);
    scene_pose_camera(s, &c.lens);
    return c;
}

// The views are spread over the whole animation and all around the turntable, whichever frames will be drawn.
// So every frame of a sequence gets the same key, however the job is split. One of the two meters is null.
static bool meter_views(scene *s, const sun_mount *sun, const metered_views *v, probe *p, meter *key,
                        bounce_meter *bounce) {
    double duration = v->animation == SCENE_NONE ? s->drive_duration : s->animations[v->animation].duration;
    sun_mount_pose(sun, s, v->turn, v->animation, duration / 2);
    uint32_t poses =
        duration > 0 ? (uint32_t)fmax(1, fmin(MOST_METERED_VIEWS, METERED_POSES_BUDGET / pose_cost(s))) : 1;
    uint32_t views = v->pivot ? MOST_METERED_VIEWS : max_u32(poses, v->listed_count);
    bool ok = true;
    for (uint32_t k = 0, posed = SCENE_NONE; ok && k < views; k++) {
        if (posed != k * poses / views) {
            posed = k * poses / views;
            sun_mount_pose(sun, s, v->turn, v->animation, duration * (posed + 0.5) / poses);
            probe_forget_pose(p);
        }
        stage_camera c = view_of(s, v, k, views);
        ok = key ? meter_read(key, s, p, c.lens, &c.world_from_camera, v->aspect, views)
                 : bounce_read(bounce, s, p, c.lens, &c.world_from_camera, v->aspect, views);
    }
    return ok;
}

bool meter_bounce(scene *s, sun_mount *sun, const metered_views *views, probe *p) {
    if (sun_mount_is_studio(sun))
        return true;
    bounce_meter bounce = {0};
    if (!meter_views(s, sun, views, p, NULL, &bounce))
        return false;
    sun->bounce = bounce;
    return true;
}

// The views may all miss a brief flash, which the rest pose holds while the scene is being staged.
static bool meter_for_key(scene *s, const sun_mount *sun, metered_views views, probe *p, meter *m) {
    if (!meter_views(s, sun, &views, p, m, NULL))
        return false;
    if (m->shadowed.count > 0 || views.animation == SCENE_NONE || s->property_count == 0)
        return true;
    *m = (meter){0};
    views.animation = SCENE_NONE;
    return meter_views(s, sun, &views, p, m, NULL);
}

static bool choose_key(const staging *t, const metered_views *views, probe *p) {
    scene *s = t->scene;
    sun_mount *sun = &t->view->sun;
    double key = t->options->key;
    bool has_own_look = s->has_look && isnan(t->view->key);
    if (has_own_look && !sun->is_placed && !t->options->sky && isnan(key))
        return true;
    if (isnan(key) && meter_is_needed(s)) {
        meter m = {0};
        if (!meter_for_key(s, sun, *views, p, &m))
            return false;
        key = t->view->key = meter_key(&m);
    } else if (isnan(key)) {
        key = sun->light == SCENE_NONE ? STAGE_SUN_LUX : light_daylight(s, &s->lights[sun->light]);
    }
    sun_mount_set_key(sun, s, key);
    return true;
}

// A sphere is metered through the same cameras, however many will be drawn.
static uint32_t list_cameras(const staging *t, stage_camera listed[MOST_METERED_VIEWS]) {
    const stage_options *o = t->options;
    for (uint32_t i = 0; i < o->metered_count; i++)
        listed[i] = (stage_camera){stage_near_plane(o->metered[i].lens, t->view->bounds),
                                   o->metered[i].world_from_camera};
    if (o->metered_count > 0 || !o->sphere)
        return o->metered_count;
    for (uint32_t i = 0; i < MOST_METERED_VIEWS; i++)
        listed[i] = (stage_camera){t->camera, sphere_place_camera(&t->view->sphere, i, MOST_METERED_VIEWS)};
    return MOST_METERED_VIEWS;
}

bool staging_choose_exposure(const staging *t) {
    probe *p = probe_create(t->scene);
    const stage_options *o = t->options;
    stage_camera listed[MOST_METERED_VIEWS];
    metered_views views = {.lens = stage_lens(t->scene->cameras[t->view->camera], o->vertical_fov),
                           .aspect = o->aspect,
                           .pivot = o->turntable ? &t->view->pivot : NULL,
                           .listed_count = list_cameras(t, listed),
                           .listed = listed,
                           .animation = o->animation,
                           .turn = o->turn};
    bool ok = p && choose_key(t, &views, p) && meter_bounce(t->scene, &t->view->sun, &views, p);
    probe_destroy(p);
    return ok || staging_out_of_memory(t);
}
