// How sums and skies fit into frames, regions, images and statistics.
#include "shadows/image.h"
#include "shadows/site.h"
#include "suite.h"

static const gn_direction suns[] = {{{1, 1, 0}, 1}, {{-1, 2, 1}, 2}, {{0, -1, 0}, 3}};

typedef struct yard {
    jumble jumble;
    mirror mirror;
    sight sight;
} yard;

// At four samples it has glass and cut-outs, and at one neither, so that it shares the other tests'
// pipelines.
static void open_yard(yard *y, gn_tracer tracer, uint32_t width, uint32_t height, uint32_t samples) {
    y->jumble = samples == 1 ? jumble_make(7, 15, 0) : glazed_jumble(8);
    y->mirror = mirror_whole(&test_host, tracer, &y->jumble.scene, &y->jumble.masks);
    y->sight = sight_of(&y->jumble.scene, width, height, samples);
}

static void close_yard(yard *y) {
    mirror_close(&y->mirror);
    scene_free(&y->jumble.scene);
}

static void at_samples(uint32_t samples, void (*test)(gn_tracer, uint32_t)) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        test(tracers[i], samples);
}

static survey survey_yard(const yard *y) {
    truth seen = truth_trace(&y->jumble.scene, NULL, &y->sight);
    survey v = survey_hosted(&y->mirror, &y->sight, &seen);
    truth_free(&seen);
    return v;
}

// Each kind needs more memory than the one before, or lays it out differently.
static openness record_kind(const survey *v, uint32_t kind) {
    gn_sum_desc sum = sum_of(suns, COUNT_OF(suns));
    gn_sky_desc sky = sky_of(kind == 1 ? 4 : 17);
    sky.contact_reach = kind == 1 ? 1 : 0;
    assert_ok(kind == 0 ? gn_record_sum(v->view, v->commands, &sum)
                        : gn_record_sky(v->view, v->commands, &sky));
    return survey_read(v);
}

static void assert_sums_are_independent(gn_tracer tracer, uint32_t samples) {
    enum {
        KINDS = 3,
        FRAMES = FRAMES_IN_FLIGHT + 1
    };
    yard y;
    open_yard(&y, tracer, samples == 1 ? 9 : 19, 11, samples);
    survey busy = survey_yard(&y);
    openness found[FRAMES][KINDS];
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        survey_begin(&busy);
        for (uint32_t i = 0; i < KINDS; i++)
            found[frame][(frame + i) % KINDS] = record_kind(&busy, (frame + i) % KINDS);
        host_submit(&test_host);
    }
    survey_close(&busy);
    for (uint32_t kind = 0; kind < KINDS; kind++) {
        survey lone = survey_yard(&y);
        survey_begin(&lone);
        openness alone = record_kind(&lone, kind);
        survey_end(&lone);
        assert_in_range(openness_count_partial(&alone), alone.count / 20, alone.count);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            assert_memory_equal(found[frame][kind].at, alone.at, alone.count * sizeof *alone.at);
            openness_free(&found[frame][kind]);
        }
        openness_free(&alone);
        survey_close(&lone);
    }
    close_yard(&y);
}

SUM_TEST(sums_in_one_frame_and_in_flight_have_the_bytes_of_lone_ones) {
    at_samples(1, assert_sums_are_independent);
}

static gn_estimate estimate_of(const survey *v, const gn_sky_desc *sky) {
    gn_camera camera = sight_camera(&v->sight);
    gn_shadow_desc shadows = gn_default_shadows();
    gn_estimate estimate = gn_default_estimate();
    shadows.buffer = v->buffer->address;
    shadows.estimated_sky = sky;
    assert_ok(gn_estimate_shadows(v->view, &camera, &shadows, &estimate));
    return estimate;
}

// Checks the estimates against what the sky then takes.
static openness estimated_sky(survey *v, gn_sky_desc sky, bool is_new) {
    gn_estimate with = estimate_of(v, &sky), without = estimate_of(v, NULL);
    openness found = survey_sky(v, sky);
    uint64_t bytes = v->stats.list_bytes + v->stats.mask_bytes;
    assert_in_range(bytes, with.needed_bytes - without.needed_bytes,
                    is_new ? with.needed_bytes : with.held_bytes);
    assert_in_range(with.needed_bytes - without.needed_bytes, 16 * found.count, UINT64_MAX);
    assert_in_range(v->stats.sum_rays, 0, with.sky_rays * v->sight.samples);
    assert_in_range(with.sky_rays, found.count / v->sight.samples * sky.rays, UINT64_MAX);
    assert_int_equal(without.sky_rays, 0);
    return found;
}

