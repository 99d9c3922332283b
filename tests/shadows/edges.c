// Antialiased edges against Embree's answer at each sample, among cut-outs and glass.
#include "jumble.h"
#include "probe.h"
#include "verify.h"

// No multiple of a tile.
#define WIDTH 93
#define HEIGHT 61

static answers antialiased(const sight *v, const scene *s) {
    answers a = answers_new(&test_host, v, s->light_count);
    a.shares = host_buffer(&test_host, sight_sample_count(v) * s->light_count * sizeof(float));
    a.antialiases = true;
    return a;
}

// The samples of a view are centres of pixels in one that is four times as wide and as high.
static size_t fine_pixel(const sight *v, size_t sample) {
    static const size_t columns[] = {1, 3, 0, 2};
    size_t x = sample / 4 % v->width, y = sample / 4 / v->width;
    return (4 * y + sample % 4) * 4 * v->width + 4 * x + columns[sample % 4];
}

typedef struct spread {
    bool is_sure, are_reached;
    double least, most, mean;
} spread;

// Sums up the truth at the samples that show the same surface as one.
static spread truth_of_surface(const answers *a, const truth *t, size_t sample, uint32_t light) {
    const uint32_t *surfaces = (const uint32_t *)a->surfaces->mapped;
    spread found = {true, true, 1, 0, 0};
    double count = 0;
    for (size_t i = sample / 4 * 4; i < sample / 4 * 4 + 4; i++) {
        if (surfaces[i] != surfaces[sample])
            continue;
        size_t fine = fine_pixel(&a->sight, i), at = fine * a->light_count + light;
        double share = t->verdicts[at] == VERDICT_LIT ? t->shares[at] : 0;
        found.is_sure &= t->samples[fine].is_sure && t->verdicts[at] != VERDICT_UNSURE;
        found.are_reached &= t->verdicts[at] != VERDICT_UNREACHED;
        found.least = fmin(found.least, share);
        found.most = fmax(found.most, share);
        found.mean += share;
        count++;
    }
    found.mean /= count;
    return found;
}

// Each sample has its own answer or its lead's, so no surface is lighter or darker than all of its samples.
// Those that are not exact lie at shadows thinner than a pixel.
static void verify_edges(const answers *a, const scene *s, const truth *t, double least_exact) {
    size_t crossed = 0, exact = 0;
    for (size_t i = 0; i < sight_sample_count(&a->sight); i++) {
        assert_int_not_equal(((const uint32_t *)a->surfaces->mapped)[i], PROBE_FAULT);
        for (uint32_t light = 0; light < s->light_count && answers_instance(a, i) != 0; light++) {
            spread expected = truth_of_surface(a, t, i, light);
            double share = answers_share(a, i, light);
            if (!expected.is_sure || !s->lights[light].casts_shadow)
                continue;
            if (share < expected.least - 0.005 || share > expected.most + 0.005)
                fail_msg("sample %zu reads %.3f of light %u, not %.3f to %.3f", i, share, light,
                         expected.least, expected.most);
            bool is_crossed = expected.are_reached && expected.most - expected.least > 0.5;
            crossed += is_crossed;
            exact += is_crossed && fabs(share - expected.mean) < 0.005;
        }
    }
    print_message("%zu of %zu answers at edges are exact\n", exact, crossed);
    assert_true(crossed > 100 && (double)exact >= least_exact * (double)crossed);
}

static void verify_layer_edges(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer,
                               double least_exact) {
    sight fine = sight_of(s, 4 * v->width, 4 * v->height, 1);
    truth t = truth_of_layer(s, masks, &fine, layer);
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        mirror m = mirror_whole(&test_host, tracers[i], s, masks);
        answers a = antialiased(v, s);
        a.layer = layer;
        a.by_id = layer > 0;
        a.languages = &(language_counts){0};
        answers_fill(&a, &test_host, &m);
        assert_in_range(a.languages->partly_lit, 1, a.languages->lit);
        verify_edges(&a, s, &t, least_exact);
        answers_free(&test_host, &a);
        mirror_close(&m);
    }
    truth_free(&t);
}

static jumble glazed_jumble(void) {
    jumble j = jumble_make(4, 30, 6);
    jumble_glaze(&j);
    return j;
}

TEST(edges_match_embree_on_solids_and_on_glass) {
    jumble j = glazed_jumble();
    sight v = sight_of(&j.scene, WIDTH, HEIGHT, 4);
    verify_layer_edges(&j.scene, &j.masks, &v, 0, 0.6);
    verify_layer_edges(&j.scene, &j.masks, &v, 1, 0.6);
    scene_free(&j.scene);
}

