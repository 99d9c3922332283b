// The shadow map that rays are compared with must be a good one.
#include "../render/answer.h"
#include "support/properties.h"
#include "tabletop.h"

#include <stdio.h>

static void need_raster(void) {
    if (!render_describe_device(test_device)->has_raster)
        skip();
}

static uint64_t count_rays(renderer *r) {
    gnr_stats stats;
    failure why;
    assert_true(render_finish(r, &stats, &why));
    return stats.shadow_rays;
}

TEST(the_sun_takes_no_rays_and_a_lamp_keeps_its_own) {
    need_raster();
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, -1, 1, paint_grey(0.5));
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    kit_lamp_at(&k, (dvec3){-3, 2, 0}, paint_grey(1), 0, INFINITY);
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(4), paths); i < count; i++) {
        renderer *r = start_renderer(&s, &paths[i]);
        render_frame mapped = frame;
        mapped.shadows = GNR_SHADOWS_CASCADES;
        shot got = tabletop_draw(r, &mapped);
        uint64_t lamp_rays = count_rays(r);
        assert_grey(got, -0.1, 0);
        assert_grey(got, 0.1, 0.5);
        show_only(&mapped, GNR_OUTPUT_LIGHT);
        got = tabletop_draw(r, &mapped);
        assert_grey(got, -0.1, 0);
        mapped.shown_light = 1;
        got = tabletop_draw(r, &mapped);
        assert_grey(got, 0.9, 0);
        assert_grey(got, 1.1, 1);
        got = tabletop_draw(r, &frame);
        assert_grey(got, -0.1, 0);
        assert_int_equal(count_rays(r), 2 * lamp_rays);
        render_destroy(r);
    }
    scene_free(&s);
}

TEST(an_instance_can_opt_out_of_both_kinds) {
    need_raster();
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, -1, 1, paint_grey(0.25));
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    s.instances[0].casts_shadow = false;
    render_frame frame = tabletop_finish(&k);
    for (frame.shadows = GNR_SHADOWS_RAYS; frame.shadows <= GNR_SHADOWS_CASCADES; frame.shadows++) {
        shot got = tabletop_draw_once(&s, tabletop_setup(4), &frame);
        assert_grey(got, -1.5, 0.25);
        assert_grey(got, -0.5, 0.5);
    }
    scene_free(&s);
}

TEST(a_sheet_that_turns_translucent_is_lit_from_behind) {
    need_raster();
    scene s;
    kit k = kit_begin(&s);
    kit_sun(&k, (dvec3){1, 1, 0}, paint_grey(1), 1);
    scene_material *sheet = tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    FADE(&s, sheet, diffuse_transmission, 1);
    render_frame frame = tabletop_finish(&k);
    frame.shadows = GNR_SHADOWS_CASCADES;
    show_only(&frame, GNR_OUTPUT_LIGHT);
    gnr_renderer_desc setup = tabletop_setup(4);
    scene_pose(&s, 0, 0);
    renderer *r = start_renderer(&s, &setup);
    scene_pose(&s, 0, 1);
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, 0, 1);
    render_destroy(r);
    scene_free(&s);
}

// Seen so closely that a pixel is a fraction of a texel, a slanting edge would crawl if the map slid.
TEST(an_edge_holds_still_while_the_camera_moves) {
    need_raster();
    const double pixel = 0.1 / TABLETOP_SIZE;
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 8, paint_grey(0.5));
    s.nodes[s.node_count - 1].parent_from_node = shape_placed((dvec3){-8 - 3 / cos(0.3), 8, 0}, 0.3, 1);
    tabletop_sheet(&k, -30, 30, 0, paint_grey(1));
    render_frame frame = tabletop_finish(&k);
    frame.shadows = GNR_SHADOWS_CASCADES;
    frame.camera.half_height = pixel * TABLETOP_SIZE / 2;
    gnr_renderer_desc setup = tabletop_setup(1);
    renderer *r = start_renderer(&s, &setup);
    shot before = tabletop_draw(r, &frame);
    frame.world_from_camera.m[0][3] += pixel;
    shot after = tabletop_draw(r, &frame);
    size_t in_edge = 0;
    for (size_t i = 1; i < COUNT_OF(before.linear); i++) {
        if (i % TABLETOP_SIZE > 0)
            assert_near(after.linear[i - 1][0], before.linear[i][0], 0.01);
        in_edge += before.linear[i][0] > 0.1 && before.linear[i][0] < 0.9;
    }
    assert_in_range(in_edge, 10, SIZE_MAX);
    render_destroy(r);
    scene_free(&s);
}

