// The colours of values. Both scales advance evenly through Oklab (Ottosson 2020), with a lightness that is
// linear in the value, so they also read in grey and without colour vision.
#ifndef GNOMON_STUDY_HEATMAP_SCALE_H
#define GNOMON_STUDY_HEATMAP_SCALE_H

#include <gnomon/study.h>

#define SCALE_LEVELS 257 // It is odd, so that a midpoint has a level.
#define SCALE_NO_VALUE SCALE_LEVELS

// Returns the level of a value, or SCALE_NO_VALUE for one that is not finite.
uint32_t scale_level(const gnr_heatmap_desc *desc, double value);

void scale_color(const gnr_heatmap_desc *desc, uint32_t level, uint8_t srgb[3]);

#endif
