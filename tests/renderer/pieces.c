// Tests that a frame which is drawn in regions and batches of lights has the bytes of one that is drawn
// whole.
#include "series.h"
#include "tabletop.h"

#include "render/vulkan/device/queue.h"
#include "render/vulkan/vulkan.h"

#define BUDGET GNR_MIN_MEMORY_BUDGET

// The last tiles of a picture are partial, but every region's area is a multiple of this squared.
#define SIDE_STEP 4

typedef struct recipe {
    const char *name;
    uint32_t width, height, samples;
    bool has_panes, has_leaves;
    float sun_radius, lamp_radius;
    uint32_t lamps;
    bool needs_batches, has_edges;
} recipe;

// What the progress callback has been told about one frame.
typedef struct watch {
    double area, done;
    uint32_t calls, rises, last_call; // The callback cancels the frame at `last_call`, unless that is 0.
    bool has_fallen, saw_batch;
} watch;

typedef struct drawn {
    scene_image picture;
    float *linear;
    gnr_stats stats;
    plane_set planes;
    bool has_cascades;
} drawn;

static bool take_progress(void *user, double done) {
    watch *w = user;
    w->has_fallen |= !(done >= w->done && done <= 1);
    w->rises += done > w->done;
    w->saw_batch |= fabs(remainder(done * w->area, SIDE_STEP * SIDE_STEP)) > 1e-3;
    w->done = done;
    return ++w->calls != w->last_call;
}

static affine scattered(uint32_t seed, uint32_t i, double height) {
    dvec3 place = {8 * paint_chance(seed, 3 * i) - 4, height, 8 * paint_chance(seed, 3 * i + 1) - 4};
    return shape_placed(place, 6 * paint_chance(seed, 3 * i + 2), 1);
}

static void add_cards(kit *k, uint32_t material, uint32_t count) {
    kit_last_material(k)->alpha = SCENE_ALPHA_BLEND;
    shape_plane(&k->shape, 1.3, 0.9);
    uint32_t mesh = kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS);
    for (uint32_t i = 0; i < count; i++)
        kit_place(k, mesh, material, scattered(material, i, 1.1 + 0.07 * i));
}

// Boxes, cards and their shadows lie all over the picture, so that every cut crosses some. The sky shows too.
static scene build(const recipe *c) {
    scene s;
    kit k = kit_begin(&s);
    kit_sun(&k, (dvec3){1, -1.5, 0.6}, paint_grey(1), 2);
    s.lights[0].size = c->sun_radius;
    for (uint32_t i = 0; i < c->lamps; i++) {
        // Lamps under the ground take as much memory as the others, but far fewer rays.
        dvec3 place = {8 * paint_chance(1, i) - 4, i < 3 || i % 9 == 1 ? 2.5 : -1,
                       8 * paint_chance(2, i) - 4};
        kit_lamp_at(&k, place, paint_hue(0.37 * i), 30 / (3 + c->lamps / 9.0), i % 4 ? INFINITY : 4);
        s.lights[s.light_count - 1].size = i % 36 == 1 ? c->lamp_radius : 0;
    }
    kit_ground(&k, 5, paint_grey(0.7));
    shape_box(&k.shape, (dvec3){-0.3, 0, -0.2}, (dvec3){0.3, 1, 0.2});
    uint32_t box = kit_mesh(&k, SHAPE_NORMALS), red = kit_material(&k, (dvec3){0.8, 0.2, 0.1}, 0.4);
    for (uint32_t i = 0; i < 12; i++)
        kit_place(&k, box, red, scattered(99, i, 0));
    if (c->has_panes) {
        add_cards(&k, kit_material(&k, (dvec3){0.2, 0.5, 1}, 0.3), 5);
        kit_last_material(&k)->base_color[3] = 0.4f;
    }
    if (c->has_leaves) {
        add_cards(&k, add_cutout_material(&k, 0), 8);
        uint8_t *texels = s.images[s.image_count - 1].pixels;
        for (size_t i = 0; i < picture_area(&s.images[s.image_count - 1]); i++)
            texels[4 * i + 3] = texels[4 * i + 3] < 128 ? 0 : 255;
    }
    finish_with_camera(&k, (dvec3){1, 7, 5}, (dvec3){0, 0, 0});
    return s;
}

static render_frame frame_of(const scene *s, uint32_t show) {
    render_frame frame = plain_frame(s, 0);
    frame.exposure_ev100 = 0;
    show_only(&frame, show);
    frame.penumbra_rays = 8;
    keep_floats(&frame);
    frame.forgets_culling = true;
    return frame;
}

