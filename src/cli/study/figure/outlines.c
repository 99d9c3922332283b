#include "cli/study/figure/outlines.h"

#include "base/linear.h"

#include <stdlib.h>

#define CREASE_COSINE 0.87 // The surface turns by 30 degrees or more.
#define INK ((rgba){24, 24, 28, 150})

// Where more than the first share of the samples nearby are edges, as in foliage, the lines would be a blot.
// They fade out by the second.
#define BUSY 0.25
#define CROWDED 0.6
#define NEARBY 4 // In line widths.

static float depth_at(const depth_image *d, int x, int y) {
    return d->rgba[4 * ((size_t)y * d->width + (size_t)x)];
}

static bool is_covered(const depth_image *d, int x, int y) {
    return d->rgba[4 * ((size_t)y * d->width + (size_t)x) + 3] > 0;
}

static dvec3 position_at(const depth_image *d, int x, int y) {
    double depth = depth_at(d, x, y), pitch = d->pitch * (d->is_orthographic ? 1 : depth);
    return (dvec3){(x + 0.5 - d->width / 2.0) * pitch, (y + 0.5 - d->height / 2.0) * pitch, depth};
}

// A line is as wide as twice the step to the two neighbours that are compared.
static bool bends(const depth_image *d, int x, int y, int dx, int dy) {
    if (x < dx || y < dy || x + dx >= (int)d->width || y + dy >= (int)d->height)
        return false;
    int covered = is_covered(d, x - dx, y - dy) + is_covered(d, x, y) + is_covered(d, x + dx, y + dy);
    if (covered < 3)
        return covered > 0;
    dvec3 here = position_at(d, x, y);
    dvec3 in = dvec3_sub(here, position_at(d, x - dx, y - dy)),
          out = dvec3_sub(position_at(d, x + dx, y + dy), here);
    return dvec3_dot(in, out) < CREASE_COSINE * sqrt(dvec3_dot(in, in) * dvec3_dot(out, out));
}

// Fills a summed-area table of the samples on edges. It has a row and a column of zeros before the pixels'.
static void sum_edges(const depth_image *d, int step, uint32_t *sums) {
    size_t width = d->width / d->detail, height = d->height / d->detail;
    for (size_t row = 0; row < height; row++) {
        uint32_t count = 0, *sum = sums + (row + 1) * (width + 1) + 1;
        for (size_t column = 0; column < width; column++, sum++) {
            for (uint32_t i = 0; i < d->detail * d->detail; i++) {
                int x = (int)(column * d->detail + i % d->detail), y = (int)(row * d->detail + i / d->detail);
                count += bends(d, x, y, step, 0) || bends(d, x, y, 0, step);
            }
            *sum = *(sum - width - 1) + count;
        }
    }
}

static double share_on_edges(const depth_image *d, const uint32_t *sums, int x, int y, int reach) {
    int width = (int)(d->width / d->detail), height = (int)(d->height / d->detail);
    int left = x > reach ? x - reach : 0, right = x + reach < width ? x + reach + 1 : width;
    int top = y > reach ? y - reach : 0, bottom = y + reach < height ? y + reach + 1 : height;
    const uint32_t *above = sums + (size_t)top * (size_t)(width + 1),
                   *below = sums + (size_t)bottom * (size_t)(width + 1);
    return (double)(below[right] - below[left] - above[right] + above[left]) /
           ((right - left) * (bottom - top) * (int)(d->detail * d->detail));
}

bool outlines_draw(page *p, const depth_image *d, double line_width) {
    int width = (int)(d->width / d->detail), height = (int)(d->height / d->detail);
    uint32_t *sums = calloc((size_t)(width + 1) * (size_t)(height + 1), sizeof *sums);
    if (!sums)
        return false;
    int step = (int)fmax(round(line_width * d->detail / 2), 1);
    // A line that cannot be as thin as it should is fainter instead.
    double strength = fmin(line_width * d->detail / (2 * step), 1);
    int reach = (int)ceil(NEARBY * 2.0 * step / d->detail);
    sum_edges(d, step, sums);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++) {
            double share = share_on_edges(d, sums, x, y, 0);
            if (share > 0)
                page_blend(p, x, y, INK,
                           strength * share *
                               fmin((CROWDED - share_on_edges(d, sums, x, y, reach)) / (CROWDED - BUSY), 1));
        }
    free(sums);
    return true;
}
