// Paints the kit's images, a band of rows on each thread.
#include "scene/reference/kit.h"

#include "base/integers.h"
#include "base/threads.h"

#include <stdlib.h>

#define BAND_ROWS 32

typedef struct canvas {
    scene_image image;
    painter *paint;
    const void *context;
} canvas;

// This rounds as lround does, at a fraction of the cost of the call.
static uint8_t to_byte(double value) {
    double scaled = value > 0 ? 255 * (value < 1 ? value : 1) : 0;
    int whole = (int)scaled;
    return (uint8_t)(whole + (scaled - whole >= 0.5));
}

static inline void store_texel(const scene_image *image, uint32_t x, uint32_t y, dvec3 color) {
    uint8_t *texel = image->pixels + 4 * ((size_t)y * image->width + x);
    texel[0] = to_byte(color.x);
    texel[1] = to_byte(color.y);
    texel[2] = to_byte(color.z);
    texel[3] = 255;
}

static void paint_band(void *data, uint32_t band) {
    const canvas *c = data;
    scene_image image = c->image;
    for (uint32_t y = band * BAND_ROWS; y < min_u32((band + 1) * BAND_ROWS, image.height); y++) {
        double v = (y + 0.5) / image.height;
        for (uint32_t x = 0; x < image.width; x++)
            store_texel(&image, x, y, c->paint((x + 0.5) / image.width, v, c->context));
    }
}

// paint_normals reads the heights at the middles of a texel's edges, and neighbours share those.
static void paint_band_of_normals(void *data, uint32_t band) {
    const canvas *c = data;
    const paint_relief *relief = c->context;
    const double side = PAINT_RELIEF_SIDE;
    double above[PAINT_RELIEF_SIDE];
    for (uint32_t x = 0; x < PAINT_RELIEF_SIDE; x++)
        above[x] = relief->height((x + 0.5) / side, band * BAND_ROWS / side);
    for (uint32_t y = band * BAND_ROWS; y < (band + 1) * BAND_ROWS; y++) {
        double left = relief->height(0, (y + 0.5) / side);
        for (uint32_t x = 0; x < PAINT_RELIEF_SIDE; x++) {
            double right = relief->height((x + 1) / side, (y + 0.5) / side);
            double below = relief->height((x + 0.5) / side, (y + 1) / side);
            store_texel(&c->image, x, y, paint_slope(left, right, above[x], below));
            left = right;
            above[x] = below;
        }
    }
}

static uint32_t add_image(kit *k, canvas c, void (*fill_band)(void *data, uint32_t band)) {
    scene_image *image = scene_add_image(k->scene);
    if (!kit_added(k, image))
        return SCENE_NONE;
    c.image.pixels = malloc((size_t)4 * c.image.width * c.image.height);
    *image = c.image;
    if (!kit_added(k, image->pixels))
        return SCENE_NONE;
    gn_parallel_for(k->threads, divide_up(image->height, BAND_ROWS), fill_band, &c);
    return k->scene->image_count - 1;
}

uint32_t kit_image(kit *k, uint32_t width, uint32_t height, painter *paint, const void *context) {
    return add_image(k, (canvas){{width, height, NULL}, paint, context}, paint_band);
}

uint32_t kit_normal_map(kit *k, const paint_relief *relief) {
    return add_image(k, (canvas){{PAINT_RELIEF_SIDE, PAINT_RELIEF_SIDE, NULL}, NULL, relief},
                     paint_band_of_normals);
}
