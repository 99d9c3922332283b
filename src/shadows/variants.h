// Two of a kernel's constants have too many values to compile ahead: the size of a walk's stack, which
// follows the depth of the world's BVHs, and the samples of a soft light. So a pipeline with a larger stack
// may stand in, and so may a general one, which has the largest stack and takes any number of samples.
#ifndef GNOMON_SHADOWS_VARIANTS_H
#define GNOMON_SHADOWS_VARIANTS_H

#include "shadows/view.h"

// Returns the entries that a walk's stack needs in a TLAS and a BLAS that are this deep together.
uint32_t gn_stack_size(const gpu *g, uint32_t levels);

// Changes a kernel to the nearest compiled one that gives the same answers, if there is one. In a rehearsal
// it lists the variants that must be at hand.
gn_result gn_choose_variant(const recording *r, gpu_kernel *kernel);

#endif
