// The scenes that speed is measured on: the suite, and others that show a gain to be general.
#ifndef GNOMON_BENCH_SCENES_H
#define GNOMON_BENCH_SCENES_H

#include "base/failure.h"
#include "scene/scene.h"

#define BENCH_SUITE "town,helmet,bistro,tokyo"
#define BENCH_OTHERS "orrery,garden,flight-helmet"

// One of the names above, `town-10` (ten times the instances and lamps) or any reference scene. `models` is
// the folder of models, or null. The scene has its look, and camera 0 on a path of `drive_duration` seconds.
bool bench_load_scene(const char *name, const char *models, scene *s, failure *why);

#endif
