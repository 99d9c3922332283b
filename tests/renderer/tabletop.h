// Level sheets under a sun, seen from straight above, so that every pixel's value can be worked out by hand.
// The view runs from -2 to 2 along X and Z.
#ifndef GNOMON_TESTS_TABLETOP_H
#define GNOMON_TESTS_TABLETOP_H

#include "../render/draw.h"
#include "support/scenes.h"

#include <string.h>

#define TABLETOP_SIZE 32
#define TABLETOP_EYE 10.0 // This is the camera's height.

typedef struct shot {
    uint8_t bytes[TABLETOP_SIZE * TABLETOP_SIZE][4];
    float linear[TABLETOP_SIZE * TABLETOP_SIZE][4];
} shot;

// A shadow falls as far toward +X as its caster is high. In the sun, a matte sheet shows its own colour.
kit tabletop_begin(scene *s);

// Adds a matte sheet from x0 to x1, and from -3 to 3 along Z. Returns its material, for the caller to change.
scene_material *tabletop_sheet(kit *k, double x0, double x1, double height, dvec3 color);

// Returns the frame to draw, which keeps linear values and has no tone mapping.
render_frame tabletop_finish(kit *k);
render_frame tabletop_frame(const scene *s); // Returns it again, for a scene that has moved.

gnr_renderer_desc tabletop_setup(uint32_t samples);
shot tabletop_draw(renderer *r, const render_frame *frame);
shot tabletop_draw_once(const scene *s, gnr_renderer_desc setup, const render_frame *frame);

// Returns the pixel in the middle row that holds `x`.
size_t tabletop_pixel(double x);

// Also checks that the frame cannot be read afterwards.
void assert_draw_fails(renderer *r, const render_frame *frame, const char *cause);

#define assert_rgba(values, r, g, b, a, tolerance) \
    do {                                           \
        assert_near((values)[0], r, tolerance);    \
        assert_near((values)[1], g, tolerance);    \
        assert_near((values)[2], b, tolerance);    \
        assert_near((values)[3], a, tolerance);    \
    } while (0)

#define assert_linear(picture, x, r, g, b, a) \
    assert_rgba((picture).linear[tabletop_pixel(x)], r, g, b, a, 0.004)
#define assert_grey(picture, x, level) assert_linear(picture, x, level, level, level, 1)
#define assert_bytes(picture, x, r, g, b, a) assert_rgba((picture).bytes[tabletop_pixel(x)], r, g, b, a, 1)

#endif
