// Joins a transforms.json to the flags. The key and the fill are metered from the view, so a file that is
// written keeps the flags that staged it, and a render of that file is staged by them again.
#ifndef GNOMON_CLI_POSES_CAMERA_FILE_H
#define GNOMON_CLI_POSES_CAMERA_FILE_H

#include "cli/flags/options.h"
#include "host/shot.h"

// Reads the file of --cameras, if there is one, and takes its size and its staging into the options.
bool camera_file_adopt(options *o, failure *why);

// Gives the flags to keep, or null in `*staging` where the cameras themselves were metered.
bool camera_file_staging(const options *o, json_t **staging, failure *why);

// Describes these frames of each view of a staged scene. Call transforms_free whether or not this succeeds.
bool camera_file_record(transforms *t, const options *o, shot *s, struct frame_range frames, failure *why);

#endif
