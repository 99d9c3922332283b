// What the library asks of Vulkan: its pipelines, barriers, labels and names. The mock device checks the
// order of every command in all of these cases.
#include "base/random.h"
#include "churn.h"

#include "world/world.h"

#define EACH_TRACER(tracer) \
    for (gn_tracer tracer = GN_TRACER_BEAM; (tracer) <= GN_TRACER_PIPELINE; (tracer)++)

static const frame_plan plain_frame = {.features = GN_FEATURE_DEPTH,
                                       .width = 1920,
                                       .height = 1080,
                                       .penumbra_rays = 32,
                                       .has_hard_lights = true};

static game open_game(gn_tracer tracer, uint32_t samples, bool is_lavapipe) {
    game g = {0};
    gn_context_desc desc = mock_open();
    mock.is_lavapipe = is_lavapipe;
    assert_ok(game_open(&g, &desc, tracer, samples));
    return g;
}

static uint32_t draw_bits(rng *random) {
    return (uint32_t)(rng_next(random) >> 32);
}

// Sizes and counts of rays are spread evenly over their logarithms.
static uint32_t draw_count(rng *random, uint32_t bits) {
    uint32_t most = 1u << rng_below(random, bits + 1);
    return most - rng_below(random, most) / 2;
}

static frame_plan draw_plan(rng *random, uint32_t features) {
    frame_plan plan = {.features = draw_bits(random) & features};
    plan.width = draw_count(random, 11);
    plan.height = plan.width * 9 / 16 + 1;
    plan.penumbra_rays = draw_count(random, 10);
    plan.has_hard_lights = draw_bits(random) % 4 > 0;
    plan.choices = draw_bits(random);
    plan.focus = draw_bits(random) % 4 > 0 ? 0 : draw_bits(random) % 100000;
    return plan;
}

static void assert_nothing_compiles(game *g, uint32_t features, rng *random, uint32_t frames) {
    assert_ok(game_prepare(g, features));
    uint32_t prepared = mock.pipelines;
    for (uint32_t i = 0; i < frames; i++) {
        frame_plan plan = draw_plan(random, features);
        // This stands for a mesh whose BVH is of any depth.
        g->world->mesh_levels = draw_count(random, 6);
        assert_ok(game_draw(g, &plan));
        if (mock.pipelines != prepared)
            fail_msg("features %#x of %#x compile %s, at %u x %u with %u rays", plan.features, features,
                     mock.last_name, plan.width, plan.height, plan.penumbra_rays);
    }
    gn_stats stats = gn_default_stats();
    assert_ok(gn_get_stats(g->view, &stats));
    assert_int_equal(stats.pipelines, prepared);
    assert_int_equal(mock.pipelines, prepared);
    assert_int_equal(mock.unnamed, 0);
    game_close(g);
}

TEST(no_frame_compiles_once_every_feature_is_prepared) {
    rng random = {1};
    game g = open_game(GN_TRACER_BEAM, 4, false);
    assert_nothing_compiles(&g, EVERY_FEATURE, &random, 1000);
}

TEST(no_frame_compiles_once_its_own_features_are_prepared) {
    rng random = {2};
    for (uint32_t i = 0; i < 72; i++) {
        game g = open_game(GN_TRACER_BEAM + i % 3, i & 1 ? 4 : 1, i & 2);
        uint32_t features = (draw_bits(&random) & EVERY_FEATURE & ~(uint32_t)INPUT_FEATURES) | 1u << i / 12;
        assert_nothing_compiles(&g, features, &random, 100);
    }
}

TEST(no_count_of_penumbra_rays_compiles) {
    frame_plan plan = plain_frame;
    plan.features |= GN_FEATURE_SOFT_LIGHTS;
    EACH_TRACER(tracer) {
        game g = open_game(tracer, 1, false);
        assert_ok(game_prepare(&g, plan.features));
        uint32_t prepared = mock.pipelines;
        for (plan.penumbra_rays = 1; plan.penumbra_rays <= GN_MAX_PENUMBRA_RAYS; plan.penumbra_rays++)
            assert_ok(game_draw(&g, &plan));
        assert_ok(game_prepare(&g, plan.features));
        assert_int_equal(mock.pipelines, prepared);
        game_close(&g);
    }
}

