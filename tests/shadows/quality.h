// Compares soft shadows at the default quality with 1,024 unfiltered rays, over the penumbra, on every
// tracer.
#ifndef GNOMON_TESTS_QUALITY_H
#define GNOMON_TESTS_QUALITY_H

#include "shares.h"

// It uses the scene's first light alone, as a sun of 5, 0.53 and 60 degrees. The view is 16:9 and `height`
// high, or `wide_height` for the widest sun, whose reference is slow. With GNOMON_FULL_SIZE set, both are
// 720. It frees the scene.
void assert_near_reference(scene s, uint32_t height, uint32_t wide_height);

#endif
