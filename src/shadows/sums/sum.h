// Sums what is open over many directions, for each surface of a view's last mask. The sky is one such sum.
#ifndef GNOMON_SHADOWS_SUMS_SUM_H
#define GNOMON_SHADOWS_SUMS_SUM_H

#include "shadows/view.h"

// Fills in the sizes of the view's ranges that a sum needs.
void gn_size_sum(recording *r, const sum_record *sum, uint64_t sizes[VIEW_RANGES]);

// Checks all but the brightness. `name` is the descriptor's, for the message.
gn_result gn_check_sky(const gpu *g, const char *name, const gn_sky_desc *desc);

gn_result gn_check_direction(const gpu *g, const gn_direction *directions, uint32_t index,
                             double most_weight);

#endif
