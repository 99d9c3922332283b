// The step that sets the exposure, and with it the brightness of the sky, of the fill and of emissive
// surfaces.
#ifndef GNOMON_STAGE_LOOK_METERING_H
#define GNOMON_STAGE_LOOK_METERING_H

#include "stage/staging.h"

// Takes the key from the options, from the scene's only sun, or from the light meter. A scene that has a look
// keeps it, unless the options replace its sun or give a key. The scene may be left in any pose.
bool staging_choose_exposure(const staging *t);

#endif
