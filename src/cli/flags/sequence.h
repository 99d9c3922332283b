// What the flags make of each frame of a sequence. The command and the Python package both draw through it.
#ifndef GNOMON_CLI_FLAGS_SEQUENCE_H
#define GNOMON_CLI_FLAGS_SEQUENCE_H

#include "cli/flags/options.h"
#include "host/shot.h"

// What the scene must be staged for.
shot_motion sequence_motion(const options *o);

// Whether the frames differ in nothing but their cameras.
bool sequence_moves_only_camera(const options *o);

// Poses the scene for one frame, and gives its camera and the way to draw it. `settings` are those of the
// take, and get the frame's time of day.
bool sequence_pose(const options *o, shot *s, shot_settings *settings, uint32_t number, gnr_camera *camera,
                   gnr_frame_desc *frame, failure *why);

// Gives the cameras of a run of frames, with their intrinsics, as the model at rest sees them. The scene may
// be left in any pose.
bool sequence_record(const options *o, shot *s, shot_settings *settings, struct frame_range frames,
                     gnr_camera *cameras, frame_state *states, failure *why);

#endif
