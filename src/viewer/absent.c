// Stands in for the viewer in a build that has no GLFW or Pango.
#include "viewer/launch.h"

bool viewer_launch(const char *scene_name, const char *device_name, const shot_settings *settings,
                   viewer_hooks hooks, failure *why) {
    (void)scene_name, (void)device_name, (void)settings, (void)hooks;
    return FAIL(
        why, "this gnomon was built with GNOMON_BUILD_VIEWER off; 'gnomon render' draws a scene into a file");
}
