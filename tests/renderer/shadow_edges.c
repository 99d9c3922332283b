// The straight edges of hard shadows, against the mean over each pixel's samples, which is worked out by
// hand.
#include "support/sight.h"
#include "tabletop.h"

#define SIDE 64
#define AREA ((size_t)SIDE * SIDE)
#define BARS 7
#define PITCH 0.7531
#define HALF_WIDTH 0.1873
#define HEIGHT 9.0 // The bars are out of sight, and only their shadows show.
#define GLASS_ALPHA 0.4

// Some edges run along the borders of tiles for most of the picture.
static const double turns[] = {0,      0.021,          -0.017, 0.4, PI / 4, 1.1, PI / 2 - 0.023,
                               PI / 2, PI / 2 + 0.019, 2.2};

static double middle_of_bar(int bar) {
    return (bar - (BARS - 1) / 2.0) * PITCH + HALF_WIDTH + 0.004;
}

// The bars are opaque, glass and cut-outs in turn.
static render_frame build(scene *s, double turn) {
    kit k = tabletop_begin(s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    shape_plane(&k.shape, HALF_WIDTH, 3);
    uint32_t mesh = kit_mesh(&k, SHAPE_NORMALS | SHAPE_UVS);
    for (int bar = 0; bar < BARS; bar++) {
        const scene_alpha alphas[] = {SCENE_ALPHA_OPAQUE, SCENE_ALPHA_BLEND, SCENE_ALPHA_MASK};
        double middle = middle_of_bar(bar);
        uint32_t material = bar % 3 == 2 ? add_cutout_material(&k, 1) : kit_material(&k, paint_grey(1), 1);
        kit_place(&k, mesh, material,
                  shape_placed((dvec3){middle * cos(turn) - HEIGHT, HEIGHT, -middle * sin(turn)}, turn, 1));
        kit_last_material(&k)->alpha = alphas[bar % 3];
        kit_last_material(&k)->alpha_cutoff = 0;
        kit_last_material(&k)->base_color[3] = bar % 3 == 1 ? (float)GLASS_ALPHA : 1;
    }
    render_frame frame = tabletop_finish(&k);
    show_only(&frame, GNR_OUTPUT_LIGHT);
    frame.antialiases_shadows = gnr_default_frame().antialiases_shadows;
    return frame;
}

// Returns NAN for a sample so near an edge that a ray's offset decides. After a rasteriser, that is 1/64
// pixel.
static double light_at(const sight *v, size_t sample, double turn) {
    dvec3 at = sight_sample_ray(v, sample, 0, 0).origin;
    double light = 1;
    for (int bar = 0; bar < BARS; bar++) {
        double outside = fabs(at.x * cos(turn) - at.z * sin(turn) - middle_of_bar(bar)) - HALF_WIDTH;
        light *= fabs(outside) < 0.0015 ? NAN : outside > 0 ? 1 : bar % 3 == 1 ? 1 - GLASS_ALPHA : 0;
    }
    return light;
}

typedef struct score {
    size_t partial, wrong;
} score;

// An edge that clips only the corner of a tile may be missed, and then by one sample.
static void judge(const float *linear, const sight *v, double turn, score *sum) {
    for (size_t pixel = 0; pixel < AREA; pixel++) {
        double mean = 0, first = light_at(v, 4 * pixel, turn);
        for (size_t i = 0; i < 4; i++)
            mean += light_at(v, 4 * pixel + i, turn) / 4;
        double error = fabs(linear[4 * pixel] - mean);
        if (error > 0.254)
            fail_msg("turned by %g, pixel %zu is %g, not %g", turn, pixel, linear[4 * pixel], mean);
        sum->partial += fabs(mean - first) > 0.01;
        sum->wrong += error > 0.004;
    }
}

static gnr_stats draw_linear(const scene *s, const gnr_renderer_desc *setup, const render_frame *frame,
                             float *linear) {
    renderer *r = start_renderer(s, setup);
    gnr_stats stats;
    failure why;
    submit_frame(r, frame);
    if (!render_finish(r, &stats, &why) || !read_floats(r, linear, &why))
        fail_msg("%s", why.message);
    render_destroy(r);
    return stats;
}

TEST(a_pixel_at_a_straight_edge_is_the_mean_of_its_samples) {
    static float linear[4 * AREA];
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t path = 0, count = offered_paths(plain_setup(SIDE, SIDE, 4), paths); path < count; path++) {
        score sum = {0};
        for (size_t i = 0; i < COUNT_OF(turns); i++) {
            scene s;
            render_frame frame = build(&s, turns[i]);
            sight v = sight_of(&s, SIDE, SIDE, 4);
            draw_linear(&s, &paths[path], &frame, linear);
            judge(linear, &v, turns[i], &sum);
            scene_free(&s);
        }
        print_message("%s: %zu wrong, of %zu partly lit\n", path_name("bars", &paths[path]), sum.wrong,
                      sum.partial);
        assert_in_range(sum.partial, 3500, AREA * COUNT_OF(turns));
        assert_in_range(sum.wrong, 0, sum.partial / 500);
    }
}

