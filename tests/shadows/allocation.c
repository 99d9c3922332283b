// Each allocation fails in turn: that gives an error and no leak, and the context goes on.
#include "device_arrays.h"
#include "journey.h"
#include "jumble.h"
#include "kept_pipelines.h"
#include "survey.h"
#include "world/world.h"

#include <malloc.h>
#include <stdatomic.h>

// The allocations of one kind: how many are alive, and how many more succeed before one fails.
typedef struct ledger {
    atomic_long alive, countdown;
} ledger;

static ledger host_memory, device_memory;

static bool admit(ledger *l) {
    bool admits = l->countdown-- != 0;
    l->alive += admits;
    return admits;
}

// Only the library asks in this way. Drivers get their memory, as not all of them survive a failure.
static bool is_from_library(size_t alignment, VkSystemAllocationScope scope) {
    return alignment == 16 && scope == VK_SYSTEM_ALLOCATION_SCOPE_OBJECT;
}

// Only the library's memory is counted, because Mesa 26 frees a ray-tracing pipeline behind the allocator's
// back. It is known by lying 16 bytes off a multiple of 32.
static void *allocate(void *user, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    (void)user;
    bool is_counted = is_from_library(alignment, scope);
    if (is_counted && !admit(&host_memory))
        return NULL;
    size_t offset = is_counted ? 16 : 0;
    alignment = align_up(alignment, 32);
    return (char *)aligned_alloc(alignment, align_up(size + offset, alignment)) + offset;
}

static void release(void *user, void *memory) {
    (void)user;
    bool is_counted = (uintptr_t)memory % 32 != 0;
    host_memory.alive -= is_counted;
    free(is_counted ? (char *)memory - 16 : memory);
}

// Only drivers call this.
static void *reallocate(void *user, void *memory, size_t size, size_t alignment,
                        VkSystemAllocationScope scope) {
    (void)user, (void)scope;
    alignment = align_up(alignment, 32);
    void *moved = size > 0 ? aligned_alloc(alignment, align_up(size, alignment)) : NULL;
    if (moved && memory)
        memcpy(moved, memory, malloc_usable_size(memory) < size ? malloc_usable_size(memory) : size);
    free(memory);
    return moved;
}

static VkResult allocate_block(void *user, const VkMemoryRequirements *requirements,
                               VkMemoryPropertyFlags properties, gn_memory *block) {
    const gpu *g = user;
    if (!admit(&device_memory))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    // A block need not start its memory.
    block->offset = requirements->alignment;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags,
                                 block->offset + requirements->size,
                                 gn_gpu_memory_type(g, requirements->memoryTypeBits, properties)};
    assert_vulkan(vkAllocateMemory(g->device, &info, NULL, &block->memory));
    if (properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        assert_vulkan(vkMapMemory(g->device, block->memory, block->offset, VK_WHOLE_SIZE, 0, &block->mapped));
    return VK_SUCCESS;
}

static void free_block(void *user, const gn_memory *block) {
    device_memory.alive--;
    vkFreeMemory(((const gpu *)user)->device, block->memory, NULL);
}

static gn_result create_context(void) {
    static const VkAllocationCallbacks allocator = {
        .pfnAllocation = allocate, .pfnReallocation = reallocate, .pfnFree = release};
    gn_context_desc desc = host_context_desc();
    desc.user = &test_host.own;
    desc.host_allocator = &allocator;
    desc.allocate_memory = allocate_block;
    desc.free_memory = free_block;
    TRY(gn_create_context(&desc, &test_host.context));
    borrow_pipelines(test_host.context);
    return GN_SUCCESS;
}

// Also the test host's own, at first.
static void destroy_context(void) {
    gn_destroy_context(test_host.context);
    test_host.context = NULL;
    assert_int_equal(host_memory.alive, 0);
    assert_int_equal(device_memory.alive, 0);
    assert_int_equal(count_borrowed_pipelines(), 0);
}

// With no context, and no failure due.
static void start_afresh(void) {
    host_memory.countdown = device_memory.countdown = -1;
    destroy_context();
}

// A world on its way to its first frame.
typedef struct attempt {
    jumble jumble;
    gn_tracer tracer;
    mirror mirror;
    gn_view *view;
    answers answers;
} attempt;

