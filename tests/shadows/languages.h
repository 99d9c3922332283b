// Holds gnomon.hlsli to the GLSL includes.
#ifndef GNOMON_TESTS_LANGUAGES_H
#define GNOMON_TESTS_LANGUAGES_H

#include "host.h"
#include "support/sight.h"

// These count the samples that had each thing to read, so that a test can tell that it compared something.
typedef struct language_counts {
    uint32_t lit, partly_lit, partly_open, costly, colored, tinted;
} language_counts;

// Reads a spread of a filled mask's samples in both languages, some of them past its end, in a frame of its
// own. The sight has the mask's size. The device must have shaderInt64.
language_counts assert_languages_agree(const gn_view *view, const sight *v, uint32_t lights, bool of_points);

#endif
