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
// So every frame of a sequence gets the same key, however the job is split.
static bool meter_views(const staging *t, meter *m, probe *p) {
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
        ok = meter_read(m, s, p, stage_lens(*camera, o->vertical_fov), &frame, o->aspect, views);
    }
    return ok;
}

bool staging_choose_exposure(const staging *t) {
    scene *s = t->scene;
    sun_mount *sun = &t->view->sun;
    double key = t->options->key;
    if (s->has_look && !sun->is_placed && isnan(key))
        return true;
    if (isnan(key) && meter_is_needed(s)) {
        meter m = {0};
        probe *p = probe_create(s);
        bool ok = p && meter_views(t, &m, p);
        key = t->view->key = ok ? meter_key(&m) : NAN;
        probe_destroy(p);
        if (!ok)
            return staging_out_of_memory(t);
    } else if (isnan(key)) {
        key = light_strength(&s->lights[sun->light]);
    }
    sun_mount_set_key(sun, s, key);
    return true;
}
