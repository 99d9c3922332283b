// Compares a renderer with an answer picture, by the rule in cases/README.md.
#ifndef GNOMON_TESTS_ANSWER_H
#define GNOMON_TESTS_ANSWER_H

#include "draw.h"

enum {
    ANSWER_DARK = 0,
    ANSWER_UNJUDGED = 128,
    ANSWER_CLEAR = 255,
};

// Traces the answer with Embree, for camera 0 in the current pose at one sample per pixel. The test fails if
// too few pixels can be judged.
scene_image trace_answer(const scene *s, uint32_t width, uint32_t height);

// Draws the current pose with shadows on and off. If it is wrong, it says how and keeps the pictures.
bool meets_answer(const char *name, renderer *r, const scene *s, const scene_image *answer);

// Returns whether a pixel of a one-byte image has eight neighbours that all equal it.
bool is_interior(const uint8_t *classes, uint32_t width, uint32_t height, size_t pixel);

#endif
