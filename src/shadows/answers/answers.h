// Chooses each light's kind of answer, and gives it room in the mask. answers.glsl writes the answers.
#ifndef GNOMON_SHADOWS_ANSWERS_ANSWERS_H
#define GNOMON_SHADOWS_ANSWERS_ANSWERS_H

#include "shadows/lights/extent.h"

// Returns a light's entry, with a block of answers for each tile of its extent. They go after the `words`
// that other lights have taken, and are added to those. A light that would exceed the view's budget gets
// none.
uvec4 gn_place_answers(recording *r, const light_extent *extent, uint64_t *words);

// Makes room for all the answers that have been placed.
gn_result gn_reserve_answers(recording *r, uint64_t words);

#endif
