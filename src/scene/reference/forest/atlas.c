// Paints sprays of leaves, as a photographed atlas has them.
#include "scene/reference/forest/foliage.h"

#include <stdlib.h>

#define SPRAY_TEXELS 512
#define ATLAS_TEXELS (FOLIAGE_SPRAYS_ACROSS * SPRAY_TEXELS)
#define SIDE_TWIGS 6
#define LEAVES_ON_A_TWIG 7

// A leaf or a twig. Its lengths are in texels, and its angle is clockwise from straight up.
typedef struct blade {
    double x, y, angle, length, half_width;
    dvec3 color;
} blade;

static blade along(blade b, double share) {
    b.x += share * b.length * sin(b.angle);
    b.y -= share * b.length * cos(b.angle);
    return b;
}

static void cover_texel(uint8_t *texel, dvec3 color, double coverage) {
    const double channels[3] = {color.x, color.y, color.z};
    for (int i = 0; i < 3; i++)
        texel[i] = (uint8_t)lround(texel[i] + (255 * channels[i] - texel[i]) * coverage);
    texel[3] = (uint8_t)lround(texel[3] + (255 - texel[3]) * coverage);
}

// `spray` is the first texel of the spray's square.
static void paint_blade(uint8_t *spray, blade b) {
    blade tip = along(b, 1);
    double margin = b.half_width + 1, sine = sin(b.angle), cosine = cos(b.angle);
    int left = (int)fmax(fmin(b.x, tip.x) - margin, 0), top = (int)fmax(fmin(b.y, tip.y) - margin, 0);
    int right = (int)fmin(fmax(b.x, tip.x) + margin, SPRAY_TEXELS - 1);
    int bottom = (int)fmin(fmax(b.y, tip.y) + margin, SPRAY_TEXELS - 1);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            double t = ((x - b.x) * sine - (y - b.y) * cosine) / b.length;
            double aside = (x - b.x) * cosine + (y - b.y) * sine;
            if (t <= 0 || t >= 1)
                continue;
            double inside = b.half_width * 2.6 * sqrt(t) * (1 - t) - fabs(aside);
            if (inside > -0.75)
                cover_texel(spray + 4 * ((size_t)y * ATLAS_TEXELS + (size_t)x),
                            dvec3_scale(b.color, aside > 0 ? 1 : 0.88), paint_ramp(-0.75, 0.75, inside));
        }
}

static void paint_twig(uint8_t *spray, blade twig, uint32_t seed) {
    paint_blade(spray, twig);
    for (uint32_t i = 0; i < LEAVES_ON_A_TWIG; i++) {
        blade leaf = along(twig, 0.25 + 0.7 * i / (LEAVES_ON_A_TWIG - 1));
        double side = i + 1 == LEAVES_ON_A_TWIG ? 0.1 : i % 2 ? 1 : -1;
        leaf.angle += side * (0.6 + 0.5 * paint_chance(seed, 3 * i));
        leaf.length = 58 + 24 * paint_chance(seed, 3 * i + 1);
        leaf.half_width = 0.2 * leaf.length;
        leaf.color = paint_mix(paint_stored(0x4a7a2c), paint_stored(0x9ab443), paint_chance(seed, 3 * i + 2));
        paint_blade(spray, leaf);
    }
}

static void paint_spray(uint8_t *spray, uint32_t seed) {
    blade stem = {SPRAY_TEXELS / 2.0, SPRAY_TEXELS - 4, 0, 420, 3.5, paint_stored(0x54402a)};
    for (uint32_t i = 0; i < SIDE_TWIGS; i++) {
        blade twig = along(stem, 0.1 + 0.12 * i);
        twig.angle = (i % 2 ? 1 : -1) * (1.05 - 0.06 * i + 0.2 * paint_chance(seed, i));
        twig.length = 180 - 7.0 * i;
        twig.half_width = 2.5;
        paint_twig(spray, twig, 16 * seed + i);
    }
    paint_twig(spray, stem, 16 * seed + SIDE_TWIGS);
}

uint32_t foliage_atlas(kit *k) {
    size_t texels = (size_t)ATLAS_TEXELS * ATLAS_TEXELS;
    scene_image *image = scene_add_image(k->scene);
    if (!kit_added(k, image))
        return SCENE_NONE;
    *image = (scene_image){ATLAS_TEXELS, ATLAS_TEXELS, calloc(texels, 4)};
    if (!kit_added(k, image->pixels))
        return SCENE_NONE;
    // Clear texels are green too, so that filtering gives the leaves no dark rim.
    for (uint8_t *texel = image->pixels; texel < image->pixels + 4 * texels; texel += 4)
        texel[0] = 0x68, texel[1] = 0x90, texel[2] = 0x34;
    for (size_t row = 0; row < FOLIAGE_SPRAYS_ACROSS; row++)
        for (size_t column = 0; column < FOLIAGE_SPRAYS_ACROSS; column++)
            paint_spray(image->pixels + 4 * (row * ATLAS_TEXELS + column) * SPRAY_TEXELS,
                        (uint32_t)(1 + row * FOLIAGE_SPRAYS_ACROSS + column));
    return k->scene->image_count - 1;
}
