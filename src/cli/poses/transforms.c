#include "cli/poses/transforms.h"

#include "base/integers.h"
#include "base/linear.h"
#include "cli/poses/rigid.h"

#include <stdlib.h>

#define ROUNDING 1e-7 // The parts of a job may come from machines that round differently.

bool transforms_create(transforms *t, uint32_t count, failure *why) {
    t->cameras = calloc(count, sizeof *t->cameras);
    t->states = calloc(count, sizeof *t->states);
    if (!t->cameras || !t->states)
        return FAIL(why, "out of memory");
    t->count = count;
    for (uint32_t i = 0; i < count; i++)
        t->states[i] = (frame_state){NAN, NAN};
    return true;
}

void transforms_free(transforms *t) {
    free(t->cameras);
    free(t->states);
    json_decref(t->staging);
    *t = (transforms){0};
}

// Two that are NAN agree.
static bool differ(double a, double b, double scale) {
    return isnan(a) != isnan(b) || fabs(a - b) > ROUNDING * scale;
}

static bool cameras_differ(const gnr_camera *a, gnr_camera b) {
    rigid_straighten(&b);
    affine pose = affine_from_doubles(a->world_from_camera);
    double distance = dvec3_length(affine_column(&pose, 3));
    bool is_other = a->orthographic != b.orthographic;
    for (int i = 0; i < 4; i++) {
        is_other |= a->intrinsics_size[i % 2] != b.intrinsics_size[i % 2] ||
                    differ(a->intrinsics[i], b.intrinsics[i], fabs(a->intrinsics[i]));
        for (int row = 0; row < 3; row++)
            is_other |= differ(pose.m[row][i], b.world_from_camera[row][i], i == 3 ? distance : 1);
    }
    return is_other;
}

static const json_t *views_of(const transforms *t) {
    const json_t *views = json_object_get(t->staging, "view");
    return json_array_size(views) > 1 ? views : NULL;
}

static uint32_t count_frames_of_view(const transforms *t) {
    return t->count / max_u32((uint32_t)json_array_size(views_of(t)), 1);
}

bool transforms_contradict(const transforms *old, const transforms *now, uint32_t index) {
    uint32_t view = index / count_frames_of_view(now), frames = count_frames_of_view(old);
    uint32_t number = now->first_frame + index % count_frames_of_view(now);
    bool is_same_view = (!views_of(old) && !views_of(now)) ||
                        json_equal(json_array_get(views_of(old), view), json_array_get(views_of(now), view));
    if (!is_same_view || number < old->first_frame || number >= old->first_frame + frames)
        return false;
    uint32_t place = view * frames + number - old->first_frame;
    frame_state was = old->states[place], is = now->states[index];
    return cameras_differ(&old->cameras[place], now->cameras[index]) || differ(was.time, is.time, 1) ||
           differ(was.turn_model, is.turn_model, 1);
}
