// A class's directions are a Fibonacci lattice on the sphere. The classes shift it by quarters of its cell,
// so together they are the same lattice, four times as fine. A sky's brightness then warps them, row by row.
#include "shadows/sums/directions.h"

#include "base/integers.h"
#include "base/linear.h"
#include "shadows/constants.h"

#define GOLDEN_TURN 0.38196601125010515

// This share of the directions stays even, so that a dim half of the sky still has some.
#define EVEN_SHARE 0.4

// A surface that faced no weight would read as closed, even in the open. So a class has enough
// directions to surround it, and a black part of the sky counts as this share of the mean.
#define LEAST_DIRECTIONS 6u
#define LEAST_BRIGHTNESS (1.0 / 1024)

// A surface faces half of them.
static uint32_t directions_of_a_class(const gn_sky_desc *desc) {
    return max_u32(2 * desc->rays, LEAST_DIRECTIONS);
}

sum_record gn_describe_sky(const gn_sky_desc *desc, bool has_neighbours) {
    bool is_filtered = has_neighbours && desc->rays < UNFILTERED_SKY_RAYS;
    float reach = desc->reach > 0 ? fminf(desc->reach, ENDLESS_REACH) : ENDLESS_REACH;
    return (sum_record){.count = directions_of_a_class(desc),
                        .classes = is_filtered ? SKY_CLASSES : 1,
                        .reach = reach,
                        .contact_reach = fminf(desc->contact_reach, reach),
                        .total_weight = 1,
                        .mask = desc->mask,
                        .weighs_by_cosine = true,
                        .traces_every_surface = !is_filtered || desc->rays > MOST_SHARED_SKY_RAYS};
}

// Each row has the running sums of its texels' densities, from 0. One more list has those of the rows.
typedef struct warp {
    const float *brightness;
    uint32_t width, height;
    float *in_rows, *of_rows;
    double even_share;
    double mean; // of the brightness
} warp;

size_t gn_sky_scratch_size(const gn_sky_desc *desc) {
    size_t table = desc->brightness ? ((size_t)desc->brightness_width + 2) * desc->brightness_height + 1 : 0;
    return table + 4 * (size_t)directions_of_a_class(desc);
}

// Returns the height of a row's upper edge.
static double top_of(const warp *w, uint32_t row) {
    return cos(PI * row / w->height);
}

static double density_at(const warp *w, size_t texel) {
    return w->even_share + (1 - w->even_share) * w->brightness[texel] / w->mean;
}

// Returns false if the sky is black.
static bool start_warp(warp *w) {
    for (uint32_t row = 0; row < w->height; row++) {
        double sum = 0;
        for (size_t column = 0; column < w->width; column++)
            sum += w->brightness[(size_t)row * w->width + column];
        w->mean += sum / w->width * (top_of(w, row) - top_of(w, row + 1)) / 2;
    }
    w->of_rows[0] = 0;
    for (uint32_t row = 0; row < w->height && w->mean > 0; row++) {
        float *sums = w->in_rows + (size_t)row * (w->width + 1);
        sums[0] = 0;
        for (size_t column = 0; column < w->width; column++)
            sums[column + 1] = sums[column] + (float)density_at(w, (size_t)row * w->width + column);
        w->of_rows[row + 1] = w->of_rows[row] + sums[w->width] * (float)(top_of(w, row) - top_of(w, row + 1));
    }
    return w->mean > 0;
}

// Returns the bin that holds a share of some running sums, and replaces the share by that of the bin.
static uint32_t invert(const float *sums, uint32_t count, double *share) {
    double wanted = *share * sums[count];
    uint32_t first = 0;
    for (uint32_t end = count; first + 1 < end;)
        *(sums[(first + end) / 2] <= wanted ? &first : &end) = (first + end) / 2;
    *share = fmin((wanted - sums[first]) / fmax(sums[first + 1] - sums[first], 1e-30), 1);
    return first;
}

// `down` and `around` run from 0 to 1, and give equal areas of the sphere. The warp may be null.
static vec4 direction_at(const warp *w, double down, double around) {
    double height = 1 - 2 * down, weight = 1;
    if (w) {
        uint32_t row = invert(w->of_rows, w->height, &down);
        uint32_t column = invert(w->in_rows + (size_t)row * (w->width + 1), w->width, &around);
        size_t texel = (size_t)row * w->width + column;
        height = top_of(w, row) + down * (top_of(w, row + 1) - top_of(w, row));
        around = (column + around) / w->width;
        weight = fmax(w->brightness[texel] / w->mean, LEAST_BRIGHTNESS) / density_at(w, texel);
    }
    double radius = sqrt(fmax(1 - height * height, 0)), angle = 2 * PI * (around - 0.5);
    return (vec4){(float)(radius * sin(angle)), (float)height, (float)(-radius * cos(angle)), (float)weight};
}

// The classes of each aligned 2 x 2 block of pixels lie half a cell apart. A seed shifts them all alike, by
// Roberts's R2 sequence.
static void choose_class(const warp *w, const sum_record *record, uint32_t number, uint32_t seed,
                         vec4 *directions) {
    uint32_t x = number % CLASS_SIDE, y = number / CLASS_SIDE;
    double shift = (0x80000000u + seed * 3242174889u) * 0x1p-32, turn = seed * 2447445414u * 0x1p-32;
    double along = record->classes > 1 ? ((2 * (x & 1) + (y >> 1)) + shift) / CLASS_SIDE : shift;
    double across = ((2 * (y & 1) + (x >> 1)) + 0.5) / CLASS_SIDE + turn, total = 0;
    for (uint32_t i = 0; i < record->count; i++) {
        double turns = (i + along) * GOLDEN_TURN + across;
        directions[i] = direction_at(w, (i + along) / record->count, turns - floor(turns));
        total += directions[i].w;
    }
    for (uint32_t i = 0; i < record->count; i++)
        directions[i].w = (float)(directions[i].w / total);
}

void gn_choose_sky_directions(const gn_sky_desc *desc, const sum_record *record, float *scratch,
                              vec4 *directions) {
    vec4 *of_class = (vec4 *)scratch;
    warp w = {
        .brightness = desc->brightness, .width = desc->brightness_width, .height = desc->brightness_height};
    // With one class, no neighbour makes up for a side that the warp has emptied.
    w.even_share = fmax(EVEN_SHARE, record->classes == 1 ? (double)LEAST_DIRECTIONS / record->count : 0);
    if (w.brightness) {
        w.of_rows = (float *)(of_class + record->count);
        w.in_rows = w.of_rows + w.height + 1;
    }
    bool is_warped = w.brightness && start_warp(&w);
    for (uint32_t number = 0; number < record->classes; number++) {
        choose_class(is_warped ? &w : NULL, record, number, desc->noise_seed, of_class);
        for (uint32_t i = 0; i < record->count; i++)
            *directions++ = of_class[i];
    }
}
