// Tests 16 and 64 samples against exact coverage, and against larger pictures of 4 samples.
#include "tabletop.h"

#include <stdlib.h>

// No side is a multiple of a crop's, so the last crops overhang.
#define WIDTH 31
#define HEIGHT 26
#define AREA ((size_t)WIDTH * HEIGHT)

static const uint32_t factors[] = {2, 4};

typedef struct drawn {
    uint8_t (*bytes)[4];
    float (*linear)[4];
    gnr_stats stats;
} drawn;

static drawn draw_with(renderer *r, const render_frame *frame) {
    size_t area = (size_t)render_get_setup(r)->width * render_get_setup(r)->height;
    drawn d = {.bytes = calloc(area, sizeof *d.bytes), .linear = calloc(area, sizeof *d.linear)};
    failure why;
    submit_frame(r, frame);
    if (!read_bytes(r, *d.bytes, &why) || !read_floats(r, *d.linear, &why) ||
        !render_finish(r, &d.stats, &why))
        fail_msg("%s", why.message);
    return d;
}

static drawn draw_alone(const scene *s, gnr_renderer_desc setup, const render_frame *frame) {
    renderer *r = start_renderer(s, &setup);
    drawn d = draw_with(r, frame);
    render_destroy(r);
    return d;
}

static void drawn_free(drawn d) {
    free(d.bytes);
    free(d.linear);
}

// A band lies between two lines x = start + slope z. Both are in pixels from the picture's centre.
typedef struct band {
    double start, width, slope;
} band;

static double exact_coverage(band b, size_t pixel) {
    size_t row = pixel / WIDTH;
    double left = (double)(pixel % WIDTH) - WIDTH / 2.0, sum = 0;
    for (int step = 0; step < 256; step++) {
        double start = b.start + b.slope * ((double)row - HEIGHT / 2.0 + (step + 0.5) / 256);
        sum += fmax(fmin(start + b.width, left + 1) - fmax(start, left), 0);
    }
    return sum / 256;
}

// Returns the RMS error of the pixels that the band covers in part.
static double coverage_error(band b, gnr_renderer_desc setup) {
    const double pixel = 4.0 / HEIGHT, x = b.start * pixel, width = b.width * pixel, lean = 3 * b.slope;
    scene s;
    kit k = kit_begin(&s);
    shape_polygon(
        &k.shape,
        (dvec3[]){{x - lean, 0, -3}, {x + lean, 0, 3}, {x + lean + width, 0, 3}, {x - lean + width, 0, -3}},
        4);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, paint_grey(1), 1), affine_identity());
    render_frame frame = tabletop_finish(&k);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    drawn d = draw_alone(&s, setup, &frame);
    double squares = 0, count = 0;
    for (size_t i = 0; i < AREA; i++) {
        double exact = exact_coverage(b, i);
        assert_near(d.bytes[i][3], 255 * d.linear[i][3], 0.51);
        if (exact == 0 || exact == 1)
            assert_near(d.linear[i][3], exact, 0);
        squares += pow(d.linear[i][3] - exact, 2);
        count += exact > 0 && exact < 1;
    }
    drawn_free(d);
    scene_free(&s);
    return sqrt(squares / count);
}

TEST(a_slanted_edge_and_a_thin_wire_approach_their_exact_coverage) {
    static const band bands[] = {{-0.3, 40, 0.37}, {-0.3, 40, 0.043}, {1.2, 0.15, -0.81}};
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_visibilities(plain_setup(WIDTH, HEIGHT, 4), paths);
    for (gnr_renderer_desc *path = paths; path < paths + count; path++) {
        for (const band *b = bands; b < bands + COUNT_OF(bands); b++) {
            double error = INFINITY;
            for (path->samples = 4; path->samples <= 64; path->samples *= 4) {
                double coarser = error;
                error = coverage_error(*b, *path);
                assert_true(error < 0.7 * coarser);
            }
            assert_true(error < 0.02);
        }
    }
}

static size_t subpixel_of(size_t pixel, uint32_t factor, uint32_t number) {
    return (pixel / WIDTH * factor + number / factor) * WIDTH * factor + pixel % WIDTH * factor +
           number % factor;
}

// Returns a channel of the pixel that the subpixels of `large` make.
static double reduce(gnr_output output, drawn large, uint32_t factor, size_t pixel, int channel) {
    double sum = 0, weights = 0;
    for (uint32_t number = 0; number < factor * factor; number++) {
        size_t i = subpixel_of(pixel, factor, number);
        const float *c = large.linear[i];
        double weight =
            output == GNR_OUTPUT_PICTURE ? 1 / (1 + 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]) : 1;
        sum += weight * c[channel];
        weights += weight;
    }
    return sum / weights;
}