// Returns the index in the whole view of a region's sample.
static size_t sample_in_whole(const survey *v, gn_region region, size_t sample) {
    size_t pixel = sample / v->part.samples, x = region.x + pixel % v->part.width,
           y = region.y + pixel / v->part.width;
    return (y * v->sight.width + x) * v->part.samples + sample % v->part.samples;
}

static void assert_regions_hold(gn_tracer tracer, uint32_t samples) {
    static const uint32_t squares[][4] = {{2, 1, 1, 1}, {0, 0, 1, 2}, {1, 0, 2, 1}, {1, 1, 1, 1}};
    yard y;
    open_yard(&y, tracer, 70, 41, samples);
    survey whole = survey_yard(&y), part = survey_traced(&y.mirror, &y.sight);
    part.input = SURVEY_HOSTED;
    openness all = estimated_sky(&whole, sky_of(4), true);
    uint64_t spent = 0;
    for (uint32_t i = 0; i < COUNT_OF(squares); i++) {
        gn_region region = gn_default_region();
        region.x = squares[i][0] * GN_SKY_TILE_SIZE;
        region.y = squares[i][1] * GN_SKY_TILE_SIZE;
        region.width = squares[i][2] * GN_SKY_TILE_SIZE;
        region.height = squares[i][3] * GN_SKY_TILE_SIZE;
        survey_set_region(&part, region);
        for (size_t k = 0; k < sight_sample_count(&part.part); k++)
            ((uvec2 *)part.buffer->mapped)[k] =
                ((const uvec2 *)whole.buffer->mapped)[sample_in_whole(&part, region, k)];
        openness some = estimated_sky(&part, sky_of(4), i == 0);
        for (size_t k = 0; k < some.count; k++)
            assert_memory_equal(&some.at[k], &all.at[sample_in_whole(&part, region, k)], sizeof *all.at);
        spent += part.stats.sum_rays;
        openness_free(&some);
    }
    assert_int_equal(spent, whole.stats.sum_rays);
    assert_in_range(openness_count_partial(&all), all.count / 4, all.count);
    openness_free(&all);
    survey_close(&whole);
    survey_close(&part);
    close_yard(&y);
}

SUM_TEST(regions_have_the_whole_sky_within_their_estimates) {
    at_samples(1, assert_regions_hold);
}

// Returns whether some of the pixel is empty.
static bool assert_texel_is_mean(const uint8_t texel[4], const open_sample *samples, uint32_t count) {
    dvec3 toward = {0, 0, 0};
    double open = 0, covered = 0;
    for (const open_sample *s = samples; s < samples + count; s++) {
        if (s->surface != NO_SURFACE) {
            toward = dvec3_add(toward, dvec3_from_floats(&s->direction.x));
            open += s->share;
            covered++;
        }
    }
    toward = dvec3_normalize(toward);
    assert_near(texel[0], 127.5 * (toward.x + 1), 1);
    assert_near(texel[1], 127.5 * (toward.y + 1), 1);
    assert_near(texel[2], 127.5 * (toward.z + 1), 1);
    assert_near(texel[3], covered > 0 ? 255 * open / covered : 255, 1);
    return covered < count;
}

static void assert_image_is_mean(gn_tracer tracer, uint32_t samples) {
    const uint32_t width = 29, height = 21, left = 5, top = 3;
    yard y;
    open_yard(&y, tracer, width, height, samples);
    y.sight.lens.vertical_fov = radians(100);
    survey v = survey_yard(&y);
    v.viewport = (uvec2){left, top};
    survey_begin(&v);
    openness found = record_kind(&v, 1);
    host_image image =
        image_create(&test_host, v.commands, VK_FORMAT_R8G8B8A8_UNORM, left + width, top + height);
    assert_ok(gn_record_sky_image(v.view, v.commands, image.view));
    gpu_range *bytes = image_read(&test_host, v.commands, &image);
    survey_end(&v);
    size_t edges = 0;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        size_t texel = (top + i / width) * (left + width) + left + i % width;
        edges +=
            assert_texel_is_mean((const uint8_t *)bytes->mapped + 4 * texel, &found.at[samples * i], samples);
    }
    assert_true(edges > 0);
    assert_in_range(openness_count_partial(&found), found.count / 4, found.count);
    gn_gpu_release(&test_host.own, &bytes);
    image_destroy(&test_host, &image);
    openness_free(&found);
    survey_close(&v);
    close_yard(&y);
}