static drawn draw(renderer *r, render_frame frame, watch *w) {
    frame.progress = w ? take_progress : NULL;
    frame.user = w;
    drawn d = {.picture = draw_frame(r, &frame),
               .planes = frame.planes,
               .has_cascades = frame.shadows == GNR_SHADOWS_CASCADES};
    d.linear = zeroed(picture_area(&d.picture), 4 * sizeof(float));
    failure why;
    if (!read_floats(r, d.linear, &why) || !render_finish(r, &d.stats, &why))
        fail_msg("%s", why.message);
    return d;
}

static void release(drawn d) {
    free(d.picture.pixels);
    free(d.linear);
}

static void assert_same(const char *name, const drawn *got, const drawn *wanted) {
    size_t area = picture_area(&wanted->picture);
    assert_true(pictures_agree(name, &got->picture, &wanted->picture, 0, 0));
    assert_memory_equal(got->picture.pixels, wanted->picture.pixels, 4 * area);
    assert_true(memcmp(got->linear, wanted->linear, 4 * sizeof(float) * area) == 0);
    assert_int_equal(got->stats.covered_pixels, wanted->stats.covered_pixels);
}

// Returns the bytes that a budget covers. It leaves out the targets if they include the rasteriser's images
// or shadow maps, and otherwise the planes that stay on the device, which may take twice as much again.
static uint64_t working_bytes(const drawn *d, const gnr_renderer_desc *setup) {
    const uint64_t *bytes = d->stats.memory_bytes;
    bool has_images = setup->visibility == GNR_VISIBILITY_RASTER || d->has_cascades;
    uint64_t targets = has_images ? 0 : bytes[GNR_MEMORY_TARGETS];
    uint64_t room = 2 * setup->memory_budget;
    for (uint32_t number = 0; number < PLANE_COUNT && targets > 0; number++) {
        uint64_t plane = plane_pixel_bytes(number) * picture_area(&d->picture);
        if (has_plane(d->planes, number) &&
            (setup->memory_budget == 0 || (plane <= setup->memory_budget && plane <= room))) {
            targets -= plane;
            room -= plane;
        }
    }
    return targets + bytes[GNR_MEMORY_LISTS] + bytes[GNR_MEMORY_MASK];
}

// Returns what a frame of one tile takes. That is a few records, and on lavapipe some memory for each core,
// which no budget covers. Labels have a view of their own, with as much again.
static uint64_t allowance(bool has_labels) {
    static uint64_t bytes[2];
    if (bytes[has_labels] > 0)
        return bytes[has_labels];
    scene s = build(&(recipe){0});
    gnr_renderer_desc setup = plain_setup(16, 16, 4);
    renderer *r = start_renderer(&s, &setup);
    drawn least = draw(r, frame_of(&s, GNR_OUTPUT_PICTURE | (has_labels ? GNR_OUTPUT_DEPTH : 0)), NULL);
    bytes[has_labels] = working_bytes(&least, &setup);
    render_destroy(r);
    release(least);
    scene_free(&s);
    return bytes[has_labels];
}

static void assert_pieces_match(const recipe *c, gnr_renderer_desc setup, const render_frame *frames,
                                uint32_t count, const scene *s) {
    renderer *unbounded = start_renderer(s, &setup);
    setup.memory_budget = BUDGET;
    renderer *bounded = start_renderer(s, &setup);
    for (uint32_t i = 0; i < count; i++) {
        watch w = {.area = c->width * c->height};
        drawn whole = draw(unbounded, frames[i], NULL), cut = draw(bounded, frames[i], &w);
        assert_same(path_name(c->name, &setup), &cut, &whole);
        assert_planes_match(bounded, unbounded, frames[i].planes);
        assert_true(w.rises > 0 && !w.has_fallen);
        assert_true(w.saw_batch || !c->needs_batches);
        assert_in_range(working_bytes(&cut, &setup), 1,
                        BUDGET + allowance(frame_shows(&frames[i], SHOW_LABELS)));
        release(whole);
        release(cut);
    }
    render_destroy(bounded);
    render_destroy(unbounded);
}

typedef uint32_t path_lister(gnr_renderer_desc setup, gnr_renderer_desc paths[MAX_PATHS]);

static void assert_picture_matches(recipe c, path_lister *list_paths) {
    scene s = build(&c);
    render_frame frame = frame_of(&s, GNR_OUTPUT_PICTURE);
    frame.antialiases_shadows = c.has_edges;
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = list_paths(plain_setup(c.width, c.height, c.samples), paths); i < count; i++)
        assert_pieces_match(&c, paths[i], &frame, 1, &s);
    scene_free(&s);
}

TEST(regions_change_no_byte) {
    assert_picture_matches((recipe){"regions", 164, 124, 4, .lamps = 3}, offered_paths);
}

