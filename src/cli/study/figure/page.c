#include "cli/study/figure/page.h"

#include "base/srgb.h"

#include <string.h>

static uint8_t mix(uint8_t under, uint8_t over, double share) {
    return (uint8_t)lround(under + (over - under) * share);
}

void page_blend(page *p, int x, int y, rgba color, double coverage) {
    double alpha = fmin(coverage, 1) * color.a / 255;
    if (x < 0 || y < 0 || (uint32_t)x >= p->width || (uint32_t)y >= p->height || !(alpha > 0))
        return;
    rgba *to = &p->pixels[(size_t)y * p->width + (size_t)x];
    double share = alpha / (alpha + (1 - alpha) * to->a / 255);
    *to = (rgba){mix(to->r, color.r, share), mix(to->g, color.g, share), mix(to->b, color.b, share),
                 mix(to->a, 255, alpha)};
}

// `linear` holds the light of each byte.
static rgba mean_of(const rgba *corner, size_t stride, uint32_t side, const double linear[256]) {
    double sum[3] = {0}, alpha = 0;
    bool is_plain = true;
    for (uint32_t i = 0; i < side * side; i++) {
        rgba c = corner[i / side * stride + i % side];
        is_plain &= memcmp(&c, corner, sizeof c) == 0;
        sum[0] += linear[c.r] * c.a;
        sum[1] += linear[c.g] * c.a;
        sum[2] += linear[c.b] * c.a;
        alpha += c.a;
    }
    if (is_plain || alpha == 0)
        return *corner;
    uint8_t srgb[3];
    for (int i = 0; i < 3; i++)
        srgb[i] = (uint8_t)lround(255 * linear_to_srgb(sum[i] / alpha));
    return (rgba){srgb[0], srgb[1], srgb[2], (uint8_t)lround(alpha / (side * side))};
}

void page_shrink(page *p, const page *fine, uint32_t detail) {
    double linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = srgb_to_linear(i / 255.0);
    for (size_t y = 0; y < fine->height / detail; y++)
        for (size_t x = 0; x < fine->width / detail; x++)
            p->pixels[y * p->width + x] =
                mean_of(&fine->pixels[(y * fine->width + x) * detail], fine->width, detail, linear);
}

void page_rectangle(page *p, point corner, double width, double height, rgba color) {
    int left = (int)lround(corner.x), top = (int)lround(corner.y);
    int right = (int)fmax(round(corner.x + width), left + 1),
        bottom = (int)fmax(round(corner.y + height), top + 1);
    for (int y = top; y < bottom; y++)
        for (int x = left; x < right; x++)
            page_blend(p, x, y, color, 1);
}

static double distance_from_line(point from, point to, point at) {
    double dx = to.x - from.x, dy = to.y - from.y;
    return (dx * (at.y - from.y) - dy * (at.x - from.x)) / hypot(dx, dy);
}

void page_triangle(page *p, point a, point b, point c, rgba color) {
    double side = copysign(1, distance_from_line(a, b, c));
    for (int y = (int)floor(fmin(a.y, fmin(b.y, c.y))); y < fmax(a.y, fmax(b.y, c.y)); y++)
        for (int x = (int)floor(fmin(a.x, fmin(b.x, c.x))); x < fmax(a.x, fmax(b.x, c.x)); x++) {
            point at = {x + 0.5, y + 0.5};
            double depth =
                fmin(side * distance_from_line(a, b, at),
                     fmin(side * distance_from_line(b, c, at), side * distance_from_line(c, a, at)));
            page_blend(p, x, y, color, depth + 0.5);
        }
}

void page_ellipse(page *p, point centre, point radii, double line_width, rgba color) {
    double reach = fmax(radii.x, radii.y) + line_width + 1;
    for (int y = (int)(centre.y - reach); y < centre.y + reach; y++)
        for (int x = (int)(centre.x - reach); x < centre.x + reach; x++) {
            // The distance is the implicit function over its gradient.
            double u = (x + 0.5 - centre.x) / radii.x, v = (y + 0.5 - centre.y) / radii.y, r = hypot(u, v);
            if (r > 0.1)
                page_blend(p, x, y, color,
                           0.5 + line_width / 2 - fabs(r - 1) * r / hypot(u / radii.x, v / radii.y));
        }
}
