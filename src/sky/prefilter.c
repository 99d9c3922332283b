// A GGX lobe is a core that is nearly Gaussian, and a tail that is a quarter of the lobe with twice its
// alpha. So a Gaussian pyramid gives every narrow lobe, with its whole tail and no noise, in time that is
// linear in the texels. The widest lobes are cut off by the horizon, and are summed outright from a tiny
// copy.
#include "sky/prefilter.h"

#include "base/integers.h"
#include "base/threads.h"
#include "shading/records.h"

#include <stdlib.h>
#include <string.h>

#define CORE_SIGMA 1.4 // The core's standard deviation in radians, over alpha.
#define TAIL_SHARE 0.25f
#define SUMMED_LEVELS 3u
#define TINY_WIDTH (NARROWEST_SKY_LEVEL / 2)
#define TINY_ALPHA 0.09   // The tiny copy is already as blurred as by a lobe of this alpha.
#define SMOOTH_SIGMA 0.55 // In texels. A narrower Gaussian would enlarge a level into blocks.
#define SIGMAS 3.0        // A Gaussian ends this far out.
#define LEAST_SHARED_WIDTH 512

static uint32_t count_levels(uint32_t width) {
    uint32_t count = 1;
    while (width >> count >= SKY_LEVEL_TEXELS)
        count++;
    return count;
}

static uint32_t level_width(uint32_t first_width, uint32_t level) {
    return max_u32(first_width >> level, NARROWEST_SKY_LEVEL);
}

static double level_alpha(uint32_t first_width, uint32_t level) {
    return (double)(SKY_LEVEL_TEXELS << level) / first_width;
}

static sky_grid level_of(sky_grid first, uint32_t level) {
    sky_grid grid = {level_width(first.width, level), first.texels};
    for (uint32_t i = 0; i < level; i++)
        grid.texels += grid_texel_count(level_width(first.width, i));
    return grid;
}

uint32_t prefilter_texel_count(uint32_t width) {
    size_t count = 0;
    for (uint32_t level = 0; level < count_levels(width); level++)
        count += grid_texel_count(level_width(width, level));
    return (uint32_t)count;
}

// A Gaussian blur on the sphere, to a grid of the same width, or half or twice it.
typedef struct blur {
    sky_grid from, to;
    double sigma;
    float share; // The blur replaces this share of what `to` holds.
} blur;

// Near a pole a Gaussian reaches round to the far side of each ring, which the root accounts for.
static void blur_down(const blur *b, double angle, vec3 *sums) {
    uint32_t height = b->from.width / 2;
    double first = (angle - SIGMAS * b->sigma) / PI * height, total = 0;
    memset(sums, 0, b->from.width * sizeof *sums);
    for (uint32_t row = (uint32_t)fmax(first + 0.5, 0); row < height; row++) {
        double other = polar_angle_of(row, height), away = (other - angle) / b->sigma;
        if (away > SIGMAS)
            break;
        float weight = (float)(exp(-away * away / 2) * sin(other) /
                               sqrt(b->sigma * b->sigma + 2 * PI * sin(angle) * sin(other)));
        const vec3 *texels = b->from.texels + (size_t)row * b->from.width;
        for (uint32_t x = 0; x < b->from.width; x++)
            add_weighted(&sums[x], texels[x], weight);
        total += weight;
    }
    for (uint32_t x = 0; x < b->from.width; x++)
        sums[x] = (vec3){sums[x].x / (float)total, sums[x].y / (float)total, sums[x].z / (float)total};
}

// Places in the row count halves of the finer grid's texels, so every texel's middle is a whole number.
static void blur_around(const blur *b, double angle, const vec3 *sums, vec3 *texels) {
    int finer = (int)max_u32(b->from.width, b->to.width);
    int from_half = finer / (int)b->from.width, to_half = finer / (int)b->to.width;
    double sigma = b->sigma / sin(angle) * finer / PI;
    int reach = (int)fmin(SIGMAS * sigma, finer);
    float weights[WIDEST_SKY_LEVEL + 1];
    for (int i = 0; i <= reach; i++)
        weights[i] = (float)exp(-i * i / (2 * sigma * sigma));
    for (int x = 0; x < (int)b->to.width; x++) {
        // A whole turn is added, to keep the places positive.
        int middle = (2 * x + 1) * to_half + 2 * finer;
        vec3 sum = {0};
        float total = 0;
        for (int i = (middle - reach + from_half - 1) / (2 * from_half);
             (2 * i + 1) * from_half <= middle + reach; i++) {
            float weight = weights[abs((2 * i + 1) * from_half - middle)];
            add_weighted(&sum, sums[(uint32_t)i & (b->from.width - 1)], weight);
            total += weight;
        }
        vec3 mixed = {0};
        add_weighted(&mixed, texels[x], 1 - b->share);
        add_weighted(&mixed, sum, b->share / total);
        texels[x] = mixed;
    }
}

