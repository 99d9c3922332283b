// Antialiased shapes on a picture in memory. Coordinates are in pixels, from its top left corner.
#ifndef GNOMON_CLI_STUDY_FIGURE_PAGE_H
#define GNOMON_CLI_STUDY_FIGURE_PAGE_H

#include <stdint.h>

// In sRGB, with straight alpha.
typedef struct rgba {
    uint8_t r, g, b, a;
} rgba;

typedef struct page {
    uint32_t width, height;
    rgba *pixels;
} page;

typedef struct point {
    double x, y;
} point;

// Lays a colour over the share `coverage` of a pixel. One outside the page is ignored.
void page_blend(page *p, int x, int y, rgba color, double coverage);

// Replaces the page's top left part with a finer picture, of `detail` x `detail` pixels for each of its own.
void page_shrink(page *p, const page *fine, uint32_t detail);

// Its corners are rounded to whole pixels, and it is at least one pixel each way.
void page_rectangle(page *p, point corner, double width, double height, rgba color);

void page_triangle(page *p, point a, point b, point c, rgba color);
void page_ellipse(page *p, point centre, point radii, double line_width, rgba color);

#endif
