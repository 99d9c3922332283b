#include "cli/flags/sequence.h"

#include "base/linear.h"

// A turntable or a run of times holds the pose, unless an animation is named.
static bool time_runs(const options *o) {
    return o->turntable || options_ask_for_times(o) ? o->shot.animation.word != NULL : o->frames.count > 0;
}

shot_motion sequence_motion(const options *o) {
    return (shot_motion){.is_animated = time_runs(o) || !isnan(o->shot.time),
                         .is_turntable = o->turntable > 0};
}

bool sequence_moves_only_camera(const options *o) {
    return !time_runs(o) && !options_ask_for_times(o) && !o->turns_model;
}

// A frame reuses no culling, since its bytes must not depend on which process draws it.
bool sequence_pose(const options *o, shot *s, shot_settings *settings, uint32_t number, gnr_camera *camera,
                   gnr_frame_desc *frame, failure *why) {
    double start = isnan(settings->time) ? 0 : settings->time;
    double time = start + (time_runs(o) ? number * o->fps.seconds / o->fps.frames : 0);
    if (options_ask_for_times(o))
        settings->when = o->shot.times.moments[number];
    double turn = o->turntable ? 2 * PI * number / o->turntable : 0;
    *frame = shot_frame(s, settings);
    frame->turn_model = o->turns_model ? turn : 0;
    return shot_pose(s, settings, time, camera, why) &&
           (!o->turntable || o->turns_model || gnr_orbit_camera(s->scene, turn, camera, why->message));
}
