#define _GNU_SOURCE // For dladdr.
#include "viewer/launch.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The module is found from libgnomon-render, which holds in a build tree and wherever an installation is
// moved.
static bool find_module(char path[PATH_MAX], failure *why) {
    Dl_info library;
    if (!dladdr((void *)gnr_open_device, &library))
        return FAIL(why, "cannot find the folder of libgnomon-render, which holds the viewer");
    const char *slash = strrchr(library.dli_fname, '/');
    int folder_length = slash ? (int)(slash + 1 - library.dli_fname) : 0;
    int length = snprintf(path, PATH_MAX, "%.*s" VIEWER_MODULE, folder_length, library.dli_fname);
    return (length < PATH_MAX && access(path, F_OK) == 0) ||
           FAIL(why, "the viewer is not installed: there is no %s", path);
}

bool viewer_launch(const char *scene_name, const char *device_name, const shot_settings *settings,
                   viewer_hooks hooks, failure *why) {
    char path[PATH_MAX];
    if (!find_module(path, why))
        return false;
    // The module is never closed, because GLib cannot be unloaded.
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    viewer_function *run = module ? (viewer_function *)dlsym(module, "viewer_run") : NULL;
    if (!run)
        return FAIL(why,
                    "cannot load the viewer (%s); install GLFW and Pango (libglfw3 and libpangocairo-1.0-0), "
                    "or use 'gnomon render', which needs neither",
                    dlerror());
    return run(scene_name, device_name, settings, hooks, why);
}
