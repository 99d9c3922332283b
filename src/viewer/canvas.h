// A small picture that the CPU draws shapes and text on.
#ifndef GNOMON_VIEWER_CANVAS_H
#define GNOMON_VIEWER_CANVAS_H

#include <stdbool.h>
#include <stdint.h>

// sRGB with straight alpha.
typedef struct ink {
    uint8_t r, g, b, a;
} ink;

typedef struct canvas {
    int width, height;
    ink *pixels;
} canvas;

// Makes it this size, and transparent. False when memory runs out. Free `pixels`.
bool canvas_reset(canvas *c, int width, int height);

// A box with round corners. Like all drawing, it is clipped to the canvas.
void canvas_box(canvas *c, double x, double y, double width, double height, double radius, ink color);

void canvas_blend(canvas *c, int x, int y, ink color, double coverage);

#endif
