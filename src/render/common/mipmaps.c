#include "render/common/mipmaps.h"

#include "base/srgb.h"
#include "shading/records.h"

#include <stdlib.h>
#include <string.h>

void mipmaps_fill_tables(mip_tables *tables) {
    for (int i = 0; i < 256; i++) {
        double value = i / 255.0;
        tables->linear[i] = (float)value;
        tables->from_srgb[i] = (float)srgb_to_linear(value);
    }
    for (int i = 0; i <= MIP_ENCODE_STEPS; i++) {
        double value = (double)i / MIP_ENCODE_STEPS;
        tables->to_srgb[i] =
            (uint8_t)lround(255 * (value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055));
    }
}

static uint32_t halved(uint32_t side) {
    return side > 1 ? side / 2 : 1;
}

static size_t bytes_of(const scene_image *image) {
    return 4 * (size_t)image->width * image->height;
}

uint32_t mipmaps_last_level(const scene_image *image) {
    uint32_t level = 0;
    while ((image->width | image->height) >> level > 1 && level + 1 < MAX_LEVELS)
        level++;
    return level;
}

size_t mipmaps_size(const scene_image *image) {
    size_t size = MAX_LEVELS * sizeof(u32);
    scene_image level = *image;
    for (uint32_t left = mipmaps_last_level(image) + 1; left > 0; left--) {
        size += bytes_of(&level);
        level = (scene_image){halved(level.width), halved(level.height), NULL};
    }
    return size;
}

// The texels along one axis that lie under a texel of the next level, and their weights. An odd side needs
// three.
typedef struct texel_footprint {
    uint32_t first, count;
    float shares[3];
} texel_footprint;

static texel_footprint footprint_of(uint32_t index, uint32_t side) {
    if (side == 1)
        return (texel_footprint){0, 1, {1}};
    if (side % 2 == 0)
        return (texel_footprint){2 * index, 2, {0.5f, 0.5f}};
    uint32_t half = side / 2;
    float whole = (float)side;
    return (texel_footprint){
        2 * index, 3, {(float)(half - index) / whole, (float)half / whole, (float)(index + 1) / whole}};
}

static void average(const scene_image *from, texel_footprint across, texel_footprint down, mip_filter filter,
                    const mip_tables *tables, uint8_t *to) {
    const float *decoded = filter == MIP_LINEAR ? tables->linear : tables->from_srgb;
    float color[3] = {0}, alpha = 0, total = 0;
    for (uint32_t y = 0; y < down.count; y++) {
        const uint8_t *texel = from->pixels + 4 * ((size_t)(down.first + y) * from->width + across.first);
        for (uint32_t x = 0; x < across.count; x++, texel += 4) {
            float share = across.shares[x] * down.shares[y];
            float weight = filter == MIP_SRGB_COVERAGE ? share * ((float)texel[3] + 0.01f) : share;
            for (int i = 0; i < 3; i++)
                color[i] += weight * decoded[texel[i]];
            alpha += share * (float)texel[3];
            total += weight;
        }
    }
    float scale = (filter == MIP_LINEAR ? 255.0f : (float)MIP_ENCODE_STEPS) / total;
    for (int i = 0; i < 3; i++) {
        long step = lrintf(color[i] * scale);
        to[i] = filter == MIP_LINEAR ? (uint8_t)step : tables->to_srgb[step];
    }
    to[3] = (uint8_t)lrintf(alpha);
}

static void halve(const scene_image *from, mip_filter filter, const mip_tables *tables,
                  const scene_image *to) {
    uint8_t *texel = to->pixels;
    for (uint32_t y = 0; y < to->height; y++) {
        texel_footprint down = footprint_of(y, from->height);
        for (uint32_t x = 0; x < to->width; x++, texel += 4)
            average(from, footprint_of(x, from->width), down, filter, tables, texel);
    }
}

bool mipmaps_build(const scene_image *image, mip_filter filter, const mip_tables *tables, void *to) {
    u32 firsts[MAX_LEVELS] = {MAX_LEVELS};
    size_t rest_size = mipmaps_size(image) - sizeof firsts - bytes_of(image);
    uint8_t *rest = calloc(rest_size + 1, 1);
    if (!rest)
        return false;
    scene_image level = *image;
    for (uint32_t i = 1; i <= mipmaps_last_level(image); i++) {
        scene_image next = {halved(level.width), halved(level.height),
                            i == 1 ? rest : level.pixels + bytes_of(&level)};
        halve(&level, filter, tables, &next);
        firsts[i] = firsts[i - 1] + level.width * level.height;
        level = next;
    }
    memcpy(to, firsts, sizeof firsts);
    memcpy((char *)to + sizeof firsts, image->pixels, bytes_of(image));
    memcpy((char *)to + sizeof firsts + bytes_of(image), rest, rest_size);
    free(rest);
    return true;
}
