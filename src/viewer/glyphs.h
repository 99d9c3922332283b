// The overlay's typeface, as the strokes of a pen.
#ifndef GNOMON_VIEWER_GLYPHS_H
#define GNOMON_VIEWER_GLYPHS_H

#define GLYPH_COUNT 96 // printable ASCII from the space, and a box for any other character
#define GLYPH_COLUMNS 9
#define GLYPH_ROWS 14

// A point is two hexadecimal digits, x and y, on a grid with the baseline at 3, small letters up to a and
// capitals up to d. Points are joined by lines; one after ~ is the control point of a curve; | lifts the pen.
extern const char *const glyph_strokes[GLYPH_COUNT];

#endif
