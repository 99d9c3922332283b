// What stands behind bridge.h's opaque types. The bindings are made only from the headers of the folder
// above.
#ifndef GNOMON_PYTHON_OBJECTS_H
#define GNOMON_PYTHON_OBJECTS_H

#include "../bridge.h"
#include "cli/flags/options.h"
#include "host/shot.h"

_Static_assert(sizeof(failure) == GNR_ERROR_SIZE, "an error is a failure's message");

struct gnp_options {
    options o;
    shot_settings settings; // Of their one combination.
};

// All that gnr_stage_camera reads, as numbers to compare.
typedef struct framing {
    double numbers[18];
} framing;

struct gnp_shot {
    shot staged;          // As staging left it.
    gnr_stage_desc first; // Its camera.
    gnr_camera *metered;  // A copy of the list that `first` was metered through, or null.
    framing now;
};

// Frames the scene for a call's flags, and gives the shot to pose. A framing lasts only as long as the flags
// ask for it.
bool framing_follow(gnp_shot *s, const options *o, const shot_settings *settings, bool has_cameras,
                    shot *framed, failure *why);

// Notes the framing of a scene that has just been staged.
bool framing_start(gnp_shot *s, const options *o, const shot_settings *settings, failure *why);

#endif
