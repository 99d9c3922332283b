#include "cli/flags/sequence.h"

#include "base/linear.h"

// A sequence with frames of its own holds the pose, unless an animation is named or its file has times.
static bool time_runs(const options *o) {
    if (options_whole_sequence(o).count == 0)
        return true;
    return o->views.has_times || (o->shot.animation.word && options_ask_for_sequence(o));
}

shot_motion sequence_motion(const options *o) {
    return (shot_motion){.is_animated = time_runs(o) || !isnan(o->shot.time),
                         .is_turntable = o->turntable > 0};
}

bool sequence_moves_only_camera(const options *o) {
    return !time_runs(o) && !options_ask_for_times(o) && !o->turns_model && !o->views.has_turns;
}

// A file lists all the frames of one view, and then those of the next.
static uint32_t place_in_file(const options *o, const shot_settings *settings, uint32_t number) {
    struct frame_range all = options_whole_sequence(o);
    return (settings->views.count > 0 ? settings->views.views->number * all.count : 0) + number - all.first;
}

static double turn_of(const options *o, uint32_t number) {
    return o->turntable ? 2 * PI * number / o->turntable : 0;
}

static frame_state sequence_state(const options *o, const shot_settings *settings, uint32_t number) {
    frame_state state = o->cameras ? o->views.states[place_in_file(o, settings, number)]
                                   : (frame_state){NAN, o->turns_model ? turn_of(o, number) : NAN};
    bool is_retimed = options_have_flag(o, "time") || options_have_flag(o, "fps");
    if (time_runs(o) && (isnan(state.time) || is_retimed))
        state.time = (isnan(settings->time) ? 0 : settings->time) + number * o->fps.seconds / o->fps.frames;
    return state;
}

// A file has each camera as the model at rest sees it, so the model's turn is taken out.
static bool place_camera(const options *o, const shot *s, const shot_settings *settings, uint32_t number,
                         double turn_model, gnr_camera *camera, failure *why) {
    if (o->cameras) {
        *camera = o->views.cameras[place_in_file(o, settings, number)];
        return turn_model == 0 || gnr_orbit_camera(s->scene, -turn_model, camera, why->message);
    }
    if (settings->sphere_views)
        return gnr_get_sphere_camera(s->scene, number, settings->sphere_views, camera, why->message);
    return !o->turntable || o->turns_model ||
           gnr_orbit_camera(s->scene, turn_of(o, number), camera, why->message);
}

// A frame reuses no culling, since its bytes must not depend on which process draws it.
bool sequence_pose(const options *o, shot *s, shot_settings *settings, uint32_t number, gnr_camera *camera,
                   gnr_frame_desc *frame, failure *why) {
    frame_state state = sequence_state(o, settings, number);
    double time = !isnan(state.time) ? state.time : isnan(settings->time) ? 0 : settings->time;
    if (options_ask_for_times(o))
        settings->when = o->shot.times.moments[number];
    *frame = shot_frame(s, settings);
    frame->turn_model = isnan(state.turn_model) ? 0 : state.turn_model;
    return shot_pose(s, settings, time, camera, why) &&
           place_camera(o, s, settings, number, frame->turn_model, camera, why);
}

// Where only the camera moves, the scene is posed once.
bool sequence_record(const options *o, shot *s, shot_settings *settings, struct frame_range frames,
                     gnr_camera *cameras, frame_state *states, failure *why) {
    gnr_camera staged;
    bool stands = sequence_moves_only_camera(o);
    if (stands && !shot_pose(s, settings, isnan(settings->time) ? 0 : settings->time, &staged, why))
        return false;
    for (uint32_t i = 0; i < frames.count; i++) {
        uint32_t number = frames.first + i;
        gnr_camera *camera = &cameras[i];
        states[i] = sequence_state(o, settings, number);
        if (o->cameras) {
            *camera = o->views.cameras[place_in_file(o, settings, number)];
            continue;
        }
        if (stands)
            *camera = staged;
        if (!(stands ? place_camera(o, s, settings, number, 0, camera, why)
                     : sequence_pose(o, s, settings, number, camera, &(gnr_frame_desc){0}, why)) ||
            (o->turns_model && !gnr_orbit_camera(s->scene, states[i].turn_model, camera, why->message)) ||
            !gnr_calibrate_camera(camera, settings->size[0], settings->size[1], why->message))
            return false;
    }
    return true;
}
