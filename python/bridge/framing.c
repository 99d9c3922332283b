// Frames a staged scene for each call as the command would have, had it staged the scene for that call.
#include "private/objects.h"

#include "cli/flags/sequence.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static framing framing_of(const gnr_stage_desc *d) {
    return (framing){{d->camera, d->ground, d->eye[0], d->eye[1], d->eye[2], d->target[0], d->target[1],
                      d->target[2], d->vertical_fov, d->aspect, d->turntable, d->view[0], d->view[1],
                      d->margin, d->ortho_height, d->orthographic, d->sphere, d->camera_count}};
}

static bool is_same(double a, double b) {
    return a == b || (isnan(a) && isnan(b));
}

static bool is_same_framing(framing a, framing b) {
    for (size_t i = 0; i < sizeof a.numbers / sizeof *a.numbers; i++)
        if (!is_same(a.numbers[i], b.numbers[i]))
            return false;
    return true;
}

bool framing_start(gnp_shot *s, const options *o, const shot_settings *settings, failure *why) {
    if (!shot_describe_camera(&s->staged, settings, sequence_motion(o), &s->first, why))
        return false;
    size_t bytes = s->first.camera_count * sizeof *s->metered;
    if (bytes > 0) {
        if (!(s->metered = malloc(bytes)))
            return FAIL(why, "out of memory");
        memcpy(s->metered, s->first.cameras, bytes);
    }
    s->first.cameras = s->metered;
    s->first.sky = NULL;
    s->now = framing_of(&s->first);
    return true;
}

// These show all that the scene holds at the time.
static bool fits_model(const gnr_stage_desc *d, const shot_settings *settings) {
    return !isnan(d->view[0]) || d->sphere || (d->turntable && !shot_is_aimed(settings));
}

// A camera that the caller places keeps the first exposure, so that a path of them does not flicker.
static bool keeps_first(const gnp_shot *s, const gnr_stage_desc *d, const shot_settings *settings,
                        bool has_cameras) {
    if (d->turntable || fits_model(d, settings))
        return false;
    bool has_lens = !d->orthographic || (s->first.orthographic && is_same(d->margin, s->first.margin) &&
                                         is_same(d->ortho_height, s->first.ortho_height));
    return has_cameras || d->camera_count > 0 || (shot_is_aimed(settings) && has_lens);
}

static bool restage(gnp_shot *s, const gnr_stage_desc *wanted, bool is_outdated, failure *why) {
    framing next = framing_of(wanted);
    if (is_same_framing(next, s->now) && !is_outdated)
        return true;
    // A failure may leave any framing.
    s->now = (framing){0};
    if (!gnr_stage_camera(s->staged.scene, is_same_framing(next, framing_of(&s->first)) ? NULL : wanted,
                          why->message))
        return false;
    s->now = next;
    return true;
}

bool framing_follow(gnp_shot *s, const options *o, const shot_settings *settings, bool has_cameras,
                    shot *framed, failure *why) {
    *framed = s->staged;
    gnr_stage_desc asked;
    if (!shot_describe_camera(framed, settings, sequence_motion(o), &asked, why) ||
        !gnr_get_stage_info(framed->scene, &framed->staging, why->message))
        return false;
    if (asked.ground == GNR_GROUND_ON && s->first.ground != GNR_GROUND_ON &&
        framed->staging.ground == GNR_NONE)
        return FAIL(why, "--ground on comes too late, since the first render added none; give it to Scene()");

    if (has_cameras) {
        asked.camera_count = s->first.camera_count;
        asked.cameras = s->first.cameras;
    }
    gnr_stage_desc wanted = keeps_first(s, &asked, settings, has_cameras) ? s->first : asked;
    wanted.ground = asked.ground;
    if (!restage(s, &wanted, framed->staging.is_outdated && fits_model(&asked, settings), why) ||
        !gnr_get_stage_info(framed->scene, &framed->staging, why->message))
        return false;
    framed->camera = framed->staging.camera;
    memcpy(framed->view, wanted.view, sizeof framed->view);
    return true;
}
