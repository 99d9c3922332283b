// The steps that give a scene its lights.
#ifndef GNOMON_STAGE_LOOK_LIGHTING_H
#define GNOMON_STAGE_LOOK_LIGHTING_H

#include "stage/staging.h"

// Puts the options' sun, or else their sky's, in place of the scene's. It adds the default sun if there is
// neither a light that shines nor a sky. It also applies the options' sizes of suns and lamps.
bool staging_choose_lights(const staging *t);

// Ties the sky to the scene's sun. Fails if the options turn a sun that the scene lacks.
bool staging_mount_sun(const staging *t);

// Gives the scene the options' map, or else clouds unless it has a look. It follows staging_mount_sun.
bool staging_mount_sky(const staging *t);

#endif