TEST(deforming_is_prepared_without_an_input) {
    frame_plan plan = plain_frame;
    plan.features = GN_FEATURE_DEFORMING;
    EACH_TRACER(tracer) {
        game g = open_game(tracer, 1, false);
        assert_ok(game_prepare(&g, plan.features));
        uint32_t prepared = mock.pipelines;
        assert_ok(game_draw(&g, &plan));
        assert_int_equal(mock.pipelines, prepared);
        game_close(&g);
    }
}

static uint64_t hash_kernels_of(gn_tracer tracer, const frame_plan *plan, const gn_prepare_desc *desc) {
    game g = open_game(tracer, 4, false);
    if (desc)
        assert_ok(gn_prepare_pipelines(g.view, desc));
    for (g.world->mesh_levels = 4; g.world->mesh_levels < 30; g.world->mesh_levels += 8)
        assert_ok(game_draw(&g, plan));
    game_close(&g);
    return mock.bound_kernels;
}

TEST(a_usual_frame_runs_the_kernels_that_it_would_unprepared) {
    frame_plan plan = plain_frame;
    gn_prepare_desc desc = gn_default_prepare();
    desc.features = plan.features |= GN_FEATURE_SOFT_LIGHTS | GN_FEATURE_SKY | GN_FEATURE_TRACED_VISIBILITY;
    desc.features |= GN_FEATURE_CUTOUTS | GN_FEATURE_TRANSLUCENCY | GN_FEATURE_THIN;
    desc.penumbra_rays = plan.penumbra_rays = 12;
    EACH_TRACER(tracer) {
        assert_int_equal(hash_kernels_of(tracer, &plan, &desc), hash_kernels_of(tracer, &plan, NULL));
    }
}

static uint32_t looped_tasks;

static void run_backward(void *user, uint32_t count, void (*task)(void *data, uint32_t index), void *data) {
    (void)user;
    for (looped_tasks += count; count > 0; count--)
        task(data, count - 1);
}

TEST(the_hosts_job_system_compiles) {
    game g = {0};
    gn_context_desc desc = mock_open();
    desc.parallel_loop = run_backward;
    desc.build_threads = 4;
    assert_ok(game_open(&g, &desc, GN_TRACER_BEAM, 1));
    assert_ok(game_prepare(&g, GN_FEATURE_DEPTH));
    assert_true(looped_tasks > 1);
    assert_int_equal(looped_tasks, mock.pipelines);
    game_close(&g);
}

// docs/streaming.md gives these counts.
TEST(a_host_pays_only_for_its_features) {
    const uint32_t usual = GN_FEATURE_CUTOUTS | GN_FEATURE_SOFT_LIGHTS | GN_FEATURE_DEFORMING;
    const struct {
        uint32_t features, least_pixels, pipelines[2];
    } hosts[] = {{0, 1280 * 720, {6, 4}},
                 {usual, 1280 * 720, {32, 19}},
                 {usual | GN_FEATURE_TRANSLUCENCY | GN_FEATURE_SKY, 1280 * 720, {52, 30}},
                 {usual | GN_FEATURE_TRANSLUCENCY | GN_FEATURE_SKY, 0, {106, 30}}};
    for (size_t i = 0; i < 2 * (size_t)COUNT_OF(hosts); i++) {
        game g = open_game(i % 2 ? GN_TRACER_QUERY : GN_TRACER_BEAM, 1, false);
        gn_world_desc world = gn_default_world();
        gn_view_desc view = gn_default_view();
        world.tracer = g.world->tracer;
        view.width = view.height = 1;
        assert_ok(gn_create_world(g.context, &world, &g.world));
        assert_ok(gn_create_view(g.world, &view, &g.view));
        gn_prepare_desc desc = gn_default_prepare();
        desc.features = GN_FEATURE_GBUFFER | hosts[i / 2].features;
        desc.least_pixels = hosts[i / 2].least_pixels;
        assert_ok(gn_prepare_pipelines(g.view, &desc));
        assert_int_equal(mock.pipelines, hosts[i / 2].pipelines[i % 2]);
        game_close(&g);
    }
}