// Carries on from wherever the last call failed.
static gn_result advance(attempt *a) {
    if (!test_host.context)
        TRY(create_context());
    if (!a->mirror.world) {
        mirror_close(&a->mirror);
        TRY(mirror_open(&a->mirror, test_host.context, a->tracer, &a->jumble.scene, &a->jumble.masks));
    }
    TRY(mirror_put_all(&a->mirror));
    gn_view_desc desc = view_desc_of(&a->answers.sight);
    if (!a->view)
        TRY(gn_create_view(a->mirror.world, &desc, &a->view));
    VkCommandBuffer commands = host_begin(&test_host);
    gn_result result = mirror_record(&a->mirror, commands, &a->answers.sight);
    if (result == GN_SUCCESS)
        result = answers_record(&a->answers, &test_host, a->view, commands);
    host_submit(&test_host);
    host_finish(&test_host);
    return result;
}

static void abandon(attempt *a) {
    mirror_close(&a->mirror);
    a->mirror = (mirror){0};
    a->view = NULL;
}

// Whether there was an allocation with that number to fail.
static bool fail_one(attempt *a, ledger *l, long number, gn_result error) {
    l->countdown = number;
    last_message[0] = '\0';
    gn_result result = advance(a);
    bool has_failed = l->countdown < 0;
    l->countdown = -1;
    if (result != (has_failed ? error : GN_SUCCESS) || (has_failed && !strstr(last_message, "memory")))
        fail_msg("%s: allocation %ld gives result %d, '%s'", tracer_name(a->tracer), number, result,
                 last_message);
    return has_failed;
}

static void assert_recovers(attempt *a, const answers *expected) {
    memset(a->answers.lit->mapped, 0xff, a->answers.lit->size);
    assert_ok(advance(a));
    assert_int_equal(answers_count_differences(&a->answers, expected), 0);
}

// The context either lasts, or ends with each failure.
static void fail_each(ledger *l, gn_result error, bool recovers, bool lasts) {
    gn_tracer tracers[3];
    attempt a = {.jumble = jumble_make(3, 7, 3)};
    sight v = sight_of(&a.jumble.scene, 16, 12, 1);
    a.answers = answers_new(&test_host, &v, a.jumble.scene.light_count);
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        a.tracer = tracers[i];
        start_afresh();
        assert_ok(create_context());
        answers expected = answers_of_scene(&test_host, a.tracer, &a.jumble.scene, &a.jumble.masks, &v);
        long failures = 0;
        for (bool has_failed = true; has_failed; failures += has_failed) {
            if (!lasts)
                destroy_context();
            has_failed = fail_one(&a, l, failures, error);
            if (recovers)
                assert_recovers(&a, &expected);
            abandon(&a);
        }
        print_message("%s: %ld allocations\n", tracer_name(a.tracer), failures);
        assert_true(failures >= 2);
        answers_free(&test_host, &expected);
    }
    destroy_context();
    answers_free(&test_host, &a.answers);
    scene_free(&a.jumble.scene);
}

TEST(a_context_goes_on_after_host_memory_runs_out) {
    fail_each(&host_memory, GN_ERROR_HOST_MEMORY, true, true);
}

TEST(a_new_context_leaks_nothing_when_host_memory_runs_out) {
    fail_each(&host_memory, GN_ERROR_HOST_MEMORY, false, false);
}

TEST(a_context_goes_on_after_device_memory_runs_out) {
    fail_each(&device_memory, GN_ERROR_DEVICE_MEMORY, true, false);
}

// Carries on from wherever the last call failed, until a cut-out mesh is ready. Nothing places it.
static gn_result stream_in(attempt *a) {
    gn_update_desc update = gn_default_update();
    update.upload_budget = 1 << 15;
    gn_mesh mesh;
    const scene *s = &a->jumble.scene;
    uint32_t cutout = 0;
    while (s->materials[s->instances[cutout].material].alpha == SCENE_ALPHA_OPAQUE)
        cutout++;
    TRY(mirror_put_mesh(&a->mirror, cutout, &mesh));
    while (a->mirror.world->waiting_meshes.count > 0) {
        gn_result result = gn_record_world(a->mirror.world, host_begin(&test_host), &update);
        host_submit(&test_host);
        TRY(result);
    }
    return GN_SUCCESS;
}

