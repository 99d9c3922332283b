// Draws text in any script with the system's fonts. Pango finds a font for each character, shapes the words,
// orders right-to-left runs and breaks the lines.
#ifndef GNOMON_VIEWER_FONT_H
#define GNOMON_VIEWER_FONT_H

#include "viewer/canvas.h"

#include <stdbool.h>
#include <stddef.h>

#define FONT_LINE 18 // The pixels from one baseline to the next, at a scale of 1.

typedef struct font font;

// Plain text, which is never read as markup. Each byte of a control character or of invalid UTF-8 shows as
// \xNN, as it does in the command's messages.
typedef struct font_text {
    const char *bytes;
    size_t length;
    int wrap_width; // Lines break to fit this many pixels. With 0 the text is one line.
    bool is_bold;
} font_text;

typedef struct font_extent {
    int width, height;
} font_extent;

// Returns null if the system has no font at all.
font *font_open(void);
void font_close(font *f);

// Multiplies the size of all later text, which starts at a scale of 1.
void font_set_scale(font *f, int scale);

// Returns the pixels that the text takes. Every digit has the same width, so changing figures hold still.
font_extent font_measure(font *f, font_text text);

// Draws the text with its top left corner at (x, y).
void font_draw(font *f, cairo_t *pen, int x, int y, font_text text, ink color);

#endif
