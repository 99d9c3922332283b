// Starts the viewer from the command. Only then are the viewer's module and its window system loaded.
#ifndef GNOMON_VIEWER_LAUNCH_H
#define GNOMON_VIEWER_LAUNCH_H

#include "viewer/viewer.h"

// Calls viewer_run, or says why there is no viewer.
viewer_function viewer_launch;

#endif
