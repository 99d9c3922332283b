// Sets UTF-8 text in the font that is built into the command, so that a figure is the same on every machine.
#ifndef GNOMON_CLI_STUDY_FIGURE_TEXT_H
#define GNOMON_CLI_STUDY_FIGURE_TEXT_H

#include "cli/study/figure/page.h"

#include <stdbool.h>

#define CAP_HEIGHT 0.71 // Of capitals and digits, as a share of the size.

typedef struct text_style {
    double size; // Of the em, in pixels.
    bool is_bold;
    rgba color;
} text_style;

double text_width(text_style style, const char *text);

// `start` is on the baseline.
void text_draw(page *p, text_style style, point start, const char *text);

// Sets a paragraph in a column, and returns its height. With a null page it only measures.
double text_wrap(page *p, text_style style, point corner, double width, const char *text);

#endif
