// What the CPU device refuses to do, and the memory that it does without.
#include "tabletop.h"

static void assert_refused(const scene *s, gnr_renderer_desc setup, const char *cause) {
    failure why;
    assert_null(render_create(test_device, s, &setup, &why));
    if (!strstr(why.message, cause) || !strstr(why.message, "Vulkan"))
        fail_msg("\"%s\" does not say \"%s\" and \"Vulkan\"", why.message, cause);
}

TEST(what_needs_vulkan_is_refused_by_name) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    render_frame frame = tabletop_finish(&k), mapped = frame, costly = frame;
    gnr_renderer_desc setup = tabletop_setup(1), wrong = setup;
    for (wrong.tracer = GNR_TRACER_BEAM; wrong.tracer <= GNR_TRACER_PIPELINE; wrong.tracer++)
        assert_refused(&s, wrong, tracer_word(wrong.tracer));
    wrong = setup;
    wrong.visibility = GNR_VISIBILITY_RASTER;
    assert_refused(&s, wrong, "raster");

    renderer *r = start_renderer(&s, &setup);
    mapped.shadows = GNR_SHADOWS_CASCADES;
    assert_draw_fails(r, &mapped, "cascades");
    show_only(&costly, GNR_OUTPUT_COST);
    assert_draw_fails(r, &costly, "cost");
    shot got = tabletop_draw(r, &frame);
    assert_grey(got, 0, 0.5);
    render_destroy(r);
    scene_free(&s);
}

// It ends the kit, and frees its scene.
static gnr_stats measure(kit *k) {
    render_frame frame = tabletop_finish(k);
    gnr_renderer_desc setup = tabletop_setup(4);
    renderer *r = start_renderer(k->scene, &setup);
    submit_frame(r, &frame);
    gnr_stats stats;
    failure why;
    assert_true(render_finish(r, &stats, &why));
    render_destroy(r);
    scene_free(k->scene);
    return stats;
}

static uint64_t total_bytes(const gnr_stats *stats) {
    uint64_t total = 0;
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        total += stats->memory_bytes[use];
    return total;
}

// The scene always has as many panes, and those that are not `seen` lie under the floor.
static gnr_stats measure_panes(uint32_t seen) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    for (uint32_t i = 0; i < 64; i++) {
        scene_material *pane = tabletop_sheet(&k, -3, 3, 0.01 * ((double)seen - i - 0.5), paint_grey(1));
        pane->alpha = SCENE_ALPHA_BLEND;
        pane->base_color[3] = 0.01f;
    }
    return measure(&k);
}

TEST(memory_does_not_grow_with_layers_of_glass) {
    gnr_stats one = measure_panes(1), all = measure_panes(64);
    assert_int_equal(one.glass_passes, 1);
    assert_int_equal(all.glass_passes, 64);
    assert_int_equal(total_bytes(&all) - all.memory_bytes[GNR_MEMORY_TREES],
                     total_bytes(&one) - one.memory_bytes[GNR_MEMORY_TREES]);
}

static uint64_t bytes_of_balls(uint32_t count) {
    scene s;
    kit k = tabletop_begin(&s);
    shape_sphere(&k.shape, 0.1, 128, 64);
    uint32_t mesh = kit_mesh(&k, SHAPE_NORMALS), material = kit_material(&k, paint_grey(1), 1);
    for (uint32_t i = 0; i < count; i++)
        kit_place(&k, mesh, material, shape_placed((dvec3){0.02 * i - 1, 0, 0}, i, 1));
    gnr_stats stats = measure(&k);
    return total_bytes(&stats);
}

// The ball's indices alone take 190 kB.
TEST(instances_stay_instances) {
    uint64_t few = bytes_of_balls(2);
    assert_in_range(bytes_of_balls(102), few, few + 100 * (uint64_t)2048);
}

static uint64_t bytes_with_texture(uint32_t side, scene_mipmaps mipmaps, scene_alpha alpha) {
    scene s;
    kit k = tabletop_begin(&s);
    *scene_add_image(&s) = picture_new(side, side);
    scene_material *m = tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    m->alpha = alpha;
    m->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    m->textures[SCENE_SLOT_BASE_COLOR].mipmaps = mipmaps;
    memset(s.images->pixels, 255, 2 * picture_area(s.images));
    gnr_stats stats = measure(&k);
    return total_bytes(&stats);
}

static uint64_t bytes_of_texture(scene_mipmaps mipmaps, scene_alpha alpha) {
    return bytes_with_texture(512, mipmaps, alpha) - bytes_with_texture(2, mipmaps, alpha);
}

// The smaller levels take a third as much as level 0, and a cut-out's rays read a byte for each texel.
TEST(level_0_of_a_texture_is_not_copied) {
    const uint64_t level_0 = 4 * (uint64_t)512 * 512;
    assert_int_equal(bytes_of_texture(SCENE_MIPMAPS_NONE, SCENE_ALPHA_OPAQUE), 0);
    assert_in_range(bytes_of_texture(SCENE_MIPMAPS_LINEAR, SCENE_ALPHA_OPAQUE), level_0 / 4, level_0 / 3);
    assert_in_range(bytes_of_texture(SCENE_MIPMAPS_NONE, SCENE_ALPHA_MASK), 0, level_0 / 4);
}

// Embree gets such a scene scaled down, which must leave room for the small triangles.
TEST(a_vast_sheet_does_not_hide_a_small_one) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    tabletop_sheet(&k, -1.07, -0.93, 1, paint_grey(0.25));
    tabletop_sheet(&k, 1e14, 9e14, -1, paint_grey(1));
    render_frame frame = tabletop_finish(&k);
    shot got = tabletop_draw_once(&s, tabletop_setup(1), &frame);
    assert_grey(got, -1, 0.25);
    assert_grey(got, 0, 0);
    assert_grey(got, 1, 0.5);
    scene_free(&s);
}

static int open_cpu_device(void **state) {
    (void)state;
    reopen_cpu_device(1);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_needs_vulkan_is_refused_by_name),
        cmocka_unit_test(memory_does_not_grow_with_layers_of_glass),
        cmocka_unit_test(instances_stay_instances),
        cmocka_unit_test(level_0_of_a_texture_is_not_copied),
        cmocka_unit_test(a_vast_sheet_does_not_hide_a_small_one),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_cpu_device, close_test_device);
}
