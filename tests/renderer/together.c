// Tests that outputs which share a frame have the bytes that each has alone, and share its rays.
#include "still_life.h"

#include "sky/map.h"

typedef struct pair {
    renderer *together, *alone;
} pair;

static pair start_pair(const scene *s, gnr_renderer_desc setup) {
    return (pair){start_renderer(s, &setup), start_renderer(s, &setup)};
}

static void end_pair(pair p) {
    render_destroy(p.together);
    render_destroy(p.alone);
}

static render_frame frame_of_everything(const scene *s) {
    render_frame frame = plain_frame(s, 0);
    frame.planes = planes_in_all_formats(offered_outputs());
    frame.penumbra_rays = 8;
    frame.sky_rays = 3;
    frame.shown_light = 1;
    frame.antialiases_shadows = !is_lavapipe();
    frame.forgets_culling = true;
    return frame;
}

static void assert_alone_matches(pair p, render_frame frame, plane_set planes) {
    frame.planes = planes;
    submit_frame(p.alone, &frame);
    assert_planes_match(p.together, p.alone, planes);
}

static void assert_each_output_matches(pair p, render_frame frame) {
    submit_frame(p.together, &frame);
    for (uint32_t output = 1; output < ALL_OUTPUTS; output <<= 1)
        if (frame_shows(&frame, output))
            assert_alone_matches(p, frame, planes_in_all_formats(output));
}

TEST(each_plane_has_the_bytes_that_it_has_alone) {
    scene s = still_life();
    render_frame frame = frame_of_everything(&s);
    pair p = start_pair(&s, still_setup(4));
    submit_frame(p.together, &frame);
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++)
        if (has_plane(frame.planes, plane))
            assert_alone_matches(p, frame, (plane_set)1 << plane);
    end_pair(p);
    scene_free(&s);
}

TEST(outputs_are_as_alone_at_other_samples_and_where_glass_counts) {
    scene s = still_life();
    for (uint32_t samples = 1; samples <= 16; samples *= 4) {
        if (is_lavapipe() && samples != 4)
            continue;
        render_frame frame = frame_of_everything(&s);
        frame.counts_glass = true;
        pair p = start_pair(&s, still_setup(samples));
        assert_each_output_matches(p, frame);
        end_pair(p);
    }
    scene_free(&s);
}

// This map is bright on one side, so the picture's rays are uneven and cannot serve the sky's share.
static void give_map(scene *s) {
    float colors[8 * 4][3];
    for (uint32_t i = 0; i < COUNT_OF(colors); i++)
        kit_store(colors[i], paint_grey(i % 8 < 3 ? 1 : 0.1));
    sky_source source = sky_source_of_floats(*colors, 8, 4);
    failure why;
    s->sky.map = s->sky_map = sky_map_create(&source, 1, &why);
    assert_true(sky_map_is_shown(s->sky_map));
}

// The picture traces both sides of a thin surface, no light for an unlit one, and three colours behind a
// tint.
TEST(shares_are_as_alone_where_the_picture_needs_other_rays) {
    scene s;
    kit k = still_life_begin(&s);
    s.materials[s.instances[0].material].catches_shadows = true;
    s.materials[s.instances[1].material].unlit = true;
    if (!is_lavapipe()) {
        s.materials[s.material_count - 2].diffuse_transmission = 0.5f;
        kit_last_material(&k)->transmission = 1;
    }
    still_life_finish(&k);
    give_map(&s);
    render_frame frame = frame_of_everything(&s);
    frame.planes &= ~planes_in_all_formats(SHOW_LABELS);
    frame.background = GNR_BACKGROUND_TRANSPARENT;
    pair p = start_pair(&s, still_setup(4));
    assert_each_output_matches(p, frame);
    frame.ambient = 0;
    if (!is_lavapipe())
        assert_each_output_matches(p, frame);
    end_pair(p);
    scene_free(&s);
}

static gnr_stats stats_of(renderer *r, render_frame frame, uint32_t outputs) {
    show_only(&frame, outputs);
    submit_frame(r, &frame);
    return finish_frame(r);
}

TEST(all_the_outputs_trace_the_shadow_rays_of_the_picture_alone) {
    scene s = still_life();
    render_frame frame = frame_of_everything(&s);
    for (uint32_t samples = 4; samples <= (is_lavapipe() ? 4 : 16); samples *= 4) {
        gnr_renderer_desc setup = still_setup(samples);
        renderer *r = start_renderer(&s, &setup);
        gnr_stats alone = stats_of(r, frame, GNR_OUTPUT_PICTURE), all = stats_of(r, frame, offered_outputs());
        assert_true(alone.shadow_rays > STILL_AREA / 2 && alone.sky_rays > STILL_AREA / 2);
        assert_int_equal(all.shadow_rays, alone.shadow_rays);
        assert_int_equal(all.sky_rays, alone.sky_rays);
        assert_int_equal(all.covered_pixels, alone.covered_pixels);
        assert_int_equal(stats_of(r, frame, GNR_OUTPUT_SHADOW | SHOW_LABELS).sky_rays, 0);
        render_destroy(r);
    }
    scene_free(&s);
}

int run_together_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_plane_has_the_bytes_that_it_has_alone),
        cmocka_unit_test(outputs_are_as_alone_at_other_samples_and_where_glass_counts),
        cmocka_unit_test(shares_are_as_alone_where_the_picture_needs_other_rays),
        cmocka_unit_test(all_the_outputs_trace_the_shadow_rays_of_the_picture_alone),
    };
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
