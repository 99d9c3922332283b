// The glyphs, drawn at one size.
#ifndef GNOMON_VIEWER_FONT_H
#define GNOMON_VIEWER_FONT_H

#include "viewer/canvas.h"
#include "viewer/glyphs.h"

#include <stddef.h>

#define FONT_LINE 18 // from one line to the next, at a scale of 1

typedef struct font {
    int scale; // pixels to a step of the grid; a whole number keeps stems sharp
    int advances[GLYPH_COUNT];
    canvas cells[GLYPH_COUNT];
} font;

// `f` starts zeroed. False when memory runs out.
bool font_set_scale(font *f, int scale);
void font_free(font *f);

// Draws `length` bytes of UTF-8 in the line whose top is `y`, and returns their width. `c` may be null.
int font_draw(const font *f, canvas *c, int x, int y, const char *text, size_t length, ink color);

#endif
