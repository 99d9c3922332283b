// Compares soft shadows at the default quality with 1,024 unfiltered rays, over the penumbra, on every
// tracer.
#ifndef GNOMON_TESTS_QUALITY_H
#define GNOMON_TESTS_QUALITY_H

#include "answers.h"

// It uses the scene's first light alone, as a sun of 5 and of 0.53 degrees. The view is 16:9 and `height`
// high, or 720 if GNOMON_FULL_SIZE is set. It frees the scene.
void assert_near_reference(scene s, uint32_t height);

#endif
