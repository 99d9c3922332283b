// A sheet over a floor, for tests of what changes from one pose to the next.
#ifndef GNOMON_TESTS_AWNING_H
#define GNOMON_TESTS_AWNING_H

#include "support/properties.h"
#include "tabletop.h"

#define GREY 0.5

// What the picture shows at one time, at the middle of the sheet and of its shadow. NAN is not checked.
typedef struct moment {
    double time, sheet, shadow;
} moment;

// A white sheet shades a grey floor. Its UVs are on a solid white texel, beside a clear black one.
scene_material *lay_awning(kit *k, scene_alpha alpha);

// Adds morph targets to the first mesh. Target 0 adds `change` to `color`, and target 1 moves from a
// texture's left half to its right.
void add_colour_and_uv_targets(scene *s, const float color[4], const float change[4]);

// One renderer draws the moments forward and then backward, and must give the same bytes both ways.
// It finishes the kit and frees the scene.
void assert_moments(kit *k, uint32_t samples, bool on_every_path, const moment moments[3]);

#endif
