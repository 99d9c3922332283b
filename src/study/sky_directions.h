// Spreads directions over the sky, with no gaps or clumps.
#ifndef GNOMON_STUDY_SKY_DIRECTIONS_H
#define GNOMON_STUDY_SKY_DIRECTIONS_H

#include "render/sums/summer.h"

// This many serve every measure of the sky. docs/studies.md gives their error.
#define SKY_DIRECTION_COUNT 16384

// Returns `count` directions above the horizon, in the scene's frame, for the caller to free. It returns null
// when memory runs out. Each weight is a solid angle in steradians, and the weights times the Ys sum to pi.
// Directions that follow each other are close.
sum_direction *sky_directions_create(uint32_t count);

#endif