// The first round fails nothing, and finds what the world must hold.
static void fail_each_of_streaming(gn_tracer tracer) {
    attempt a = {.jumble = jumble_make(2, 7, 3)};
    start_afresh();
    assert_ok(create_context());
    uint64_t expected = 0;
    long number = -1;
    for (bool has_failed = true; has_failed || number == 0; number++) {
        assert_ok(mirror_open(&a.mirror, test_host.context, tracer, &a.jumble.scene, NULL));
        a.mirror.streams = true;
        host_memory.countdown = number;
        gn_result result = stream_in(&a);
        has_failed = number >= 0 && host_memory.countdown < 0;
        host_memory.countdown = -1;
        assert_int_equal(result, has_failed ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
        assert_ok(stream_in(&a));
        expected = number < 0 ? a.mirror.world->geometry_bytes : expected;
        assert_int_equal(a.mirror.world->geometry_bytes, expected);
        assert_true(a.mirror.world->alpha_maps.count > 1);
        host_finish(&test_host);
        abandon(&a);
    }
    assert_true(number > 15);
    destroy_context();
    scene_free(&a.jumble.scene);
}

TEST(meshes_stream_on_after_host_memory_runs_out) {
    // The driver's tracers share their builder.
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = min_u32(offered_tracers(tracers), 2); i < count; i++)
        fail_each_of_streaming(tracers[i]);
}

// The ball is a deformed copy of a mesh from device buffers. What a failure leaves behind is never placed.
static gn_result add_as_figure(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    if (desc->triangle_count < 500)
        return gn_add_mesh(world, desc, mesh);
    gn_mesh_desc rest = *desc;
    rest.deformable = true;
    rest.positions = desc->normals;
    gn_mesh source, copy;
    TRY(add_from_device(world, &rest, &source));
    TRY(gn_copy_mesh(world, source, &copy));
    TRY(deform_into(world, copy, desc));
    *mesh = copy;
    return GN_SUCCESS;
}

static void fail_each_of_figure(gn_tracer tracer) {
    if (tracer == GN_TRACER_PIPELINE) // It has the builder that queries have.
        return;
    attempt a = {.jumble = jumble_make(3, 3, 1), .tracer = tracer};
    sight v = sight_of(&a.jumble.scene, 16, 12, 1);
    a.answers = answers_new(&test_host, &v, a.jumble.scene.light_count);
    start_afresh();
    assert_ok(create_context());
    answers expected = answers_of_scene(&test_host, tracer, &a.jumble.scene, &a.jumble.masks, &v);
    long failures = 0, interrupted = 0;
    for (bool has_failed = true; has_failed; failures += has_failed) {
        assert_ok(mirror_open(&a.mirror, test_host.context, tracer, &a.jumble.scene, &a.jumble.masks));
        a.mirror.add_mesh = add_as_figure;
        has_failed = fail_one(&a, &host_memory, failures, GN_ERROR_HOST_MEMORY);
        // A copy that is made now must not be left between two poses.
        gn_mesh *ball = &a.mirror.meshes[a.jumble.scene.instances[1].mesh];
        if (a.mirror.world->is_mid_deformation) {
            assert_ok(gn_copy_mesh(a.mirror.world, *ball, ball));
            interrupted++;
        }
        assert_recovers(&a, &expected);
        abandon(&a);
        release_device_arrays();
    }
    print_message("%s: %ld allocations\n", tracer_name(tracer), failures);
    assert_true(interrupted > 0);
    destroy_context();
    answers_free(&test_host, &expected);
    answers_free(&test_host, &a.answers);
    scene_free(&a.jumble.scene);
}

TEST(slow_a_figure_from_device_buffers_survives_each_failure) {
    for_each_tracer(fail_each_of_figure);
}

// The view has grown, so the last mask's memory is given up on the way.
TEST(a_mask_that_failed_can_be_read) {
    attempt a = {.jumble = jumble_make(3, 7, 3), .tracer = GN_TRACER_BEAM};
    sight small = sight_of(&a.jumble.scene, 16, 12, 1), large = sight_of(&a.jumble.scene, 70, 50, 1);
    a.answers = answers_new(&test_host, &small, a.jumble.scene.light_count);
    answers grown = answers_new(&test_host, &large, a.jumble.scene.light_count);
    gn_camera camera = sight_camera(&large);
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.buffer = grown.visibility->address;
    memset(grown.visibility->mapped, 0, grown.visibility->size);
    start_afresh();
    long number = 0;
    for (gn_result result = GN_ERROR_HOST_MEMORY; result != GN_SUCCESS; number++) {
        assert_ok(advance(&a));
        assert_ok(gn_resize_view(a.view, large.width, large.height));
        VkCommandBuffer commands = host_begin(&test_host);
        assert_ok(mirror_record(&a.mirror, commands, &large));
        host_memory.countdown = number;
        result = gn_record_shadows(a.view, commands, &camera, &shadows);
        host_memory.countdown = -1;
        answers_read_mask(&grown, &test_host, a.view, commands, number % 2);
        host_submit(&test_host);
        host_finish(&test_host);
        size_t lit = answers_count_lit(&grown);
        assert_true(lit == 0 || (number == 0 && lit == answers_count_lit(&a.answers)));
        abandon(&a);
    }
    assert_true(number > 3);
    destroy_context();
    answers_free(&test_host, &grown);
    answers_free(&test_host, &a.answers);
    scene_free(&a.jumble.scene);
}