static void blur_row(void *data, uint32_t row) {
    const blur *b = data;
    double angle = polar_angle_of(row, b->to.width / 2);
    vec3 sums[WIDEST_SKY_LEVEL];
    blur_down(b, angle, sums);
    blur_around(b, angle, sums, b->to.texels + (size_t)row * b->to.width);
}

static void run_blur(blur b, uint32_t threads) {
    bool is_large = max_u32(b.from.width, b.to.width) >= LEAST_SHARED_WIDTH;
    gn_parallel_for(is_large ? gn_thread_count(threads) : 1, b.to.width / 2, blur_row, &b);
}

// Each texel of `tiny` holds the light of four of the grid's: their luminance times their solid angle.
static void gather_light(sky_grid grid, vec3 *tiny) {
    for (uint32_t row = 0; row < grid.width / 2; row++) {
        float solid_angle = (float)texel_solid_angle(row, grid.width, grid.width / 2);
        for (uint32_t x = 0; x < grid.width; x++)
            add_weighted(&tiny[row / 2 * TINY_WIDTH + x / 2], grid.texels[row * grid.width + x], solid_angle);
    }
}

// The eye is taken to lie along the lobe's axis. The weight is GGX's distribution times the cosine.
static double lobe_weight(double cosine, double alpha) {
    double spread = 1 + (alpha * alpha - 1) * (1 + cosine) / 2;
    return fmax(cosine, 0) / (spread * spread);
}

// The weights depend only on the two rows and on how far apart the columns are.
static void sum_lobes(const vec3 *tiny, double alpha, sky_grid to) {
    double around[NARROWEST_SKY_LEVEL];
    for (uint32_t apart = 0; apart < NARROWEST_SKY_LEVEL; apart++)
        around[apart] = cos(2 * PI * (apart - 0.5) / NARROWEST_SKY_LEVEL);
    for (uint32_t row = 0; row < NARROWEST_SKY_LEVEL / 2; row++) {
        vec3 sums[NARROWEST_SKY_LEVEL] = {0};
        double angle = polar_angle_of(row, NARROWEST_SKY_LEVEL / 2), total = 0;
        for (uint32_t y = 0; y < TINY_WIDTH / 2; y++) {
            double other = polar_angle_of(y, TINY_WIDTH / 2);
            double along = cos(angle) * cos(other), across = sin(angle) * sin(other);
            double solid_angle = texel_solid_angle(y, TINY_WIDTH, TINY_WIDTH / 2);
            for (uint32_t apart = 0; apart < NARROWEST_SKY_LEVEL; apart++) {
                float weight = (float)lobe_weight(along + across * around[apart], alpha);
                total += weight * solid_angle / 2;
                for (uint32_t x = 0; weight > 0 && x < TINY_WIDTH; x++)
                    add_weighted(&sums[(2 * x + apart) % NARROWEST_SKY_LEVEL], tiny[y * TINY_WIDTH + x],
                                 weight);
            }
        }
        vec3 *texels = to.texels + (size_t)row * NARROWEST_SKY_LEVEL;
        for (uint32_t x = 0; x < NARROWEST_SKY_LEVEL; x++) {
            texels[x] = (vec3){0};
            add_weighted(&texels[x], sums[x], (float)(1 / total));
        }
    }
}

void prefilter(sky_grid first, uint32_t threads) {
    uint32_t count = count_levels(first.width), cores = count - SUMMED_LEVELS;
    // The blurs' variances add up, and each level has four times that of the one before.
    for (uint32_t level = 1; level < cores; level++)
        run_blur((blur){level_of(first, level - 1), level_of(first, level),
                        sqrt(0.75) * CORE_SIGMA * level_alpha(first.width, level), 1},
                 threads);

    vec3 tiny[TINY_WIDTH * TINY_WIDTH / 2] = {0};
    gather_light(level_of(first, cores - 2), tiny);
    for (uint32_t level = cores; level < count; level++)
        sum_lobes(tiny, sqrt(pow(level_alpha(first.width, level), 2) - TINY_ALPHA * TINY_ALPHA),
                  level_of(first, level));

    // The first level stays sharp, for mirrors.
    for (uint32_t level = cores - 1; level > 0; level--) {
        sky_grid wider = level_of(first, level + 1);
        run_blur((blur){wider, level_of(first, level), SMOOTH_SIGMA * 2 * PI / wider.width, TAIL_SHARE},
                 threads);
    }
}
