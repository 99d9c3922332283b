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
        tables->to_srgb[i] = (uint8_t)lround(255 * linear_to_srgb(value));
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

size_t mipmaps_size_of_levels(const scene_image *image) {
    size_t size = 0;
    scene_image level = *image;
    for (uint32_t left = mipmaps_last_level(image); left > 0; left--) {
        level = (scene_image){halved(level.width), halved(level.height), NULL};
        size += bytes_of(&level);
    }
    return size;
}

size_t mipmaps_size(const scene_image *image) {
    return MAX_LEVELS * sizeof(uint64_t) + bytes_of(image) + mipmaps_size_of_levels(image);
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

// Texels that are all clear still have a colour.
static float coverage_weight(const uint8_t *texel) {
    return (float)texel[3] + 0.01f;
}

static void average(const scene_image *from, texel_footprint across, texel_footprint down, mip_filter filter,
                    const mip_tables *tables, uint8_t *to) {
    const float *decoded = filter == MIP_LINEAR ? tables->linear : tables->from_srgb;
    float color[3] = {0}, alpha = 0, total = 0;
    for (uint32_t y = 0; y < down.count; y++) {
        const uint8_t *texel = from->pixels + 4 * ((size_t)(down.first + y) * from->width + across.first);
        for (uint32_t x = 0; x < across.count; x++, texel += 4) {
            float share = across.shares[x] * down.shares[y];
            float weight = filter == MIP_SRGB_COVERAGE ? share * coverage_weight(texel) : share;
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

// The functions from here to halve_even give the bytes that `average` gives for 2 x 2 texels. They add in its
// order, and leave out only the shares, which are powers of two and so change no rounding.

static float sum_of_four(const float *decoded, const uint8_t *above, const uint8_t *below) {
    return decoded[above[0]] + decoded[above[4]] + decoded[below[0]] + decoded[below[4]];
}

// A tie goes to the even neighbour.
static uint8_t mean_alpha(const uint8_t *above, const uint8_t *below) {
    unsigned sum = (unsigned)above[3] + above[7] + below[3] + below[7];
    return (uint8_t)((sum + 1 + (sum >> 2 & 1)) >> 2);
}

static inline uint8_t mean_linear(const mip_tables *tables, const uint8_t *above, const uint8_t *below) {
    return (uint8_t)lrintf(sum_of_four(tables->linear, above, below) * (255.0f / 4));
}

static inline uint8_t mean_srgb(const mip_tables *tables, const uint8_t *above, const uint8_t *below) {
    return tables->to_srgb[lrintf(sum_of_four(tables->from_srgb, above, below) * (MIP_ENCODE_STEPS / 4.0f))];
}

static inline uint8_t mean_covered(const mip_tables *tables, const uint8_t *above, const uint8_t *below,
                                   const float weights[4], float scale) {
    const float *decoded = tables->from_srgb;
    float sum = weights[0] * decoded[above[0]] + weights[1] * decoded[above[4]] +
                weights[2] * decoded[below[0]] + weights[3] * decoded[below[4]];
    return tables->to_srgb[lrintf(sum * scale)];
}

static void halve_even_row(const uint8_t *above, const uint8_t *below, uint32_t width, mip_filter filter,
                           const mip_tables *tables, uint8_t *restrict to) {
    for (uint32_t x = 0; x < width; x++, above += 8, below += 8, to += 4) {
        if (filter == MIP_LINEAR) {
            to[0] = mean_linear(tables, above, below);
            to[1] = mean_linear(tables, above + 1, below + 1);
            to[2] = mean_linear(tables, above + 2, below + 2);
        } else if (filter == MIP_SRGB) {
            to[0] = mean_srgb(tables, above, below);
            to[1] = mean_srgb(tables, above + 1, below + 1);
            to[2] = mean_srgb(tables, above + 2, below + 2);
        } else {
            float weights[4] = {coverage_weight(above), coverage_weight(above + 4), coverage_weight(below),
                                coverage_weight(below + 4)};
            float scale = MIP_ENCODE_STEPS / (weights[0] + weights[1] + weights[2] + weights[3]);
            to[0] = mean_covered(tables, above, below, weights, scale);
            to[1] = mean_covered(tables, above + 1, below + 1, weights, scale);
            to[2] = mean_covered(tables, above + 2, below + 2, weights, scale);
        }
        to[3] = mean_alpha(above, below);
    }
}

static void halve_even(const scene_image *from, mip_filter filter, const mip_tables *tables,
                       const scene_image *to) {
    size_t stride = 4 * (size_t)from->width;
    for (size_t y = 0; y < to->height; y++)
        halve_even_row(from->pixels + 2 * y * stride, from->pixels + (2 * y + 1) * stride, to->width, filter,
                       tables, to->pixels + y * stride / 2);
}

static void halve_any(const scene_image *from, mip_filter filter, const mip_tables *tables,
                      const scene_image *to) {
    uint8_t *texel = to->pixels;
    for (uint32_t y = 0; y < to->height; y++) {
        texel_footprint down = footprint_of(y, from->height);
        for (uint32_t x = 0; x < to->width; x++, texel += 4)
            average(from, footprint_of(x, from->width), down, filter, tables, texel);
    }
}

void mipmaps_build_levels(const scene_image *image, mip_filter filter, const mip_tables *tables, void *to) {
    scene_image level = *image;
    for (uint32_t i = 1; i <= mipmaps_last_level(image); i++) {
        scene_image next = {halved(level.width), halved(level.height),
                            i == 1 ? to : level.pixels + bytes_of(&level)};
        if (level.width % 2 == 0 && level.height % 2 == 0)
            halve_even(&level, filter, tables, &next);
        else
            halve_any(&level, filter, tables, &next);
        level = next;
    }
}

void mipmaps_list_levels(const scene_image *image, uint64_t top, uint64_t rest, uint64_t *levels) {
    scene_image level = *image;
    levels[0] = top;
    for (uint32_t i = 1; i <= mipmaps_last_level(image); i++) {
        level = (scene_image){halved(level.width), halved(level.height), NULL};
        levels[i] = rest;
        rest += bytes_of(&level);
    }
}

bool mipmaps_build(const scene_image *image, mip_filter filter, const mip_tables *tables, uint64_t address,
                   void *to) {
    uint64_t levels[MAX_LEVELS] = {0};
    size_t rest_size = mipmaps_size_of_levels(image);
    uint8_t *rest = calloc(rest_size + 1, 1);
    if (!rest)
        return false;
    mipmaps_build_levels(image, filter, tables, rest);
    mipmaps_list_levels(image, address + sizeof levels, address + sizeof levels + bytes_of(image), levels);
    memcpy(to, levels, sizeof levels);
    memcpy((char *)to + sizeof levels, image->pixels, bytes_of(image));
    memcpy((char *)to + sizeof levels + bytes_of(image), rest, rest_size);
    free(rest);
    return true;
}