// Returns whether there was an allocation with that number to fail. The sky follows a sum that has succeeded,
// so it has answers and timestamps to lose.
static bool fail_one_of_sky(const mirror *m, const answers *lit, long number) {
    survey v = survey_traced(m, &lit->sight);
    gn_sum_desc sum = sum_of(&(gn_direction){{0, 1, 0}, 1}, 1);
    gn_sky_desc sky = gn_default_sky();
    answers after = answers_new(&test_host, &lit->sight, lit->light_count);
    survey_begin(&v);
    assert_ok(gn_record_sum(v.view, v.commands, &sum));
    host_memory.countdown = number;
    gn_result result = gn_record_sky(v.view, v.commands, &sky);
    bool has_failed = host_memory.countdown < 0;
    host_memory.countdown = -1;
    openness found = survey_read(&v);
    answers_read_mask(&after, &test_host, v.view, v.commands, false);
    survey_end(&v);

    assert_int_equal(result, has_failed ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
    assert_int_equal(v.stats.sum_rays == 0, has_failed);
    assert_int_equal(answers_count_differences(&after, lit), 0);
    for (size_t i = 0; i < found.count && has_failed; i++)
        assert_is_unsummed(&found.at[i]);
    openness_free(&found);
    answers_free(&test_host, &after);

    survey fresh = survey_traced(m, &lit->sight);
    assert_same_openness(survey_sky(&v, sky), survey_sky(&fresh, sky));
    survey_close(&fresh);
    survey_close(&v);
    return has_failed;
}

static void fail_each_of_sky(gn_tracer tracer) {
    jumble j = jumble_make(3, 7, 3);
    sight v = sight_of(&j.scene, 16, 12, 1);
    start_afresh();
    assert_ok(create_context());
    mirror m = mirror_whole(&test_host, tracer, &j.scene, &j.masks);
    answers lit = answers_draw(&test_host, &m, &v);
    long failures = 0;
    while (fail_one_of_sky(&m, &lit, failures))
        failures++;
    print_message("%s: %ld allocations\n", tracer_name(tracer), failures);
    assert_true(failures >= 3 && answers_count_lit(&lit) > 0);
    answers_free(&test_host, &lit);
    mirror_close(&m);
    destroy_context();
    scene_free(&j.scene);
}

TEST(slow_a_sky_that_failed_leaves_the_lights_and_no_sum) {
    for_each_tracer(fail_each_of_sky);
}

// Frames that succeed come in between, so that the failures meet trees that have changed in place.
static void fail_along_a_journey(gn_tracer tracer) {
    long frames = tracer == GN_TRACER_BEAM ? 300 : 50;
    start_afresh();
    assert_ok(create_context());
    journey *j = journey_open(tracer, false);
    uint32_t failures = 0;
    for (long frame = 0; frame < frames; frame++) {
        host_memory.countdown = frame % 2 == 0 ? frame / 2 % (frame % 4 ? 25 : 9) : -1;
        bool is_due = host_memory.countdown >= 0;
        gn_result result = journey_step(j);
        bool has_failed = is_due && host_memory.countdown < 0;
        host_memory.countdown = -1;
        assert_int_equal(result, has_failed ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
        failures += has_failed;
        if (frame % 10 == 9 && frame > 20)
            journey_assert_fresh(j);
    }
    assert_in_range(failures, (uint32_t)frames / 8, UINT32_MAX);
    journey_close(j);
    destroy_context();
}

TEST(slow_a_streamed_world_goes_on_after_each_failure) {
    for_each_tracer(fail_along_a_journey);
}

TEST(a_world_goes_on_with_no_memory_to_compact_it) {
    gn_tracer tracers[3];
    if (offered_tracers(tracers) == 1)
        skip();
    attempt a = {.jumble = jumble_make(3, 7, 3), .tracer = tracers[1]};
    sight v = sight_of(&a.jumble.scene, 16, 12, 1);
    a.answers = answers_new(&test_host, &v, a.jumble.scene.light_count);
    start_afresh();
    assert_ok(advance(&a));
    for (int frame = 0; frame < 2; frame++) {
        host_memory.countdown = 0;
        gn_result result = mirror_record(&a.mirror, host_begin(&test_host), &v);
        host_memory.countdown = -1;
        host_submit(&test_host);
        host_finish(&test_host);
        assert_int_equal(result, frame == 0 ? GN_ERROR_HOST_MEMORY : GN_SUCCESS);
    }
    answers expected = answers_of_scene(&test_host, a.tracer, &a.jumble.scene, &a.jumble.masks, &v);
    assert_recovers(&a, &expected);
    abandon(&a);
    destroy_context();
    answers_free(&test_host, &expected);
    answers_free(&test_host, &a.answers);
    scene_free(&a.jumble.scene);
}

static gpu *open_gpu(void) {
    start_afresh();
    assert_ok(create_context());
    return &test_host.context->g;
}

TEST(a_small_range_keeps_no_large_block_alive) {
    gpu *g = open_gpu();
    gpu_range *first, *large, *small;
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 1, NULL, &first));
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 40 << 20, NULL, &large));
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 1, NULL, &small));
    gn_gpu_release(g, &large);
    gn_gpu_finish_frames(g);
    long blocks = device_memory.alive;
    gn_gpu_release(g, &first);
    gn_gpu_release(g, &small);
    destroy_context();
    assert_int_equal(blocks, 1);
}

