// A scene with one of each thing that an output could get wrong, and the cases of test_outputs that draw it.
#ifndef GNOMON_TESTS_STILL_LIFE_H
#define GNOMON_TESTS_STILL_LIFE_H

#include "../render/draw.h"
#include "support/scenes.h"

// The last tiles each way are partial.
#define STILL_WIDTH 60
#define STILL_HEIGHT 44
#define STILL_AREA ((size_t)STILL_WIDTH * STILL_HEIGHT)

#define STILL_SIZE 4.0 // This is the side of its floor.

// On a textured floor are a ball whose triangles are smaller than pixels, two wires, a skinned column, two
// boxes of which one is mirrored, a cut-out and a blended pane. One box is an object of two instances. The
// lights are a sun that is soft except on lavapipe, a hard lamp and the sky.
kit still_life_begin(scene *s);
void still_life_finish(kit *k);
scene still_life(void); // It does both.

gnr_renderer_desc still_setup(uint32_t samples);

// These return how many cases failed.
int run_label_tests(void);
int run_together_tests(void);

#endif
