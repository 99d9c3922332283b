// The steps that run the guesses and tell the user of each. They make none about a scene that comes with its
// look, since that was built to be drawn as it is.
#ifndef GNOMON_STAGE_GUESSES_OVERRULE_H
#define GNOMON_STAGE_GUESSES_OVERRULE_H

#include "stage/staging.h"

// Tells the model from its outlines, its sky dome and its backdrop.
bool staging_find_backdrop(staging *t);

// Says what the framing and the ground leave out, so it comes after the ground is chosen.
void staging_note_left_out(const staging *t);

// Lets lamps shine through their bulbs. It may split meshes, so the survey and the probe are stale after it.
bool staging_find_bulbs(const staging *t);

// glTF's white would vanish from a studio picture, which is most often set on a white page.
void staging_ink_blanks(const staging *t);

#endif
