#include "viewer/canvas.h"

#include <math.h>
#include <stdlib.h>

bool canvas_reset(canvas *c, int width, int height) {
    free(c->pixels);
    ink *pixels = width > 0 && height > 0 ? calloc((size_t)width * (size_t)height, sizeof *pixels) : NULL;
    *c = pixels ? (canvas){width, height, pixels} : (canvas){0};
    return pixels != NULL;
}

void canvas_blend(canvas *c, int x, int y, ink color, double coverage) {
    if (x < 0 || y < 0 || x >= c->width || y >= c->height || coverage <= 0)
        return;
    ink *p = &c->pixels[(size_t)y * (size_t)c->width + (size_t)x];
    double over = color.a * (coverage < 1 ? coverage : 1), alpha = over + p->a * (1 - over / 255);
    double share = alpha > 0 ? over / alpha : 0;
    *p = (ink){(uint8_t)(p->r + (color.r - p->r) * share), (uint8_t)(p->g + (color.g - p->g) * share),
               (uint8_t)(p->b + (color.b - p->b) * share), (uint8_t)alpha};
}

void canvas_box(canvas *c, double x, double y, double width, double height, double radius, ink color) {
    for (int row = (int)y; row < y + height; row++) {
        double down = fmax(fabs(row + 0.5 - y - height / 2) - height / 2 + radius, 0);
        for (int column = (int)x; column < x + width; column++) {
            double across = fabs(column + 0.5 - x - width / 2) - width / 2 + radius;
            double outside = across > 0 ? sqrt(across * across + down * down) : down;
            canvas_blend(c, column, row, color, radius + 0.5 - outside);
        }
    }
}
