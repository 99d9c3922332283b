// A small picture that cairo draws on the CPU, for the GPU to lay over the frame.
#ifndef GNOMON_VIEWER_CANVAS_H
#define GNOMON_VIEWER_CANVAS_H

#include <cairo.h>
#include <stdint.h>

// A colour in sRGB, with straight alpha.
typedef struct ink {
    uint8_t r, g, b, a;
} ink;

typedef struct canvas {
    int width, height;
    ink *pixels; // The top row comes first. The canvas's owner frees them.
} canvas;

// Makes the canvas transparent at this size, and returns a context that draws on it. Its pixels are in
// cairo's format until canvas_end. Returns null, and leaves it empty, if it has no area or memory runs out.
cairo_t *canvas_begin(canvas *c, int width, int height);

// Destroys the context, and turns the pixels into inks.
void canvas_end(canvas *c, cairo_t *pen);

void canvas_set_ink(cairo_t *pen, ink color);

// Fills a rectangle with rounded corners.
void canvas_box(cairo_t *pen, double x, double y, double width, double height, double radius, ink color);

#endif