SUM_TEST(the_image_is_the_mean_of_the_covered_samples) {
    at_samples(1, assert_image_is_mean);
}

SUM_TEST(slow_frames_regions_and_images_hold_at_four_samples) {
    at_samples(4, assert_sums_are_independent);
    at_samples(4, assert_regions_hold);
    at_samples(4, assert_image_is_mean);
}

// Every point faces the first two suns, and the wall hides the first within the contact reach. Only the
// second has two legs.
static void assert_rays_are_counted(gn_tracer tracer) {
    enum {
        POINTS = 40
    };
    site s = site_make(SITE_WALL, 1, 1, false);
    truth_point points[POINTS];
    for (uint32_t i = 0; i < POINTS; i++)
        points[i] = (truth_point){dvec3_sub((dvec3){0, 0, 0.1 * i}, sight_eye(&s.sight)), {0, 1, 0}};
    mirror m = mirror_whole(&test_host, tracer, &s.scene, NULL);
    survey v = survey_points(&m, &s.sight, points, POINTS);
    gn_sum_desc sum = sum_of(suns, COUNT_OF(suns));
    survey_begin(&v);
    assert_ok(gn_record_sum(v.view, v.commands, &sum));
    sum.contact_reach = 0.75f;
    assert_ok(gn_record_sum(v.view, v.commands, &sum));
    survey_end(&v);
    assert_int_equal(v.stats.sum_rays, 3 * POINTS);
    assert_int_equal(v.stats.shadow_rays, 0);

    // A new mask has no sum.
    survey_begin(&v);
    assert_ok(gn_record_sum(v.view, v.commands, &sum));
    survey_record_mask(&v);
    openness found = survey_read(&v);
    survey_end(&v);
    assert_is_unsummed(found.at);
    assert_int_equal(v.stats.sum_rays, 0);
    assert_near(v.stats.sum_ms, 0, 0);
    openness_free(&found);
    survey_close(&v);
    mirror_close(&m);
    site_free(&s);
}

SUM_TEST(statistics_count_the_last_sum) {
    for_each_tracer(assert_rays_are_counted);
}

SUM_TEST(hlsl_reads_a_sky_as_glsl_does) {
    jumble j = jumble_make(41, 30, 0);
    sight v = sight_of(&j.scene, 45, 30, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks);
    truth seen = truth_trace(&j.scene, &j.masks, &v);
    truth_point points[50];
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (truth_point){{0.1 * i, 0, 0}, {0, 0, 0}};
    survey both[] = {survey_hosted(&m, &v, &seen), survey_points(&m, &v, points, COUNT_OF(points))};
    for (survey *s = both; s < both + COUNT_OF(both); s++) {
        gn_sky_desc sky = sky_of(8);
        sky.contact_reach = 0.5f;
        openness found = survey_sky(s, sky);
        assert_true(assert_languages_agree(s->view, &s->part, 0, s->input == SURVEY_POINTS).partly_open > 10);
        openness_free(&found);
        survey_close(s);
    }
    truth_free(&seen);
    mirror_close(&m);
    scene_free(&j.scene);
}

static void assert_nothing_blocks(gn_tracer tracer) {
    scene nothing = {0};
    sight v = {9, 9, 1, {.vertical_fov = 1, .near = 1}, affine_identity()};
    mirror m = mirror_whole(&test_host, tracer, &nothing, NULL);
    truth seen = truth_trace(&nothing, NULL, &v);
    survey pixels = survey_hosted(&m, &v, &seen),
           point = survey_points(&m, &v, &(truth_point){{1, 2, 3}, {0, 0, 0}}, 1);
    openness sky = survey_sky(&pixels, sky_of(8)), sum = survey_sum(&point, sum_of(suns, COUNT_OF(suns)));
    openness weightless = survey_sum(&point, sum_of(&(gn_direction){{0, 1, 0}, 0}, 1));
    for (size_t i = 0; i < sky.count; i++)
        assert_is_unsummed(&sky.at[i]);
    assert_near(sum.at->share, 1, 0);
    assert_near(sum.at->sum, 6, 1e-5);
    assert_near(weightless.at->share, 0, 0);
    assert_near(weightless.at->sum, 0, 0);
    openness_free(&sky);
    openness_free(&sum);
    openness_free(&weightless);
    survey_close(&pixels);
    survey_close(&point);
    truth_free(&seen);
    mirror_close(&m);
}

SUM_TEST(an_empty_world_is_open) {
    for_each_tracer(assert_nothing_blocks);
}