typedef struct errors {
    size_t judged, leaks, specks;
} errors;

// Pixels are judged by the rule in render/cases/README.md.
static errors count_errors(renderer *r, const scene *s, const scene_image *answer) {
    render_frame frame = plain_frame(s, 0);
    frame.ambient = 0;
    frame.exposure_ev100 = 15;
    frame.shadows = GNR_SHADOWS_CASCADES;
    scene_image on = draw_frame(r, &frame);
    frame.shadows = GNR_SHADOWS_OFF;
    scene_image off = draw_frame(r, &frame);
    errors e = {0};
    for (size_t i = 0; i < picture_area(answer); i++) {
        const uint8_t *rgb = on.pixels + 4 * i, wanted = answer->pixels[4 * i];
        e.judged += wanted != ANSWER_UNJUDGED;
        e.leaks += wanted == ANSWER_DARK && (rgb[0] > 2 || rgb[1] > 2 || rgb[2] > 2);
        e.specks += wanted == ANSWER_CLEAR && picture_change(&on, &off, i) > 1;
    }
    free(on.pixels);
    free(off.pixels);
    return e;
}

// Prints the table in docs/performance.md. A map must get the plain cases right, and none badly wrong.
TEST(sun_cases) {
    need_raster();
    static const struct {
        const char *name;
        double allowed; // It is a fraction of the pixels that are judged.
    } cases[] = {{"alpha-cutout", 0},
                 {"coarse-terminator", 0.015},
                 {"contact", 0.015},
                 {"crate-on-smooth-slab", 0},
                 {"grazing-sun", 0.001},
                 {"millimetre-units", 0},
                 {"orthographic", 0},
                 {"scaled-nodes", 0},
                 {"sealed-room-of-smooth-slabs", 0},
                 {"sealed-room-smooth-normals", 0.03},
                 {"sealed-room", 0.005},
                 {"silhouette-fringe", 0},
                 {"single-sided", 0},
                 {"sphere-sun", 0},
                 {"terminator-behind-front-face", 0},
                 {"terminator-in-shadow", 0.001},
                 {"tiny-units", 0},
                 {"twin-faces-grazing", 0},
                 {"twin-faces", 0},
                 {"zero-area-triangles", 0}};
    print_message("| Case | Pixels judged | Leak light | Lack light |\n");
    bool is_fair = true;
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        char path[256];
        snprintf(path, sizeof path, "tests/render/cases/%s.glb", cases[i].name);
        scene s = load_model(path);
        memcpy(strrchr(path, '.'), ".png", sizeof ".png");
        scene_image answer = picture_read(path);
        gnr_renderer_desc setup = plain_setup(answer.width, answer.height, 1);
        renderer *r = start_renderer(&s, &setup);
        errors e = count_errors(r, &s, &answer);
        print_message("| `%s` | %zu | %zu | %zu |\n", cases[i].name, e.judged, e.leaks, e.specks);
        is_fair &= (double)(e.leaks + e.specks) <= cases[i].allowed * (double)e.judged;
        render_destroy(r);
        free(answer.pixels);
        scene_free(&s);
    }
    assert_true(is_fair);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_takes_no_rays_and_a_lamp_keeps_its_own),
        cmocka_unit_test(an_instance_can_opt_out_of_both_kinds),
        cmocka_unit_test(a_sheet_that_turns_translucent_is_lit_from_behind),
        cmocka_unit_test(an_edge_holds_still_while_the_camera_moves),
        cmocka_unit_test(sun_cases),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_vulkan_device, close_test_device);
}
