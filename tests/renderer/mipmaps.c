// Mip levels, against a box filter that is written out plainly.
#include "render/common/mipmaps.h"

#include "support/unit.h"

// The share of texel `from` in texel `to` of the next level, along a side.
static float share_of(uint32_t from, uint32_t to, uint32_t side) {
    int64_t half = side > 1 ? side / 2 : 1;
    double overlap = fmin((double)((from + 1) * half), (double)(to + 1) * side) -
                     fmax((double)(from * half), (double)to * side);
    return (float)fmax(overlap, 0) / (float)side;
}

static void filter_texel(const scene_image *from, uint32_t x, uint32_t y, mip_filter filter,
                         const mip_tables *tables, uint8_t texel[4]) {
    float sums[4] = {0}, total = 0;
    for (uint32_t v = 2 * y; v < 2 * y + 3 && v < from->height; v++) {
        for (uint32_t u = 2 * x; u < 2 * x + 3 && u < from->width; u++) {
            const uint8_t *under = from->pixels + 4 * ((size_t)v * from->width + u);
            float share = share_of(u, x, from->width) * share_of(v, y, from->height);
            float weight = share * (filter == MIP_SRGB_COVERAGE ? (float)under[3] + 0.01f : 1);
            for (int i = 0; i < 3; i++)
                sums[i] += weight * (filter == MIP_LINEAR ? tables->linear : tables->from_srgb)[under[i]];
            sums[3] += share * (float)under[3];
            total += weight;
        }
    }
    for (int i = 0; i < 3; i++)
        texel[i] = filter == MIP_LINEAR ? (uint8_t)lrintf(sums[i] * (255 / total))
                                        : tables->to_srgb[lrintf(sums[i] * (MIP_ENCODE_STEPS / total))];
    texel[3] = (uint8_t)lrintf(sums[3]);
}

static void assert_levels(const scene_image *image, mip_filter filter, const mip_tables *tables) {
    size_t size = mipmaps_size_of_levels(image);
    uint8_t *levels = zeroed(size, 1), *at = levels;
    mipmaps_build_levels(image, filter, tables, levels);
    for (scene_image from = *image; from.width * from.height > 1;) {
        scene_image to = {from.width > 1 ? from.width / 2 : 1, from.height > 1 ? from.height / 2 : 1, at};
        for (uint32_t i = 0; i < to.width * to.height; i++, at += 4) {
            uint8_t expected[4];
            filter_texel(&from, i % to.width, i / to.width, filter, tables, expected);
            assert_memory_equal(at, expected, 4);
        }
        from = to;
    }
    assert_int_equal(at - levels, size);
    free(levels);
}

TEST(even_and_odd_sides_give_the_bytes_of_one_box_filter) {
    static mip_tables tables;
    mipmaps_fill_tables(&tables);
    const uint32_t sizes[][2] = {{512, 256}, {100, 36}, {37, 64}, {1, 16}, {2, 2}, {1, 1}};
    uint32_t noise = 1;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        size_t bytes = 4 * (size_t)sizes[i][0] * sizes[i][1];
        scene_image image = {sizes[i][0], sizes[i][1], zeroed(bytes, 1)};
        // A third of the values are at the ends of the range, as a cut-out's alpha is.
        for (size_t k = 0; k < bytes; k++) {
            noise = noise * 1664525 + 1013904223;
            image.pixels[k] = (uint8_t)fmin(fmax((double)(noise >> 16) * 384 / 65536 - 64, 0), 255);
        }
        for (mip_filter filter = 0; filter < MIP_FILTER_COUNT; filter++)
            assert_levels(&image, filter, &tables);
        free(image.pixels);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {cmocka_unit_test(even_and_odd_sides_give_the_bytes_of_one_box_filter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
