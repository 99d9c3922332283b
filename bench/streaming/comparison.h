// Sets a world that has lived through many changes beside the same world built fresh.
#ifndef GNOMON_BENCH_COMPARISON_H
#define GNOMON_BENCH_COMPARISON_H

#include "rig.h"

// Shadows the same input in both worlds, in turns, and reports their GPU times and how their masks differ.
// It takes one frame, so that the changed world has no time to recover. The fresh one must be warmed up.
void compare_worlds(rig *r, const char *title, gn_world *changed, gn_world *fresh, const gn_camera *eye,
                    const gn_shadow_desc *input);

#endif
