#include "viewer/adaptation.h"

#include "stage/look/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERATED_STOPS 1.5 // Within them the exposure holds still as the camera moves.

// Three digits keep the command short.
static void set_key(shot *s, options *o, double lux) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g", key_within_limits(lux));
    o->key = strtod(digits, NULL);
    sun_mount_set_key(&s->view.sun, &s->scene, o->key);
}

adaptation adaptation_begin(shot *s, options *o) {
    if (!isnan(s->view.key))
        set_key(s, o, s->view.key);
    return (adaptation){.is_on = !isnan(s->view.key)};
}

void adaptation_end(adaptation *a) {
    probe_destroy(a->probe);
}

bool adaptation_settle(adaptation *a, shot *s, options *o, const render_frame *frame) {
    double aspect = (double)o->size[0] / o->size[1];
    struct metered_view view = {frame->world_from_camera,
                                frame->camera.vertical_fov,
                                aspect,
                                o->time,
                                {o->turn_sun[0], o->turn_sun[1]}};
    // The same bits are meant, NAN included.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (!a->is_on || !isnan(o->exposure) || memcmp(&view, &a->last, sizeof view) == 0)
        return false;
    a->last = view;
    // Without the memory to meter, the key stays as it is.
    if (!a->probe && !(a->probe = probe_create(&s->scene)))
        return false;
    probe_forget_pose(a->probe);
    meter m = {0};
    if (!meter_read(&m, &s->scene, a->probe, frame->camera, &frame->world_from_camera, aspect, 1) ||
        m.surfaces == 0)
        return false;
    double key = key_within_limits(meter_key(&m));
    bool is_off = fabs(log2(key / o->key)) > TOLERATED_STOPS;
    if (is_off)
        set_key(s, o, key);
    return is_off;
}