// An upright edge leaves at most three samples of each row in doubt, and four where a tile ends.
TEST(only_the_samples_beside_an_edge_take_more_rays) {
    static float linear[4 * AREA];
    scene s;
    render_frame frame = build(&s, 0);
    gnr_renderer_desc setup = plain_setup(SIDE, SIDE, 4);
    assert_in_range(draw_linear(&s, &setup, &frame, linear).shadow_rays, AREA + 1, AREA + 11 * SIDE * 4);
    scene_free(&s);
}

// An opaque sheet and one that transmits share a mesh. A sun shines up at them past a bar, and another shines
// down past a second bar. The bars' edges run through the middles of pixels.
TEST(a_sheet_is_shadowed_on_the_side_that_faces_each_light) {
    scene s;
    kit k = tabletop_begin(&s);
    kit_sun(&k, (dvec3){1, 1, 0}, paint_grey(1), s.lights[0].intensity);
    tabletop_sheet(&k, -2, -1.5, 0, paint_grey(0.5));
    for (int i = 0; i < 6; i++)
        kit_place(&k, 0, 1, shape_at(0.5 * i - 1.25, 0, 0));
    kit_material(&k, paint_grey(0.5), 1);
    kit_last_material(&k)->specular = 0;
    kit_last_material(&k)->diffuse_transmission = 0.6f;
    tabletop_sheet(&k, -6, -5.4375, -5, paint_grey(1));
    tabletop_sheet(&k, -5, -4.5, 5, paint_grey(1));
    tabletop_sheet(&k, 1.5, 3, -0.5, paint_grey(1));
    render_frame frame = tabletop_finish(&k);
    // The library's own tests have thin surfaces with antialiasing and under soft lights.
    bool is_native = render_describe_device(test_device)->is_native;
    frame.antialiases_shadows = true;
    gnr_renderer_desc setup = tabletop_setup(is_native ? 4 : 1);
    renderer *r = start_renderer(&s, &setup);
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, -1.8, 0.5);
    assert_grey(got, -1.2, 0.2 + 0.6);
    assert_grey(got, -0.8, 0.2);
    assert_grey(got, 0.25, 0.6);
    assert_grey(got, 1.8, 0); // The sheet's own shadow is whole.
    if (render_describe_device(test_device)->has_raster) {
        render_frame mapped = frame;
        mapped.shadows = GNR_SHADOWS_CASCADES;
        s.lights[0].casts_shadow = false;
        got = tabletop_draw(r, &mapped);
        assert_grey(got, -1.2, 0.2 + 0.6);
        assert_grey(got, -0.8, 0.2);
    }
    if (is_native) {
        assert_grey(got, -0.4375, 0.2 + 0.3);
        s.lights[1].size = 0.015f;
        frame.penumbra_rays = 256;
        got = tabletop_draw(r, &frame);
        assert_grey(got, -0.7, 0.2);
        assert_near(got.linear[tabletop_pixel(-0.4375)][0], 0.2 + 0.3, 0.03);
        assert_grey(got, -0.2, 0.2 + 0.6);
    }
    render_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_at_a_straight_edge_is_the_mean_of_its_samples),
        cmocka_unit_test(only_the_samples_beside_an_edge_take_more_rays),
        cmocka_unit_test(a_sheet_is_shadowed_on_the_side_that_faces_each_light),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
