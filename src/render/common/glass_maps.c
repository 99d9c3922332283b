#include "render/common/glass_maps.h"

#include "base/integers.h"
#include "base/threads.h"
#include "render/common/mipmaps.h"
#include "scene/material.h"

#define BAND_ROWS 128u // A thread takes this many at a time.

typedef struct baked_filter {
    const scene_texture *texture;
    const scene_image *image;
    int bytes[3];
    float passes[3][256];
} baked_filter;

typedef struct baking {
    const glass_map *map;
    uint32_t width, height, filter_count;
    baked_filter filters[GLASS_FILTER_COUNT];
    float coverages[256]; // They are for the first filter's alpha.
    mip_tables tables;
    uint8_t *texels;
} baking;

glass_map_inputs glass_map_inputs_of(const scene *s, const glass_map *map) {
    const scene_material *m = &s->materials[map->material];
    bool is_masked = map->filters && map->has_coverage && m->alpha == SCENE_ALPHA_MASK;
    glass_map_inputs inputs = {.metallic = map->filters >> GLASS_METAL & 1 ? m->metallic : 0,
                               .alpha = is_masked ? m->base_color[3] : 0,
                               .cutoff = is_masked ? m->alpha_cutoff : 0};
    for (int channel = 0; channel < 3 && map->filters >> GLASS_VOLUME & 1; channel++)
        inputs.optical_depths[channel] = (float)material_optical_depth(m, channel);
    return inputs;
}

const scene_texture *glass_map_texture(const scene *s, const glass_map *map) {
    glass_filter first = 0;
    while (!(map->filters >> first & 1))
        first++;
    return &s->materials[map->material].textures[glass_filter_slot(first)];
}

const scene_image *glass_map_image(const scene *s, const glass_map *map) {
    const scene_image *largest = &s->images[glass_map_texture(s, map)->image];
    for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++) {
        if (!(map->filters >> f & 1))
            continue;
        const scene_image *own = &s->images[s->materials[map->material].textures[glass_filter_slot(f)].image];
        if ((size_t)own->width * own->height > (size_t)largest->width * largest->height)
            largest = own;
    }
    return largest;
}

size_t glass_map_bytes(const scene *s, const glass_map *map) {
    const scene_image *image = glass_map_image(s, map);
    return (size_t)image->width * image->height * (map->is_grey ? 1 : 4);
}

// A square root is near enough to sRGB's curve.
bool is_nearly_grey(const float shares[3]) {
    float least = shares[0], most = shares[0];
    for (int channel = 1; channel < 3; channel++) {
        least = shares[channel] < least ? shares[channel] : least;
        most = shares[channel] > most ? shares[channel] : most;
    }
    return least == most || sqrtf(most) - sqrtf(least) <= 2.5f / 255;
}

static void start_baking(const scene *s, const glass_map *map, baking *b) {
    const scene_material *m = &s->materials[map->material];
    const scene_image *largest = glass_map_image(s, map);
    *b = (baking){.map = map, .width = largest->width, .height = largest->height};
    for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++) {
        if (!(map->filters >> f & 1))
            continue;
        baked_filter *own = &b->filters[b->filter_count++];
        own->texture = &m->textures[glass_filter_slot(f)];
        own->image = &s->images[own->texture->image];
        for (int channel = 0; channel < 3; channel++) {
            own->bytes[channel] = glass_filter_byte(f, channel);
            for (int byte = 0; byte < 256; byte++) {
                double passes = glass_filter_passes(m, f, channel, (uint8_t)byte, map->scale);
                own->passes[channel][byte] = (float)(map->is_halved ? sqrt(passes) : passes);
            }
        }
    }
    for (int byte = 0; byte < 256; byte++) {
        float alpha = (float)byte / 255;
        float coverage = m->alpha == SCENE_ALPHA_MASK ? (float)material_passes_cutoff(m, alpha) : alpha;
        b->coverages[byte] = map->has_coverage ? coverage : 1;
    }
}

