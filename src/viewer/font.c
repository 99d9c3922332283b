#include "viewer/font.h"

#include <math.h>
#include <stdlib.h>

#define PEN_WIDTH 1.2
#define CURVE_STEPS 6
#define MARGIN 2 // steps of the grid around a glyph, in its cell
#define DIGIT_WIDTH 5

typedef struct point {
    double x, y;
} point;

// The most coverage is kept, so that strokes join without a blot.
static void draw_line(canvas *cell, int scale, point from, point to) {
    point along = {to.x - from.x, to.y - from.y};
    double square = fmax(along.x * along.x + along.y * along.y, 1e-9);
    for (int i = 0; i < cell->width * cell->height; i++) {
        int column = i % cell->width, row = i / cell->width;
        point p = {(column + 0.5) / scale - 0.5 - MARGIN - from.x,
                   GLYPH_ROWS + MARGIN - 0.5 - (row + 0.5) / scale - from.y};
        double t = fmin(fmax((p.x * along.x + p.y * along.y) / square, 0), 1);
        point away = {p.x - t * along.x, p.y - t * along.y};
        double coverage = (PEN_WIDTH / 2 - sqrt(away.x * away.x + away.y * away.y)) * scale + 0.5;
        cell->pixels[i].a = (uint8_t)fmax(cell->pixels[i].a, 255 * fmin(coverage, 1));
    }
}

static void draw_curve(canvas *cell, int scale, point from, point control, point to) {
    point last = from;
    for (int step = 1; step <= CURVE_STEPS; step++) {
        double t = (double)step / CURVE_STEPS, a = (1 - t) * (1 - t), b = 2 * t * (1 - t), c = t * t;
        point next = {a * from.x + b * control.x + c * to.x, a * from.y + b * control.y + c * to.y};
        draw_line(cell, scale, last, next);
        last = next;
    }
}

static point read_point(const char **strokes) {
    char *end;
    long digits = strtol(*strokes, &end, 16);
    *strokes = end + (*end == ' ');
    return (point){(double)(digits >> 4), (double)(digits & 15)};
}

// Returns the glyph's width.
static int draw_glyph(canvas *cell, int scale, const char *strokes) {
    double width = 0;
    while (*strokes) {
        point pen = read_point(&strokes);
        width = fmax(width, pen.x);
        while (*strokes && *strokes != '|') {
            bool is_curve = *strokes == '~';
            strokes += is_curve;
            point first = read_point(&strokes), end = is_curve ? read_point(&strokes) : first;
            if (is_curve)
                draw_curve(cell, scale, pen, first, end);
            else
                draw_line(cell, scale, pen, end);
            pen = end;
            width = fmax(width, pen.x);
        }
        strokes += *strokes == '|';
    }
    return (int)width;
}

bool font_set_scale(font *f, int scale) {
    if (f->scale == scale)
        return true;
    f->scale = 0;
    for (int i = 0; i < GLYPH_COUNT; i++) {
        if (!canvas_reset(&f->cells[i], (GLYPH_COLUMNS + 2 * MARGIN) * scale, FONT_LINE * scale))
            return false;
        int width = draw_glyph(&f->cells[i], scale, glyph_strokes[i]);
        // Digits share a width, so that changing figures hold still.
        if (i >= '0' - ' ' && i <= '9' - ' ')
            width = DIGIT_WIDTH;
        f->advances[i] = (i ? width + 3 : 4) * scale;
    }
    f->scale = scale;
    return true;
}

void font_free(font *f) {
    for (int i = 0; i < GLYPH_COUNT; i++)
        free(f->cells[i].pixels);
}

int font_draw(const font *f, canvas *c, int x, int y, const char *text, size_t length, ink color) {
    int width = 0;
    for (const unsigned char *byte = (const unsigned char *)text; length--; byte++) {
        if (*byte >> 6 == 2) // continues a character
            continue;
        int glyph = *byte >= ' ' && *byte <= '~' ? *byte - ' ' : GLYPH_COUNT - 1;
        const canvas *cell = &f->cells[glyph];
        for (int i = 0; c && i < cell->width * cell->height; i++)
            if (cell->pixels[i].a)
                canvas_blend(c, x + width + i % cell->width - (MARGIN - 1) * f->scale, y + i / cell->width,
                             color, cell->pixels[i].a / 255.0);
        width += f->advances[glyph];
    }
    return width;
}
