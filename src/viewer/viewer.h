// A window in which to walk through a scene.
#ifndef GNOMON_VIEWER_VIEWER_H
#define GNOMON_VIEWER_VIEWER_H

#include "base/failure.h"
#include "host/settings.h"

#include <limits.h>

// What the viewer leaves to the program that runs it.
typedef struct viewer_hooks {
    // Gives the command line that draws this picture, to be freed. It is null when memory runs out.
    char *(*write_command)(const void *user, const char *scene_name, const shot_settings *settings);
    bool (*name_screenshot)(const void *user, const char *scene_name, const shot_settings *settings,
                            char path[PATH_MAX], failure *why);
    const void *user;
    // These come from the program, whose signal handler would not see the module's copy of interrupts.c.
    void (*hold_interrupts)(void), (*release_interrupts)(void);
} viewer_hooks;

// Returns once the window is closed. `device_name` is as in gnr_device_desc.
typedef bool viewer_function(const char *scene_name, const char *device_name, const shot_settings *settings,
                             viewer_hooks hooks, failure *why);

// The viewer is a module, and this is all that it exports. The command calls it through launch.h.
__attribute__((visibility("default"))) viewer_function viewer_run;

#endif
