// A camera's matrix without its scale, as other programs expect it.
#ifndef GNOMON_CLI_POSES_RIGID_H
#define GNOMON_CLI_POSES_RIGID_H

#include "base/failure.h"

#include <gnomon/render.h>

// Leaves the camera with the axes that it is drawn with. A matrix that has them already keeps every bit.
void rigid_straighten(gnr_camera *camera);

// Places a camera by a matrix from another program, which may be scaled or rounded. `rows` has 16 numbers,
// and `name` stands for it in a failure.
bool rigid_place(gnr_camera *camera, const double *rows, const char *name, failure *why);

// Turns a camera of a scene with +Z up, as a glTF exporter turns that scene.
void rigid_turn_z_up(gnr_camera *camera);

#endif