// Neither the picture nor one row of its tiles fits in the budget.
TEST(a_wide_picture_is_gathered_in_host_memory) {
    assert_picture_matches((recipe){"wide", 4100, 68, .samples = 1}, offered_visibilities);
}

// The lamps crowd one corner, so a region that suits the rest of the picture is far too large there.
TEST(a_budget_holds_where_the_lamps_are_thickest) {
    recipe c = {"crowded", 500, 420, .samples = 4};
    scene s = build(&c);
    kit k = {.scene = &s};
    for (uint32_t i = 0; i < 600; i++)
        kit_lamp_at(&k, (dvec3){1 + 0.001 * i, 0.2, 1}, paint_hue(0.37 * i), 0.002, 0.4);
    scene_place(&s);
    render_frame frame = frame_of(&s, GNR_OUTPUT_PICTURE);
    assert_pieces_match(&c, plain_setup(c.width, c.height, c.samples), &frame, 1, &s);
    scene_free(&s);
}

TEST(regions_and_batches_change_no_byte_of_the_sky) {
    const recipe recipes[] = {{"sky", 164, 124, 4, .has_panes = true, .lamps = 3},
                              {"batched-sky", 100, 36, 4, .lamps = 996, .needs_batches = true}};
    for (const recipe *c = recipes; c < recipes + COUNT_OF(recipes); c++) {
        scene s = build(c);
        s.sky = (scene_sky){.zenith = {0.1f, 0.2f, 0.4f}, .horizon = {0.5f, 0.5f, 0.5f}};
        s.fill = (scene_fill){.luminance = {0.1f, 0.2f, 0.1f}, .contact_reach = 0.5f};
        render_frame frames[] = {frame_of(&s, GNR_OUTPUT_PICTURE), frame_of(&s, GNR_OUTPUT_SKY)};
        frames[0].sky_rays = frames[1].sky_rays = GNR_REAL_TIME_SKY_RAYS;
        assert_pieces_match(c, plain_setup(c->width, c->height, c->samples), frames, c->needs_batches ? 1 : 2,
                            &s);
        scene_free(&s);
    }
}

TEST(regions_change_no_byte_of_glass) {
    assert_picture_matches((recipe){"glass", 148, 100, 4, .has_panes = true, .lamps = 3},
                           offered_visibilities);
}

TEST(regions_change_no_byte_of_blended_outlines) {
    assert_picture_matches((recipe){"leaves", 148, 100, 4, .has_leaves = true}, offered_visibilities);
}

TEST(regions_change_no_byte_of_a_penumbra) {
    assert_picture_matches((recipe){"soft", 164, 124, 4, .sun_radius = 0.1f}, offered_visibilities);
}

// A GPU traces a view of this size in larger tasks than it would a view of the size of one region.
TEST(regions_change_no_byte_of_a_larger_views_penumbrae) {
    assert_picture_matches(
        (recipe){"larger", 356, 196, 1, .sun_radius = 0.3f, .lamp_radius = 0.3f, .lamps = 2},
        offered_visibilities);
}

TEST(batches_of_lamps_change_no_byte) {
    assert_picture_matches(
        (recipe){"lamps", 100, 36, 4, .lamps = 996, .needs_batches = true, .has_edges = true},
        offered_visibilities);
}

TEST(everything_at_once_changes_no_byte_on_any_path) {
    recipe c = {"everything",
                100,
                36,
                4,
                .has_panes = true,
                .has_leaves = true,
                .sun_radius = 0.3f,
                .lamp_radius = 0.2f,
                .lamps = 198,
                .needs_batches = true,
                .has_edges = true};
    assert_picture_matches(c, offered_paths);
}

static void assert_outputs_match(recipe c, gnr_visibility visibility) {
    scene s = build(&c);
    // Rays in other packets take other steps, so the cost may differ.
    const uint32_t all = ALL_OUTPUTS & ~SHOW_COST;
    render_frame frames[] = {frame_of(&s, all), frame_of(&s, GNR_OUTPUT_LIGHT), frame_of(&s, all),
                             frame_of(&s, GNR_OUTPUT_PICTURE)};
    // This lamp is above the ground, in a later batch if there is one.
    frames[1].shown_light = frames[2].shown_light = c.lamps / 18 * 9 + 2;
    frames[2].background = GNR_BACKGROUND_TRANSPARENT;
    frames[2].counts_glass = true;
    frames[3].shadows =
        render_describe_device(test_device)->has_raster ? GNR_SHADOWS_CASCADES : GNR_SHADOWS_OFF;
    gnr_renderer_desc setup = plain_setup(c.width, c.height, c.samples);
    setup.visibility = visibility;
    assert_pieces_match(&c, setup, frames, COUNT_OF(frames), &s);
    scene_free(&s);
}

