// The steps that give a scene its lights.
#ifndef GNOMON_STAGE_LOOK_LIGHTING_H
#define GNOMON_STAGE_LOOK_LIGHTING_H

#include "stage/staging.h"

// Puts the options' sun in place of the scene's, or adds the default sun if no light shines. It also applies
// the options' sizes of suns and lamps.
bool staging_choose_lights(const staging *t);

// Ties the sky to the scene's sun. Fails if the options turn a sun that the scene lacks.
bool staging_mount_sun(const staging *t);

#endif