static double mean_byte(drawn large, uint32_t factor, size_t pixel, int channel) {
    double sum = 0;
    for (uint32_t number = 0; number < factor * factor; number++)
        sum += large.bytes[subpixel_of(pixel, factor, number)][channel];
    return sum / (factor * factor);
}

// A crop's rays round differently from a whole picture's, so a sample on an edge may fall on its other side.
static void assert_reduces_larger_picture(const scene *s, render_frame frame, gnr_renderer_desc setup,
                                          uint32_t factor) {
    static const gnr_output outputs[] = {GNR_OUTPUT_PICTURE, GNR_OUTPUT_LIGHT, GNR_OUTPUT_SHADOW};
    gnr_renderer_desc larger = setup;
    larger.width *= factor;
    larger.height *= factor;
    setup.samples *= factor * factor;
    renderer *fine = start_renderer(s, &setup), *whole = start_renderer(s, &larger);
    assert_int_equal(render_get_setup(fine)->samples, setup.samples);
    keep_floats(&frame);
    for (uint32_t i = 0; i < COUNT_OF(outputs); i++) {
        show_only(&frame, outputs[i]);
        drawn got = draw_with(fine, &frame), large = draw_with(whole, &frame);
        size_t wrong = 0;
        for (size_t pixel = 0; pixel < AREA; pixel++) {
            bool is_right = true;
            for (int c = 0; c < 4; c++)
                is_right &= fabs(got.linear[pixel][c] - reduce(outputs[i], large, factor, pixel, c)) < 2e-3 &&
                            (i == 0 || fabs(got.bytes[pixel][c] - mean_byte(large, factor, pixel, c)) <= 1);
            wrong += !is_right;
        }
        assert_in_range(wrong, 0, 4);
        assert_near((double)got.stats.covered_pixels * factor * factor / (double)large.stats.covered_pixels,
                    1, 0.02);
        drawn_free(got);
        drawn_free(large);
    }
    render_destroy(fine);
    render_destroy(whole);
}

TEST(the_picture_and_the_shares_are_those_of_a_larger_picture) {
    scene s = reference_named("shadows");
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_visibilities(plain_setup(WIDTH, HEIGHT, 4), paths);
    for (uint32_t i = 0; i < count * COUNT_OF(factors); i++)
        assert_reduces_larger_picture(&s, plain_frame(&s, 0), paths[i / 2], factors[i % 2]);
    scene_free(&s);
}

TEST(all_the_crops_have_the_cascades_of_the_whole_picture) {
    scene s = reference_named("shadows");
    render_frame frame = plain_frame(&s, 0);
    frame.shadows = GNR_SHADOWS_CASCADES;
    assert_reduces_larger_picture(&s, frame, plain_setup(WIDTH, HEIGHT, 4), 4);
    scene_free(&s);
}

// From the left come an unlit sheet, a bright one and glass, over a shadow catcher. Each edge halves a pixel,
// and its shadow falls between two. So any number of samples should find the same.
TEST(samples_are_resolved_as_four_are_over_every_background) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, -1.4375, 0.9375, (dvec3){0.1, 0.9, 0.95})->unlit = true;
    tabletop_sheet(&k, -1.4375, -0.9375, 0.9375, (dvec3){0.9, 0.8, 0});
    tabletop_sheet(&k, 0.5625, 0.9375, 0.4375, (dvec3){1, 0.5, 0.5})->transmission = 1;
    tabletop_sheet(&k, -3, 1.6875, 0, paint_grey(0.4))->catches_shadows = true;
    render_frame frame = tabletop_finish(&k);
    frame.exposure_ev100 = -2;
    frame.tonemap = GNR_TONEMAP_NEUTRAL;
    kit_store(frame.background_color, (dvec3){0, 1, 0.5});
    for (frame.background = 0; frame.background <= GNR_BACKGROUND_TRANSPARENT; frame.background++) {
        shot four = tabletop_draw_once(&s, tabletop_setup(4), &frame);
        for (uint32_t samples = 16; samples <= 64; samples *= 4) {
            shot got = tabletop_draw_once(&s, tabletop_setup(samples), &frame);
            for (size_t i = 0; i < COUNT_OF(got.bytes); i++) {
                for (int c = 0; c < 4; c++) {
                    assert_near(got.bytes[i][c], four.bytes[i][c], 1);
                    assert_near(got.linear[i][c], four.linear[i][c], 0.01);
                }
            }
        }
    }
    scene_free(&s);
}

static uint64_t total_memory(const gnr_stats *stats) {
    uint64_t sum = 0;
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        sum += stats->memory_bytes[use];
    return sum;
}