TEST(only_the_ends_of_a_call_name_all_commands) {
    const VkPipelineStageFlags of_compute = VK_PIPELINE_STAGE_TRANSFER_BIT |
                                            VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT |
                                            VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                                            VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    frame_plan plan = plain_frame;
    plan.features |= GN_FEATURE_SOFT_LIGHTS | GN_FEATURE_ANTIALIASING | GN_FEATURE_CUTOUTS;
    EACH_TRACER(tracer) {
        game g = open_game(tracer, 4, false);
        assert_ok(game_draw(&g, &plan));
        assert_int_equal(mock.barriers_from_all, 1);
        assert_int_equal(mock.barriers_to_all, 1);

        // Two skies and the sensors each wait for the host's reads as the mask does. The deforming, the
        // visibility, the mask, the skies, the sensors and two images each hand something back.
        frame_plan full = plain_frame;
        full.features |= EVERY_FEATURE & ~INPUT_FEATURES & ~GN_FEATURE_TRANSLUCENCY;
        assert_ok(game_draw(&g, &full));
        assert_int_equal(mock.barriers_from_all, 1 + 4);
        assert_int_equal(mock.barriers_to_all, 1 + 8);
        assert_int_equal(mock.full_barriers, 0);
        assert_int_equal(mock.stages & ~of_compute,
                         (tracer == GN_TRACER_BEAM ? 0 : stage_of(WORK_BUILD)) |
                             (tracer == GN_TRACER_PIPELINE ? stage_of(WORK_LAUNCH) : 0));
        game_close(&g);
    }
}

TEST(the_tables_of_paged_arrays_are_in_order_too) {
    frame_plan plan = plain_frame;
    // A view that peels keeps its packing in one buffer, and so does a light the answers of its points.
    const uint32_t unpaged = GN_FEATURE_TRACED_VISIBILITY | GN_FEATURE_POINTS;
    const uint32_t unpacked = EVERY_FEATURE & ~GN_FEATURE_TRANSLUCENCY & ~GN_FEATURE_PACKING;
    EACH_TRACER(tracer) {
        game g = {0};
        gn_context_desc desc = mock_open();
        mock.largest_buffer = 4 << 20;
        assert_ok(game_open(&g, &desc, tracer, 4));
        for (int i = 0; i < 4; i++) {
            plan.features = unpacked & ~(i < 2 ? GN_FEATURE_TINTS : unpaged);
            assert_ok(game_draw(&g, &plan));
        }
        game_close(&g);
    }
}

TEST(passes_have_labels_only_if_the_host_has_enabled_them) {
    frame_plan plan = plain_frame;
    plan.features |= GN_FEATURE_SOFT_LIGHTS;
    for (int is_enabled = 0; is_enabled < 2; is_enabled++) {
        game g = {0};
        gn_context_desc desc = mock_open();
        mock.lacks_debug_utils = !is_enabled;
        assert_ok(game_open(&g, &desc, GN_TRACER_BEAM, 1));
        assert_ok(game_draw(&g, &plan));
        const char *passes = "[gnomon: shadows[surfaces and light lists][hard lights][lamps' clearances]"
                             "[soft lights[fans][filter]]]";
        assert_true(is_enabled ? strstr(mock.labels, "[gnomon: world") && strstr(mock.labels, passes)
                               : mock.labels[0] == '\0');
        assert_int_equal(mock.unnamed == 0, is_enabled);
        game_close(&g);
    }
}

