// The ground plane that the stage puts under a model, to catch its shadow.
#ifndef GNOMON_STAGE_EDITS_GROUND_H
#define GNOMON_STAGE_EDITS_GROUND_H

#include "stage/staging.h"

// Returns the height of the ground that this wish gives, or else of the model's own floor, or NAN.
double staging_find_floor(const staging *t, stage_ground wanted);

// Decides whether there is a ground.
void staging_choose_ground(staging *t);

// Adds the ground to the scene, if one was chosen.
bool staging_add_ground(const staging *t);

#endif
