// Chooses the directions that stand for the sky. The renderer's CPU device uses the same ones.
#ifndef GNOMON_SHADOWS_SUMS_DIRECTIONS_H
#define GNOMON_SHADOWS_SUMS_DIRECTIONS_H

#include "shadows/sums/records.h"

#include <gnomon/gnomon.h>

// Fills in all of a sky's record but its directions. The descriptor must be valid. Surfaces that have no
// neighbours all take one class.
sum_record gn_describe_sky(const gn_sky_desc *desc, bool has_neighbours);

// Returns how many floats gn_choose_sky_directions works in.
size_t gn_sky_scratch_size(const gn_sky_desc *desc);

// Writes the directions of all the record's classes. It never reads them back.
void gn_choose_sky_directions(const gn_sky_desc *desc, const sum_record *record, float *scratch,
                              vec4 *directions);

#endif