static gn_result open_and_draw(game *g, const gn_context_desc *desc, gn_tracer tracer, bool prepares) {
    frame_plan plan = plain_frame;
    plan.width = plan.height = 20;
    plan.features = prepares ? GN_FEATURE_DEPTH
                             : (EVERY_FEATURE & ~INPUT_FEATURES) | GN_FEATURE_DEPTH | GN_FEATURE_POINTS;
    TRY(game_open(g, desc, tracer, 4));
    if (prepares)
        TRY(game_prepare(g, plan.features));
    uint32_t prepared = mock.pipelines;
    TRY(game_draw(g, &plan));
    assert_true(!prepares || mock.pipelines == prepared);
    return GN_SUCCESS;
}

// Each allocation and each Vulkan call fails in turn, and the mock checks the labels and barriers as ever.
TEST(a_failure_leaves_labels_closed_and_work_in_order) {
    for (uint32_t i = 0; i < 4; i++) {
        gn_tracer tracer = i & 1 ? GN_TRACER_PIPELINE : GN_TRACER_BEAM;
        long number = 0;
        for (bool has_failed = true; has_failed; number++) {
            game g = {0};
            gn_context_desc desc = mock_open();
            mock.largest_buffer = 2 << 20; // Small blocks are quicker to make.
            mock.countdown = number;
            gn_result result = open_and_draw(&g, &desc, tracer, i & 2);
            has_failed = mock.countdown < 0;
            mock.countdown = -1;
            assert_int_equal(result, has_failed ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
            assert_true(!has_failed || strstr(mock.message, "memory"));
            assert_ok(open_and_draw(&g, &desc, tracer, i & 2));
            game_close(&g);
        }
        assert_true(number > 30);
    }
}

TEST(meshes_come_and_go_in_any_order_while_calls_fail) {
    EACH_TRACER(tracer) {
        game g = open_game(tracer, 1, tracer == GN_TRACER_BEAM);
        churn_meshes(&g, tracer, 20000);
        game_close(&g);
    }
}

// Once added, it would fail every recording.
TEST(a_built_mesh_that_no_buffer_can_hold_is_refused) {
    static float corners[2000][9];
    game g = {0};
    gn_context_desc desc = mock_open();
    mock.largest_buffer = 100000;
    assert_ok(game_open(&g, &desc, GN_TRACER_BEAM, 1));
    gn_build_desc build = gn_default_build();
    gn_mesh_desc row = describe_row(corners, COUNT_OF(corners), 0);
    gn_built_mesh *built;
    gn_mesh mesh;
    assert_ok(gn_get_build_desc(g.world, &build));
    assert_ok(gn_build_mesh(&build, &row, NULL, &built));
    assert_int_equal(gn_add_built_mesh(g.world, built, (gn_alpha_map){0}, &mesh), GN_ERROR_DEVICE_MEMORY);
    gn_release_built_mesh(built);

    gn_alpha_map_desc texels = gn_default_alpha_map();
    texels.width = texels.height = 400;
    texels.alphas = zeroed(400, 400);
    gn_built_alpha_map *built_map;
    gn_alpha_map map;
    assert_ok(gn_build_alpha_map(&build, &texels, &built_map));
    assert_int_equal(gn_add_built_alpha_map(g.world, built_map, &map), GN_ERROR_DEVICE_MEMORY);
    gn_release_built_alpha_map(built_map);
    free((void *)texels.alphas);
    game_close(&g);
}

TEST(a_new_mesh_shares_the_origin_that_a_deformed_one_has_moved_to) {
    game g = open_game(GN_TRACER_BEAM, 1, false);
    float corners[100][9];
    gn_mesh moved, added;
    gn_mesh_desc row = describe_row(corners, COUNT_OF(corners), 0);
    row.deformable = true;
    assert_ok(gn_add_mesh(g.world, &row, &moved));
    gn_deform_desc pose = gn_default_deform();
    pose.positions = 4096;
    pose.bounds_min[0] = 99990;
    pose.bounds_max[0] = 100000;
    pose.bounds_max[1] = pose.bounds_max[2] = 1;
    assert_ok(gn_deform_mesh(g.world, moved, &pose));
    frame_plan plan = plain_frame;
    plan.features = 0;
    assert_ok(game_draw(&g, &plan));
    assert_true(mesh_at(g.world, moved.index)->origin.x == 99995);

    row = describe_row(corners, COUNT_OF(corners), 100000);
    assert_ok(gn_add_mesh(g.world, &row, &added));
    assert_ok(game_draw(&g, &plan));
    assert_true(mesh_at(g.world, added.index)->origin.x == 99995);
    game_close(&g);
}

TEST(a_device_mesh_without_normals_needs_no_stride_for_them) {
    game g = open_game(GN_TRACER_BEAM, 1, false);
    gn_mesh_desc desc = gn_default_mesh();
    desc.triangle_count = 1;
    desc.vertex_count = 3;
    desc.normal_stride = 4;
    gn_mesh_buffers buffers = gn_default_mesh_buffers();
    buffers.positions = 4096;
    buffers.bounds_min[0] = -1;
    gn_mesh mesh;
    assert_ok(gn_add_device_mesh(g.world, &desc, &buffers, &mesh));
    buffers.normals = 4096;
    assert_int_equal(gn_add_device_mesh(g.world, &desc, &buffers, &mesh), GN_ERROR_ARGUMENT);
    game_close(&g);
}

TEST(a_context_has_the_tracers_that_it_is_told_of) {
    for (uint32_t bits = 1; bits < 16; bits++) {
        game g = {0};
        gn_context_desc desc = mock_open();
        desc.enabled_tracers = bits;
        assert_ok(gn_create_context(&desc, &g.context));
        // Every tracer's needs include the beam's, and on this device AUTO is QUERY.
        uint32_t usable = bits | 1u << GN_TRACER_BEAM | (bits & 1) << GN_TRACER_QUERY;
        gn_world_desc world = gn_default_world();
        for (world.tracer = GN_TRACER_BEAM; world.tracer <= GN_TRACER_PIPELINE; world.tracer++)
            assert_int_equal(gn_create_world(g.context, &world, &g.world),
                             usable >> world.tracer & 1 ? GN_SUCCESS : GN_ERROR_UNSUPPORTED);
        game_close(&g);

        mock.lacks_rays = true;
        assert_int_equal(gn_create_context(&desc, &g.context), bits < 4 ? GN_SUCCESS : GN_ERROR_UNSUPPORTED);
        assert_true(bits < 4 || strstr(mock.message, "the device lacks VK_KHR_ray_"));
        game_close(&g);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_frame_compiles_once_every_feature_is_prepared),
        cmocka_unit_test(no_frame_compiles_once_its_own_features_are_prepared),
        cmocka_unit_test(no_count_of_penumbra_rays_compiles),
        cmocka_unit_test(deforming_is_prepared_without_an_input),
        cmocka_unit_test(a_usual_frame_runs_the_kernels_that_it_would_unprepared),
        cmocka_unit_test(the_hosts_job_system_compiles),
        cmocka_unit_test(a_host_pays_only_for_its_features),
        cmocka_unit_test(only_the_ends_of_a_call_name_all_commands),
        cmocka_unit_test(the_tables_of_paged_arrays_are_in_order_too),
        cmocka_unit_test(passes_have_labels_only_if_the_host_has_enabled_them),
        cmocka_unit_test(a_failure_leaves_labels_closed_and_work_in_order),
        cmocka_unit_test(meshes_come_and_go_in_any_order_while_calls_fail),
        cmocka_unit_test(a_built_mesh_that_no_buffer_can_hold_is_refused),
        cmocka_unit_test(a_new_mesh_shares_the_origin_that_a_deformed_one_has_moved_to),
        cmocka_unit_test(a_device_mesh_without_normals_needs_no_stride_for_them),
        cmocka_unit_test(a_context_has_the_tracers_that_it_is_told_of),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
