#include "viewer/canvas.h"

#include "base/linear.h"

#include <stdlib.h>
#include <string.h>

cairo_t *canvas_begin(canvas *c, int width, int height) {
    free(c->pixels);
    ink *pixels = width > 0 && height > 0 ? calloc((size_t)width * (size_t)height, sizeof *pixels) : NULL;
    *c = pixels ? (canvas){width, height, pixels} : (canvas){0};
    if (!pixels)
        return NULL;
    cairo_surface_t *surface = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_ARGB32, width, height, width * (int)sizeof *pixels);
    cairo_t *pen = cairo_create(surface);
    cairo_surface_destroy(surface);
    return pen;
}

// A pixel of cairo's is one native word, with alpha in its top byte and the colour premultiplied.
static ink unpremultiplied(uint32_t argb) {
    uint8_t alpha = (uint8_t)(argb >> 24), rgb[3] = {0};
    for (int i = 0; alpha && i < 3; i++)
        rgb[i] = (uint8_t)(((argb >> (16 - 8 * i) & 255) * 255 + alpha / 2u) / alpha);
    return (ink){rgb[0], rgb[1], rgb[2], alpha};
}

void canvas_end(canvas *c, cairo_t *pen) {
    cairo_surface_finish(cairo_get_target(pen));
    cairo_destroy(pen);
    for (ink *p = c->pixels; p < c->pixels + (size_t)c->width * (size_t)c->height; p++) {
        uint32_t argb;
        memcpy(&argb, p, sizeof argb);
        *p = unpremultiplied(argb);
    }
}

void canvas_set_ink(cairo_t *pen, ink color) {
    cairo_set_source_rgba(pen, color.r / 255.0, color.g / 255.0, color.b / 255.0, color.a / 255.0);
}

void canvas_box(cairo_t *pen, double x, double y, double width, double height, double radius, ink color) {
    radius = fmin(radius, fmin(width, height) / 2);
    double left = x + radius, right = x + width - radius, top = y + radius, bottom = y + height - radius;
    cairo_new_path(pen);
    cairo_arc(pen, right, bottom, radius, 0, PI / 2);
    cairo_arc(pen, left, bottom, radius, PI / 2, PI);
    cairo_arc(pen, left, top, radius, PI, 3 * PI / 2);
    cairo_arc(pen, right, top, radius, 3 * PI / 2, 2 * PI);
    canvas_set_ink(pen, color);
    cairo_fill(pen);
}