TEST(regions_change_no_byte_of_the_other_outputs) {
    assert_outputs_match((recipe){"outputs", 164, 124, 4, .has_panes = true, .lamps = 3},
                         GNR_VISIBILITY_TRACED);
}

TEST(batches_change_no_byte_of_the_other_outputs) {
    bool has_raster = render_describe_device(test_device)->has_raster;
    assert_outputs_match((recipe){"batched-outputs", 100, 36, 4, .lamps = 996, .needs_batches = true},
                         has_raster ? GNR_VISIBILITY_RASTER : GNR_VISIBILITY_TRACED);
}

// The device pretends that its largest buffer is smaller than the picture's visibility buffer.
TEST(a_budget_beyond_the_devices_limits_still_draws) {
    recipe c = {"huge-budget", 308, 204, .samples = 4};
    scene s = build(&c);
    gnr_renderer_desc setup = plain_setup(c.width, c.height, c.samples);
    renderer *r = start_renderer(&s, &setup);
    drawn whole = draw(r, frame_of(&s, GNR_OUTPUT_PICTURE), NULL);
    render_destroy(r);

    VkDeviceSize *limit = &vulkan_get_queue(test_device->vulkan)->g.properties13.maxBufferSize, real = *limit;
    *limit = 3 * BUDGET / 2;
    setup.memory_budget = UINT64_MAX;
    r = start_renderer(&s, &setup);
    drawn cut = draw(r, frame_of(&s, GNR_OUTPUT_PICTURE), NULL);
    render_destroy(r);
    *limit = real;
    assert_same(c.name, &cut, &whole);
    assert_in_range(working_bytes(&cut, &setup), 1, 3 * BUDGET / 2 + allowance(false));
    release(whole);
    release(cut);
    scene_free(&s);
}

// The frame is cancelled at each of its first calls, which come between layers, batches and regions.
static void assert_cancelling_leaves_no_trace(recipe c, uint32_t calls) {
    scene s = build(&c);
    gnr_renderer_desc paths[MAX_PATHS], setup = plain_setup(c.width, c.height, c.samples);
    setup.memory_budget = BUDGET;
    for (uint32_t i = 0, count = offered_visibilities(setup, paths); i < count; i++) {
        renderer *r = start_renderer(&s, &paths[i]);
        render_frame frame = frame_of(&s, GNR_OUTPUT_PICTURE), cancelled = frame;
        drawn before = draw(r, frame, NULL);
        for (uint32_t call = 1; call <= calls; call++) {
            watch w = {.last_call = call};
            cancelled.exposure_ev100 = 2;
            cancelled.progress = take_progress;
            cancelled.user = &w;
            assert_draw_fails(r, &cancelled, "the frame was cancelled");
            assert_int_equal(w.calls, call);
            drawn after = draw(r, frame, NULL);
            assert_same(path_name(c.name, &paths[i]), &after, &before);
            release(after);
        }
        release(before);
        render_destroy(r);
    }
    scene_free(&s);
}

TEST(a_cancelled_frame_fails_and_the_next_is_right) {
    assert_cancelling_leaves_no_trace((recipe){"cancelled", 148, 100, 4, .has_leaves = true}, 3);
}

TEST(a_frame_is_cancelled_between_batches) {
    assert_cancelling_leaves_no_trace((recipe){"cancelled-batch", 100, 36, 4, .lamps = 996}, 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_change_no_byte),
        cmocka_unit_test(a_wide_picture_is_gathered_in_host_memory),
        cmocka_unit_test(regions_and_batches_change_no_byte_of_the_sky),
        cmocka_unit_test(regions_change_no_byte_of_glass),
        cmocka_unit_test(regions_change_no_byte_of_blended_outlines),
        cmocka_unit_test(regions_change_no_byte_of_a_penumbra),
        cmocka_unit_test(regions_change_no_byte_of_a_larger_views_penumbrae),
        cmocka_unit_test(batches_of_lamps_change_no_byte),
        cmocka_unit_test(regions_change_no_byte_of_the_other_outputs),
        cmocka_unit_test(a_cancelled_frame_fails_and_the_next_is_right),
        cmocka_unit_test(a_series_fails_if_any_frame_is_inexact),
        cmocka_unit_test(a_budget_beyond_the_devices_limits_still_draws),
        cmocka_unit_test(a_budget_holds_where_the_lamps_are_thickest),
        cmocka_unit_test(everything_at_once_changes_no_byte_on_any_path),
        cmocka_unit_test(batches_change_no_byte_of_the_other_outputs),
        cmocka_unit_test(a_frame_is_cancelled_between_batches),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_vulkan_device, close_test_device);
}