TEST(rays_are_summed_and_the_sky_costs_less_than_the_samples_and_memory_does_not_grow) {
    scene s = reference_named("shadows");
    render_frame frame = plain_frame(&s, 0);
    keep_floats(&frame);
    frame.sky_rays = 8;
    // Each crop is a frame, and a renderer's first few frames each add a place for their statistics.
    gnr_renderer_desc setup = plain_setup(32, 32, 4);
    renderer *r = start_renderer(&s, &setup);
    for (int i = 0; i < 3; i++)
        drawn_free(draw_with(r, &frame));
    drawn four = draw_with(r, &frame);
    render_destroy(r);
    for (uint32_t i = 0; i < COUNT_OF(factors); i++) {
        double factor = factors[i];
        drawn got = draw_alone(&s, plain_setup(32, 32, 4 * factors[i] * factors[i]), &frame);
        assert_near((double)got.stats.shadow_rays / (double)four.stats.shadow_rays / (factor * factor), 0.9,
                    0.15);
        assert_near((double)got.stats.sky_rays / (double)four.stats.sky_rays / (factor * factor), 0.5, 0.08);
        assert_true((double)total_memory(&got.stats) <= 1.01 * (double)total_memory(&four.stats));
        drawn_free(got);
    }
    drawn_free(four);
    scene_free(&s);
}

typedef struct watch {
    double done, limit; // The callback cancels the frame once `done` is past `limit`.
} watch;

static bool take_progress(void *user, double done) {
    watch *w = user;
    assert_true(done >= w->done && done < 1);
    w->done = done;
    return done <= w->limit;
}

TEST(a_frame_reports_progress_and_after_a_cancel_and_a_resize_has_the_same_bytes) {
    scene s = reference_named("shadows");
    render_frame frame = plain_frame(&s, 0);
    keep_floats(&frame);
    gnr_renderer_desc setup = plain_setup(1, 3, 16);
    renderer *r = start_renderer(&s, &setup);
    drawn_free(draw_with(r, &frame));
    assert_true(render_resize(r, WIDTH, HEIGHT, &(failure){0}));
    watch w = {.limit = 0.4};
    frame.progress = take_progress;
    frame.user = &w;
    assert_draw_fails(r, &frame, "cancelled");
    assert_true(w.done <= 0.5);
    w = (watch){.limit = 1};
    drawn got = draw_with(r, &frame);
    assert_true(w.done >= 0.75);
    render_destroy(r);

    frame.progress = NULL;
    drawn fresh = draw_alone(&s, plain_setup(WIDTH, HEIGHT, 16), &frame);
    assert_memory_equal(got.bytes, fresh.bytes, AREA * sizeof *got.bytes);
    drawn_free(got);
    drawn_free(fresh);
    scene_free(&s);
}

// Each crop needs more than the budget for its visibility alone.
TEST(crops_that_are_drawn_in_pieces_have_the_same_bytes) {
    scene s = reference_named("shadows");
    render_frame frame = plain_frame(&s, 0);
    keep_floats(&frame);
    gnr_renderer_desc setup = plain_setup(280, 130, 16);
    drawn whole = draw_alone(&s, setup, &frame);
    setup.memory_budget = GNR_MIN_MEMORY_BUDGET;
    drawn pieces = draw_alone(&s, setup, &frame);
    assert_true(total_memory(&pieces.stats) < total_memory(&whole.stats));
    assert_memory_equal(pieces.bytes, whole.bytes, sizeof *whole.bytes * 280 * 130);
    assert_memory_equal(pieces.linear, whole.linear, sizeof *whole.linear * 280 * 130);
    drawn_free(whole);
    drawn_free(pieces);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slanted_edge_and_a_thin_wire_approach_their_exact_coverage),
        cmocka_unit_test(the_picture_and_the_shares_are_those_of_a_larger_picture),
        cmocka_unit_test(samples_are_resolved_as_four_are_over_every_background),
        cmocka_unit_test(rays_are_summed_and_the_sky_costs_less_than_the_samples_and_memory_does_not_grow),
        cmocka_unit_test(a_frame_reports_progress_and_after_a_cancel_and_a_resize_has_the_same_bytes),
        // These two need Vulkan, and share the shaders that the others have compiled.
        cmocka_unit_test(all_the_crops_have_the_cascades_of_the_whole_picture),
        cmocka_unit_test(crops_that_are_drawn_in_pieces_have_the_same_bytes),
    };
    choose_tests(argc, argv);
    return _cmocka_run_group_tests("supersampling", tests, COUNT_OF(tests) - (is_cpu_chosen() ? 2 : 0),
                                   open_test_device, close_test_device);
}