// Reads a smaller image at the centre of one of the map's texels, with its sampler's filter.
static void resample(const baking *b, const baked_filter *from, uint32_t x, uint32_t y, uint8_t texel[4]) {
    const scene_image *image = from->image;
    double u = (x + 0.5) * image->width / b->width - 0.5, v = (y + 0.5) * image->height / b->height - 0.5;
    if (from->texture->nearest) {
        u = floor(u + 0.5);
        v = floor(v + 0.5);
    }
    double left = floor(u), top = floor(v);
    float sums[4] = {0.5f, 0.5f, 0.5f, 0.5f};
    for (int down = 0; down < 2; down++) {
        size_t row = (size_t)wrap_texel(top + down, image->height, from->texture->wrap_v) * image->width;
        for (int right = 0; right < 2; right++) {
            const uint8_t *tap =
                image->pixels + 4 * (row + wrap_texel(left + right, image->width, from->texture->wrap_u));
            float weight = (float)((right ? u - left : 1 - u + left) * (down ? v - top : 1 - v + top));
            for (int i = 0; i < 4; i++)
                sums[i] += weight * (float)tap[i];
        }
    }
    for (int i = 0; i < 4; i++)
        texel[i] = (uint8_t)sums[i];
}

// Multiplies `shares` by the filters, and returns the coverage.
static inline float filter_texel(const baking *b, uint32_t x, uint32_t y, float shares[3]) {
    float coverage = 1;
    for (const baked_filter *f = b->filters; f < b->filters + b->filter_count; f++) {
        uint8_t resampled[4];
        const uint8_t *texel = resampled;
        if (f->image->width == b->width && f->image->height == b->height)
            texel = f->image->pixels + 4 * ((size_t)y * b->width + x);
        else
            resample(b, f, x, y, resampled);
        for (int channel = 0; channel < 3; channel++)
            shares[channel] *= f->passes[channel][texel[f->bytes[channel]]];
        coverage = f == b->filters ? b->coverages[texel[3]] : coverage;
    }
    return coverage;
}

bool glass_map_may_be_grey(const scene *s, const glass_map *map) {
    baking b;
    start_baking(s, map, &b);
    for (uint32_t y = 0; y < b.height; y++) {
        for (uint32_t x = 0; x < b.width; x++) {
            float shares[3] = {map->gain[0], map->gain[1], map->gain[2]};
            if (filter_texel(&b, x, y, shares) > 0 && !is_nearly_grey(shares))
                return false;
        }
    }
    return true;
}

static void write_grey_row(const baking *b, uint32_t y, uint8_t *row) {
    for (uint32_t x = 0; x < b->width; x++) {
        float shares[3] = {b->map->gain[0], b->map->gain[1], b->map->gain[2]};
        float coverage = filter_texel(b, x, y, shares);
        row[x] = (uint8_t)(255 * coverage * (1 - luminance_of(dvec3_from_floats(shares))) + 0.5);
    }
}

static void write_color_row(const baking *b, uint32_t y, uint8_t (*row)[4]) {
    for (uint32_t x = 0; x < b->width; x++) {
        float shares[3] = {MIP_ENCODE_STEPS, MIP_ENCODE_STEPS, MIP_ENCODE_STEPS};
        row[x][3] = (uint8_t)(255 * filter_texel(b, x, y, shares) + 0.5f);
        for (int channel = 0; channel < 3; channel++)
            row[x][channel] = b->tables.to_srgb[(int)(shares[channel] + 0.5f)];
    }
}

static void write_band(void *data, uint32_t band) {
    const baking *b = data;
    for (uint32_t y = band * BAND_ROWS; y < min_u32((band + 1) * BAND_ROWS, b->height); y++) {
        size_t first = (size_t)y * b->width;
        if (b->map->is_grey)
            write_grey_row(b, y, b->texels + first);
        else
            write_color_row(b, y, (uint8_t(*)[4])b->texels + first);
    }
}

void glass_map_write(const scene *s, const glass_map *map, uint32_t threads, uint8_t *texels) {
    baking b;
    start_baking(s, map, &b);
    if (!map->is_grey)
        mipmaps_fill_tables(&b.tables);
    b.texels = texels;
    gn_parallel_for(threads, divide_up(b.height, BAND_ROWS), write_band, &b);
}
