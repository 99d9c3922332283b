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

struct gnp_shot {
    shot staged;    // As staging left it.
    double view[2]; // The bearing that the scene is framed for now, or NAN.
    bool has_left_view;
};

#endif
