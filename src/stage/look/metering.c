#include "stage/look/metering.h"

#include "stage/look/meter.h"
#include "stage/sight/posed.h"

#define MOST_METERED_VIEWS 16
#define METERED_POSES_BUDGET 3e8 // in units of posed_cost

static double pose_cost(const scene *s) {
    double cost = 200.0 * s->instance_count;
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (posed_deforms(s, &s->instances[i]))
            cost += posed_cost(s, &s->instances[i]);
    return cost;
}

// The views are spread over the whole animation and all around the turntable, whichever frames will be drawn.
// So every frame of a sequence gets the same key, however the job is split. One of the two meters is null.
static bool meter_views(const staging *t, probe *p, meter *key, bounce_meter *bounce) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    double duration = o->animation == SCENE_NONE ? s->drive_duration : s->animations[o->animation].duration;
    sun_mount_pose(&t->view->sun, s, o->turn, o->animation, duration / 2);
    uint32_t poses =
        duration > 0 ? (uint32_t)fmax(1, fmin(MOST_METERED_VIEWS, METERED_POSES_BUDGET / pose_cost(s))) : 1;
    uint32_t views = o->turntable ? MOST_METERED_VIEWS : poses;
    const scene_camera *camera = &s->cameras[t->view->camera];
    bool ok = true;
    for (uint32_t k = 0, posed = SCENE_NONE; ok && k < views; k++) {
        if (posed != k * poses / views) {
            posed = k * poses / views;
            sun_mount_pose(&t->view->sun, s, o->turn, o->animation, duration * (posed + 0.5) / poses);
            probe_forget_pose(p);
        }
        affine frame = s->nodes[camera->node].world_from_node;
        if (o->turntable)
            frame = stage_orbit(&frame, t->view->pivot, 2 * PI * k / views);
        scene_camera lens = stage_lens(*camera, o->vertical_fov);
        ok = key ? meter_read(key, s, p, lens, &frame, o->aspect, views)
                 : bounce_read(bounce, s, p, lens, &frame, o->aspect, views);
    }
    return ok;
}

static bool choose_key(const staging *t, probe *p) {
    scene *s = t->scene;
    sun_mount *sun = &t->view->sun;
    double key = t->options->key;
    if (s->has_look && !sun->is_placed && isnan(key))
        return true;
    if (isnan(key) && meter_is_needed(s)) {
        meter m = {0};
        if (!meter_views(t, p, &m, NULL))
            return false;
        key = t->view->key = meter_key(&m);
    } else if (isnan(key)) {
        key = light_strength(&s->lights[sun->light]);
    }
    sun_mount_set_key(sun, s, key);
    return true;
}

bool staging_choose_exposure(const staging *t) {
    probe *p = probe_create(t->scene);
    bounce_meter bounce = {0};
    bool ok = p && choose_key(t, p) && meter_views(t, p, NULL, &bounce);
    t->view->sun.bounce = bounce;
    probe_destroy(p);
    return ok || staging_out_of_memory(t);
}
