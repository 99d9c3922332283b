#include "sky/reduce.h"

#include "base/threads.h"
#include "shading/sky_calls.h"

#include <stdlib.h>
#include <string.h>

#define BANDS 16u
#define LEAST_SHARED_TEXELS 65536 // Fewer are not worth a thread.

#define BRIGHTEST 1e37f // Sums of shares of this stay finite.
#define GREATEST_HALF 65504.0f

typedef struct reduction {
    const sky_source *source;
    uint32_t width, height;
    vec3 *colors; // One of these two receives the result.
    uint32_t *packed;
    atomic_bool has_failed;
    failure *why;
} reduction;

// A lost value takes that of its neighbour. But half floats overflow in the core of a sun, so an infinity
// beside a bright value is the greatest of them.
static float mended(float value, float neighbour) {
    if (isfinite(value))
        return value > 0 ? BRIGHTEST : 0;
    return value > 0 && neighbour > GREATEST_HALF / 1024 ? fmaxf(neighbour, GREATEST_HALF) : neighbour;
}

static bool is_sound(float value) {
    return value >= 0 && value <= BRIGHTEST;
}

// The row is a ring, so the first texel's neighbour is the last.
static void mend_row(float *colors, size_t width) {
    for (size_t i = 0; i < 3 * width; i++) {
        if (!is_sound(colors[i])) {
            float neighbour = colors[(i + 3 * width - 3) % (3 * width)];
            colors[i] = mended(colors[i], is_sound(neighbour) ? neighbour : 0);
        }
    }
}

// Lengths are in units of which both kinds of texel are whole numbers.
static void add_row(const vec3 *from, uint32_t from_width, float weight, vec3 *to, uint32_t width) {
    float per_unit = weight / (float)from_width;
    for (uint32_t at = 0, source = 0, target = 0; target < width;) {
        uint32_t source_end = (source + 1) * width, target_end = (target + 1) * from_width;
        uint32_t end = source_end < target_end ? source_end : target_end;
        add_weighted(&to[target], from[source], per_unit * (float)(end - at));
        source += end == source_end;
        target += end == target_end;
        at = end;
    }
}

// The greatest channel gets from 128 to 255 steps.
static uint32_t pack_rgbe(vec3 color) {
    float greatest = color.x > color.y ? color.x : color.y, steps;
    greatest = (greatest > color.z ? greatest : color.z) * (256 / 255.4f);
    uint32_t bits;
    memcpy(&bits, &greatest, sizeof bits);
    if (bits >> 23 < 8)
        return 0;
    uint32_t exponent = (bits >> 23) - 7;
    memcpy(&steps, &(uint32_t){(254 - exponent) << 23}, sizeof steps);
    // NOLINTBEGIN(bugprone-incorrect-roundings): nothing is negative
    return (uint32_t)(color.x * steps + 0.5f) | (uint32_t)(color.y * steps + 0.5f) << 8 |
           (uint32_t)(color.z * steps + 0.5f) << 16 | exponent << 24;
    // NOLINTEND(bugprone-incorrect-roundings)
}

typedef struct band {
    void *cursor;
    vec3 *read, *sums;
    uint32_t read_row;
    failure why;
} band;

static bool reduce_row(const reduction *r, band *b, uint32_t row) {
    const sky_source *source = r->source;
    double top = (double)row / r->height, bottom = (row + 1.0) / r->height;
    memset(b->sums, 0, r->width * sizeof *b->sums);
    for (uint32_t y = row * source->height / r->height; y * r->height < (row + 1) * source->height; y++) {
        if (y != b->read_row) {
            if (!source->read_row(source, &b->cursor, y, (float *)b->read, &b->why))
                return false;
            mend_row((float *)b->read, source->width);
            b->read_row = y;
        }
        double from = fmax((double)y / source->height, top), to = fmin((y + 1.0) / source->height, bottom);
        double share = (cos(PI * from) - cos(PI * to)) / (cos(PI * top) - cos(PI * bottom));
        add_row(b->read, source->width, (float)share, b->sums, r->width);
    }
    size_t first = (size_t)row * r->width;
    if (r->colors)
        memcpy(r->colors + first, b->sums, r->width * sizeof *b->sums);
    for (uint32_t x = 0; r->packed && x < r->width; x++)
        r->packed[first + x] = pack_rgbe(b->sums[x]);
    return true;
}

// The last band comes first, so that a file that is cut short fails at once.
static void reduce_band(void *data, uint32_t index) {
    reduction *r = data;
    band b = {.read = malloc(r->source->width * sizeof *b.read),
              .sums = malloc(r->width * sizeof *b.sums),
              .read_row = UINT32_MAX};
    bool ok = (b.read && b.sums) || FAIL(&b.why, "out of memory");
    uint32_t end = (BANDS - index) * r->height / BANDS;
    for (uint32_t row = (BANDS - 1 - index) * r->height / BANDS; ok && row < end && !r->has_failed; row++)
        ok = reduce_row(r, &b, row);
    if (!ok && !atomic_exchange(&r->has_failed, true))
        *r->why = b.why;
    if (b.cursor)
        r->source->close_cursor(b.cursor);
    free(b.read);
    free(b.sums);
}

static bool reduce(reduction *r, uint32_t threads) {
    bool is_large = (size_t)r->source->width * r->source->height >= LEAST_SHARED_TEXELS;
    gn_parallel_for(is_large ? gn_thread_count(threads) : 1, BANDS, reduce_band, r);
    return !r->has_failed;
}

bool reduce_to_grid(const sky_source *source, sky_grid grid, uint32_t threads, failure *why) {
    return reduce(&(reduction){source, grid.width, grid.width / 2, .colors = grid.texels, .why = why},
                  threads);
}

bool reduce_to_picture(const sky_source *source, sky_picture picture, uint32_t threads, failure *why) {
    return reduce(&(reduction){source, picture.width, picture.height, .packed = picture.texels, .why = why},
                  threads);
}

static bool unpack_row(const sky_source *source, void **cursor, uint32_t row, float *colors, failure *why) {
    (void)cursor, (void)why;
    shading_unpack_rgbe((const uint32_t *)source->data + (size_t)row * source->width, source->width, colors);
    return true;
}

sky_source sky_source_of_picture(const sky_picture *picture) {
    return (sky_source){picture->width, picture->height, picture->texels, .read_row = unpack_row};
}