// Each tile has more lights with edges than one batch of its jobs holds, and more runs than the spare jobs.
TEST(a_grating_under_many_suns_outlasts_the_spare_jobs) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 3, paint_grey(1));
    shape_plane(&k.shape, 0.13, 5);
    uint32_t bar = kit_mesh(&k, SHAPE_NORMALS), material = kit_material(&k, paint_grey(1), 1);
    for (int i = -12; i <= 12; i++)
        kit_place(&k, bar, material, shape_placed((dvec3){0.52 * i, 6, 0}, 0.3, 1));
    for (int i = 0; i < 300; i++)
        kit_sun(&k, (dvec3){0.00037 * i, -1, 0}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 2, 0.01}, (dvec3){0, 0, 0});
    sight v = sight_of(&s, 16, 8, 4);
    verify_layer_edges(&s, NULL, &v, 0, 0.95);
    scene_free(&s);
}

// Each region also checks its estimate against what it then takes.
static answers draw_region(const mirror *m, const sight *v, gn_region region) {
    sight part = *v;
    part.width = min_u32(region.width, v->width - region.x);
    part.height = min_u32(region.height, v->height - region.y);
    answers a = antialiased(&part, m->scene);
    a.whole = v;
    gn_view *view;
    gn_view_desc desc = view_desc_of(v);
    gn_camera camera = sight_camera(v);
    gn_shadow_desc shadows = gn_default_shadows();
    gn_estimate estimate = gn_default_estimate();
    shadows.buffer = a.visibility->address;
    shadows.antialiases = true;
    assert_ok(gn_create_view(m->world, &desc, &view));
    assert_ok(gn_set_region(view, &region));
    // The estimate holds a report for each frame in flight, which a small view has only after that many.
    for (uint32_t frame = 0; frame <= FRAMES_IN_FLIGHT; frame++) {
        VkCommandBuffer commands = host_begin(&test_host);
        assert_ok(mirror_record(m, commands, v));
        if (frame == 0)
            assert_ok(gn_estimate_shadows(view, &camera, &shadows, &estimate));
        assert_ok(answers_record(&a, &test_host, view, commands));
        host_submit(&test_host);
        host_finish(&test_host);
    }
    a.stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &a.stats));
    gn_destroy_view(view);
    assert_in_range(a.stats.list_bytes + a.stats.mask_bytes, estimate.needed_bytes / 2,
                    estimate.needed_bytes);
    return a;
}

TEST(regions_give_the_edges_of_the_whole_view) {
    static const uint32_t parts[][4] = {{0, 0, 48, 32}, {48, 0, 99, 16}, {48, 16, 16, 16}, {16, 32, 99, 99}};
    jumble j = glazed_jumble();
    sight v = sight_of(&j.scene, WIDTH, HEIGHT, 4);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks);
    answers whole = draw_region(&m, &v, gn_default_region());
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const uint32_t *p = parts[i];
        answers part =
            draw_region(&m, &v, (gn_region){sizeof(gn_region), p[0], p[1], p[2], p[3], 0, UINT32_MAX});
        size_t pixel_size = 4 * sizeof(float) * whole.light_count, row_size = pixel_size * part.sight.width;
        for (size_t y = 0; y < part.sight.height; y++)
            assert_memory_equal((char *)part.shares->mapped + y * row_size,
                                (char *)whole.shares->mapped + ((p[1] + y) * WIDTH + p[0]) * pixel_size,
                                row_size);
        answers_free(&test_host, &part);
    }
    answers_free(&test_host, &whole);
    mirror_close(&m);
    scene_free(&j.scene);
}

TEST(a_view_of_one_sample_refuses) {
    jumble j = jumble_make(1, 2, 1);
    sight v = sight_of(&j.scene, 16, 16, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, NULL);
    gn_view *view;
    gn_view_desc desc = view_desc_of(&v);
    gn_camera camera = sight_camera(&v);
    gn_shadow_desc shadows = gn_default_shadows();
    gn_estimate estimate = gn_default_estimate();
    shadows.antialiases = true;
    assert_ok(gn_create_view(m.world, &desc, &view));
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&m, commands, &v));
    assert_int_equal(gn_record_shadows(view, commands, &camera, &shadows), GN_ERROR_ARGUMENT);
    assert_non_null(strstr(last_message, "desc.antialiases"));
    assert_int_equal(gn_estimate_shadows(view, &camera, &shadows, &estimate), GN_ERROR_ARGUMENT);
    host_submit(&test_host);
    host_finish(&test_host);
    mirror_close(&m);
    scene_free(&j.scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_match_embree_on_solids_and_on_glass),
        cmocka_unit_test(a_grating_under_many_suns_outlasts_the_spare_jobs),
        cmocka_unit_test(regions_give_the_edges_of_the_whole_view),
        cmocka_unit_test(a_view_of_one_sample_refuses),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