static void pass_frames(gpu *g, uint32_t count) {
    while (count-- > 0)
        gn_gpu_begin_frame(g);
}

// Each round takes four ordinary blocks and a large one.
TEST(empty_blocks_are_used_again_until_the_frames_are_finished) {
    gpu *g = open_gpu();
    for (int round = 0; round < 3; round++) {
        gpu_range *ranges[5];
        for (int i = 0; i < 5; i++)
            assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, (i < 4 ? 9u : 40u) << 20, NULL, &ranges[i]));
        for (int i = 0; i < 5; i++)
            gn_gpu_release(g, &ranges[i]);
        pass_frames(g, 100);
        assert_int_equal(device_memory.alive, 5);
        device_memory.countdown = 0;
    }
    pass_frames(g, 1000);
    assert_int_equal(device_memory.alive, 5);
    gn_gpu_finish_frames(g);
    assert_int_equal(device_memory.alive, 1);
    destroy_context();
}

TEST(empty_blocks_give_way_when_memory_runs_out) {
    gpu *g = open_gpu();
    gpu_range *range;
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 40 << 20, NULL, &range));
    gn_gpu_release(g, &range);
    pass_frames(g, 10);
    device_memory.countdown = 0;
    last_message[0] = '\0';
    assert_ok(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 60 << 20, NULL, &range));
    assert_int_equal(device_memory.alive, 1);
    assert_string_equal(last_message, "");
    gn_gpu_release(g, &range);
    destroy_context();
}

TEST(no_buffer_is_larger_than_the_device_allows) {
    gpu *g = open_gpu();
    gpu_range *range = NULL;
    g->properties13.maxBufferSize = 32 << 20;
    gn_result result = gn_gpu_allocate(g, GPU_HEAP_DEVICE, 40 << 20, NULL, &range);
    gn_gpu_release(g, &range);
    destroy_context();
    assert_int_equal(result, GN_ERROR_DEVICE_MEMORY);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_goes_on_after_host_memory_runs_out),
        cmocka_unit_test(a_new_context_leaks_nothing_when_host_memory_runs_out),
        cmocka_unit_test(a_context_goes_on_after_device_memory_runs_out),
        cmocka_unit_test(meshes_stream_on_after_host_memory_runs_out),
        cmocka_unit_test(slow_a_figure_from_device_buffers_survives_each_failure),
        cmocka_unit_test(a_mask_that_failed_can_be_read),
        cmocka_unit_test(slow_a_sky_that_failed_leaves_the_lights_and_no_sum),
        cmocka_unit_test(slow_a_streamed_world_goes_on_after_each_failure),
        cmocka_unit_test(a_world_goes_on_with_no_memory_to_compact_it),
        cmocka_unit_test(a_small_range_keeps_no_large_block_alive),
        cmocka_unit_test(empty_blocks_are_used_again_until_the_frames_are_finished),
        cmocka_unit_test(empty_blocks_give_way_when_memory_runs_out),
        cmocka_unit_test(no_buffer_is_larger_than_the_device_allows),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_lending_host);
}
