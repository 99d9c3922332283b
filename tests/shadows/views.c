// Views, the ways to read their masks, and contexts on threads.
#include "image.h"
#include "jumble.h"
#include "probe.h"
#include "survey.h"
#include "verify.h"

#include <pthread.h>

static jumble world;
static mirror mirrored;

static int build_world(void **state) {
    (void)state;
    world = jumble_make(9, 40, 40);
    assert_ok(mirror_open(&mirrored, test_host.context, GN_TRACER_AUTO, &world.scene, &world.masks));
    assert_ok(mirror_put_all(&mirrored));
    return 0;
}

static int destroy_world(void **state) {
    (void)state;
    mirror_close(&mirrored);
    scene_free(&world.scene);
    return 0;
}

static gn_view *create_view(gn_view_desc desc) {
    gn_view *view;
    assert_ok(gn_create_view(mirrored.world, &desc, &view));
    return view;
}

static VkCommandBuffer begin_world(const sight *v) {
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&mirrored, commands, v));
    return commands;
}

static answers record_view(gn_view *view, VkCommandBuffer commands, const sight *v) {
    answers a = answers_for(&test_host, v, &world.scene);
    assert_ok(answers_record(&a, &test_host, view, commands));
    return a;
}

static void end_frame(void) {
    host_submit(&test_host);
    host_finish(&test_host);
}

static answers draw_with(const sight *v, gn_view_desc desc) {
    gn_view *view = create_view(desc);
    answers a = record_view(view, begin_world(v), v);
    end_frame();
    a.stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &a.stats));
    gn_destroy_view(view);
    return a;
}

// Frees the answers.
static void assert_as_alone(answers a) {
    answers alone = answers_draw(&test_host, &mirrored, &a.sight);
    assert_memory_equal(a.visibility->mapped, alone.visibility->mapped, 8 * sight_sample_count(&a.sight));
    assert_int_equal(answers_count_differences(&a, &alone), 0);
    assert_true(answers_count_lit(&a) > 0);
    answers_free(&test_host, &a);
    answers_free(&test_host, &alone);
}

// The views' masks are all filled before any is read again.
TEST(views_share_a_world) {
    sight sights[] = {sight_of(&world.scene, 48, 27, 1), sight_of(&world.scene, 21, 30, 4),
                      sight_of(&world.scene, 33, 9, 1)};
    sights[1].world_from_camera = affine_look_at((dvec3){-7, 5, 2}, (dvec3){0, 0, 0});
    sights[2].world_from_camera = affine_look_at((dvec3){3, 12, -4}, (dvec3){1, 0, 0});
    gn_view *views[3];
    answers all[3];
    VkCommandBuffer commands = begin_world(&sights[0]);
    for (int i = 0; i < 3; i++) {
        views[i] = create_view(view_desc_of(&sights[i]));
        all[i] = record_view(views[i], commands, &sights[i]);
    }
    gn_gpu_barrier(&test_host.own, commands);
    for (int i = 0; i < 3; i++)
        answers_read_mask(&all[i], &test_host, views[i], commands, false);
    host_submit(&test_host);
    for (int i = 0; i < 3; i++)
        gn_destroy_view(views[i]);
    host_finish(&test_host);
    for (int i = 0; i < 3; i++)
        assert_as_alone(all[i]);
}

TEST(a_view_resizes_with_frames_in_flight) {
    static const uint32_t sizes[][2] = {{16, 9}, {97, 55}, {1, 1}, {130, 3}, {40, 70}, {16, 9}, {150, 80}};
    answers all[COUNT_OF(sizes)];
    sight v = sight_of(&world.scene, 32, 32, 1);
    gn_view *view = create_view(view_desc_of(&v));
    VkDeviceAddress mask = gn_get_mask(view);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        v.width = sizes[i][0];
        v.height = sizes[i][1];
        assert_ok(gn_resize_view(view, v.width, v.height));
        all[i] = record_view(view, begin_world(&v), &v);
        host_submit(&test_host);
        assert_int_equal(gn_get_mask(view), mask);
    }
    host_finish(&test_host);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_as_alone(all[i]);
}

TEST(a_light_by_its_id_reads_as_in_the_walk) {
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        sight v = sight_of(&world.scene, 45, 26, samples);
        gn_view *view = create_view(view_desc_of(&v));
        VkCommandBuffer commands = begin_world(&v);
        answers walked = record_view(view, commands, &v);
        gn_gpu_barrier(&test_host.own, commands);
        answers_read_mask(&walked, &test_host, view, commands, true);
        end_frame();
        assert_as_alone(walked);
    }
}

TEST(pixels_outside_the_view_are_empty) {
    sight v = sight_of(&world.scene, 45, 27, 1), wider = sight_of(&world.scene, 70, 50, 1);
    gn_view *view = create_view(view_desc_of(&v));
    VkCommandBuffer commands = begin_world(&v);
    answers inside = record_view(view, commands, &v), all = answers_for(&test_host, &wider, &world.scene);
    answers_read_mask(&all, &test_host, view, commands, false);
    end_frame();
    assert_int_equal(answers_count_lit(&all), answers_count_lit(&inside));
    for (size_t i = 0; i < sight_sample_count(&wider); i++)
        if (i % wider.width >= v.width || i / wider.width >= v.height)
            assert_int_equal(((const uint32_t *)all.surfaces->mapped)[i], 0xffff);
    answers_free(&test_host, &inside);
    answers_free(&test_host, &all);
}

// A light without shadows reads as lit wherever it is listed, and traces no rays.
static void cast_all_shadows(void) {
    for (uint32_t i = 0; i < world.scene.light_count; i++)
        world.scene.lights[i].casts_shadow = true;
    assert_ok(mirror_put_all(&mirrored));
}

TEST(light_lists_change_no_answer) {
    cast_all_shadows();
    sight v = sight_of(&world.scene, 70, 41, 4);
    gn_view_desc desc = view_desc_of(&v);
    desc.light_lists = false;
    assert_as_alone(draw_with(&v, desc));
}

// Records a region alone in a frame, and checks its estimate against what it then takes.
static answers draw_region(gn_view *view, const sight *v, gn_region region) {
    sight part = *v;
    part.width = min_u32(region.width, v->width - region.x);
    part.height = min_u32(region.height, v->height - region.y);
    answers a = answers_for(&test_host, &part, &world.scene);
    a.whole = v;
    gn_camera camera = sight_camera(v);
    gn_shadow_desc shadows = gn_default_shadows();
    gn_estimate estimate = gn_default_estimate();
    shadows.buffer = a.visibility->address;
    VkCommandBuffer commands = begin_world(v);
    assert_ok(gn_set_region(view, &region));
    assert_ok(gn_estimate_shadows(view, &camera, &shadows, &estimate));
    assert_ok(answers_record(&a, &test_host, view, commands));
    end_frame();
    a.stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &a.stats));
    assert_int_equal(estimate.lights, a.stats.lights);
    assert_in_range(a.stats.list_bytes + a.stats.mask_bytes, estimate.held_bytes / 2, estimate.held_bytes);
    assert_true(a.stats.shadow_rays <= estimate.shadow_rays * v->samples);
    return a;
}

static void assert_part_of(const answers *part, gn_region region, const answers *whole) {
    uint32_t samples = whole->sight.samples;
    for (size_t i = 0; i < sight_sample_count(&part->sight); i++) {
        size_t x = region.x + i / samples % part->sight.width, y = region.y + i / samples / part->sight.width;
        size_t same = (y * whole->sight.width + x) * samples + i % samples;
        assert_int_equal(((uint64_t *)part->visibility->mapped)[i],
                         ((uint64_t *)whole->visibility->mapped)[same]);
        assert_int_equal(((uint32_t *)part->depth->mapped)[i], ((uint32_t *)whole->depth->mapped)[same]);
        for (uint32_t light = 0; light < whole->light_count; light++) {
            bool is_held =
                LIGHT_ID(light) >= region.first_light_id && LIGHT_ID(light) <= region.last_light_id;
            assert_int_equal(answers_lit(part, i, light), is_held && answers_lit(whole, same, light));
        }
    }
}

TEST(regions_give_the_answers_of_the_whole_view) {
    static const uint32_t parts[][6] = {
        {0, 0, 16, 16, 0, UINT32_MAX},    {16, 0, 999, 16, 0, UINT32_MAX},
        {0, 16, 48, 25, 0, LIGHT_ID(16)}, {0, 16, 48, 32, LIGHT_ID(16) + 1, LIGHT_ID(99)},
        {48, 16, 22, 25, 0, UINT32_MAX},
    };
    sight v = sight_of(&world.scene, 70, 41, 4);
    gn_view *view = create_view(view_desc_of(&v)), *whole_view = create_view(view_desc_of(&v));
    answers whole = draw_region(whole_view, &v, gn_default_region());
    uint64_t rays = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const uint32_t *p = parts[i];
        gn_region region = {sizeof region, p[0], p[1], p[2], p[3], p[4], p[5]};
        answers part = draw_region(view, &v, region);
        assert_part_of(&part, region, &whole);
        assert_true(part.stats.mask_bytes < whole.stats.mask_bytes);
        rays += part.stats.shadow_rays;
        answers_free(&test_host, &part);
    }
    assert_int_equal(rays, whole.stats.shadow_rays);
    assert_true(answers_count_lit(&whole) > 0);
    answers_free(&test_host, &whole);
}

TEST(statistics_count_what_was_drawn) {
    cast_all_shadows();
    sight v = sight_of(&world.scene, 50, 30, 1);
    answers a = answers_draw(&test_host, &mirrored, &v);
    truth t = truth_trace(&world.scene, &world.masks, &v);
    tally sum = {0};
    verify_answers(&a, &mirrored, &t, &sum);
    size_t covered = 0, unsure = (sum.samples - sum.sure_samples) * a.light_count + sum.unsure;
    for (size_t i = 0; i < sight_sample_count(&v); i++)
        covered += answers_instance(&a, i) != 0;
    assert_int_equal(a.stats.covered_pixels, covered);
    assert_in_range(a.stats.shadow_rays, sum.lit + sum.blocked, sum.lit + sum.blocked + unsure);
    assert_in_range(a.stats.lights, 1, a.light_count);
    truth_free(&t);
    answers_free(&test_host, &a);
}

TEST(lights_past_the_budget_read_as_lit_and_are_counted) {
    cast_all_shadows();
    sight v = sight_of(&world.scene, 96, 64, 1);
    gn_view_desc desc = view_desc_of(&v);
    answers whole = draw_with(&v, desc);
    // Room for ten lights' bits at every pixel.
    desc.mask_budget = 10 * sight_sample_count(&v) / 8;
    answers cut = draw_with(&v, desc);

    uint32_t changed = 0;
    for (uint32_t light = 0; light < whole.light_count; light++) {
        bool differs = false;
        for (size_t i = 0; i < sight_sample_count(&v); i++) {
            assert_true(answers_lit(&cut, i, light) >= answers_lit(&whole, i, light));
            differs |= answers_lit(&cut, i, light) != answers_lit(&whole, i, light);
        }
        changed += differs;
    }
    assert_int_equal(whole.stats.lights_without_shadow, 0);
    assert_in_range(cut.stats.lights_without_shadow, changed, whole.stats.lights - 1);
    assert_true(changed > 0 && cut.stats.mask_bytes < whole.stats.mask_bytes);
    answers_free(&test_host, &whole);
    answers_free(&test_host, &cut);
}

TEST(a_mask_that_grows_stays_within_its_budget) {
    for (uint32_t i = 0; i < world.scene.light_count; i++)
        world.scene.lights[i].casts_shadow = false;
    assert_ok(mirror_put_all(&mirrored));
    sight v = sight_of(&world.scene, 96, 64, 1);
    gn_view_desc desc = view_desc_of(&v);
    desc.mask_budget = 10 * sight_sample_count(&v) / 8;
    gn_view *view = create_view(desc);
    gn_stats stats[2] = {gn_default_stats(), gn_default_stats()};
    for (int frame = 0; frame < 2; frame++) {
        answers a = record_view(view, begin_world(&v), &v);
        end_frame();
        assert_ok(gn_get_stats(view, &stats[frame]));
        answers_free(&test_host, &a);
        cast_all_shadows();
    }
    assert_in_range(stats[1].mask_bytes - stats[0].mask_bytes, 1, desc.mask_budget);
}

static double share_lit(const answers *a, size_t pixel, uint32_t light) {
    double covered = 0, lit = 0;
    for (size_t i = pixel * a->sight.samples; i < (pixel + 1) * a->sight.samples; i++) {
        covered += answers_instance(a, i) != 0;
        lit += answers_share(a, i, light);
    }
    return covered > 0 ? lit / covered : 1;
}

// Returns how many pixels of one sample are neither black nor white.
static size_t assert_images_are_means(void) {
    size_t grey = 0;
    for (uint32_t light = 0; light < 6; light++) {
        sight v = sight_of(&world.scene, 52, 31, light % 2 ? 1 : 4);
        gn_view *view = create_view(view_desc_of(&v));
        VkCommandBuffer commands = begin_world(&v);
        answers a = record_view(view, commands, &v);
        host_image image = image_create(&test_host, commands, VK_FORMAT_R8_UNORM, v.width, v.height);
        assert_ok(gn_record_light_image(view, commands, LIGHT_ID(light), image.view));
        gpu_range *bytes = image_read(&test_host, commands, &image);
        end_frame();
        for (size_t i = 0; i < (size_t)v.width * v.height; i++) {
            assert_near((uint8_t)bytes->mapped[i], 255 * share_lit(&a, i, light), 1);
            grey += v.samples == 1 && (uint8_t)bytes->mapped[i] % 255 != 0;
        }
        gn_gpu_release(&test_host.own, &bytes);
        image_destroy(&test_host, &image);
        answers_free(&test_host, &a);
    }
    return grey;
}

TEST(a_light_image_is_the_mean_of_the_covered_samples) {
    assert_int_equal(assert_images_are_means(), 0);
}

TEST(a_light_image_holds_partial_visibility) {
    world.scene.lights[0].size = 0.1f;
    world.scene.lights[1] = world.scene.lights[0];
    assert_ok(mirror_put_all(&mirrored));
    assert_in_range(assert_images_are_means(), 50, SIZE_MAX);
}

#define SMALL_BUFFER (32 << 10)

static VKAPI_ATTR void VKAPI_CALL report_small_buffers(VkPhysicalDevice device,
                                                       VkPhysicalDeviceProperties2 *properties) {
    vkGetPhysicalDeviceProperties2(device, properties);
    for (VkBaseOutStructure *next = properties->pNext; next; next = next->pNext)
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES)
            ((VkPhysicalDeviceVulkan13Properties *)next)->maxBufferSize = SMALL_BUFFER;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_with_small_buffers(VkInstance instance,
                                                                        const char *name) {
    if (strcmp(name, "vkGetPhysicalDeviceProperties2") == 0)
        return (PFN_vkVoidFunction)report_small_buffers;
    return host_context_desc().get_instance_proc_addr(instance, name);
}

// Its meshes fit a small buffer.
static jumble slab_over_ground(uint32_t lights) {
    jumble j = jumble_make(9, 1, lights);
    kit k = {.scene = &j.scene, .shape = shape_begin()};
    shape_box(&k.shape, (dvec3){-2, 1, -2}, (dvec3){2, 1.5, 2});
    kit_place(&k, kit_mesh(&k, 0), 0, affine_identity());
    scene_place(k.scene);
    j.masks.instances[1] = 0xff;
    return j;
}

// Each array of the view is larger than a buffer, and so are the answers of the soft sun alone.
TEST(a_view_may_be_larger_than_any_buffer) {
    jumble j = slab_over_ground(40);
    j.scene.lights[0].size = 0.1f;
    sight v = sight_of(&j.scene, 190, 125, 4);
    answers whole = answers_of_scene(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks, &v);

    gn_context_desc desc = host_context_desc();
    desc.get_instance_proc_addr = load_with_small_buffers;
    gn_context *ordinary = test_host.context;
    assert_ok(gn_create_context(&desc, &test_host.context));
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j.scene, &j.masks);
    answers paged = answers_for(&test_host, &v, &j.scene);
    paged.counts_cost = true;
    paged.languages = &(language_counts){0};
    for (int by_id = 0; by_id < 2; by_id++) {
        paged.by_id = by_id;
        answers_fill(&paged, &test_host, &m);
        assert_int_equal(answers_count_differences(&paged, &whole), 0);
        assert_memory_equal(paged.shares->mapped, whole.shares->mapped,
                            sight_sample_count(&v) * whole.light_count * sizeof(float));
    }
    assert_in_range(answers_count_lit(&whole), sight_sample_count(&v), SIZE_MAX);
    assert_true(paged.languages->partly_lit > 0 && paged.languages->costly > 0);
    assert_in_range(paged.stats.mask_bytes, 20 * SMALL_BUFFER, whole.stats.mask_bytes * 21 / 20);
    mirror_close(&m);
    gn_destroy_context(test_host.context);
    test_host.context = ordinary;
    answers_free(&test_host, &whole);
    answers_free(&test_host, &paged);
    scene_free(&j.scene);
}

static openness sky_of_scene(const jumble *j, const sight *v) {
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &j->scene, &j->masks);
    survey s = survey_traced(&m, v);
    openness found = survey_sky(&s, sky_of(4));
    survey_close(&s);
    mirror_close(&m);
    return found;
}

// Even the marks of the sky's classes, at half a byte a pixel, are larger than a buffer.
TEST(a_view_may_be_larger_than_any_buffer_under_the_sky) {
    jumble j = slab_over_ground(0);
    sight v = sight_of(&j.scene, 330, 210, 4);
    openness whole = sky_of_scene(&j, &v);
    gn_context_desc desc = host_context_desc();
    desc.get_instance_proc_addr = load_with_small_buffers;
    gn_context *ordinary = test_host.context;
    assert_ok(gn_create_context(&desc, &test_host.context));
    openness paged = sky_of_scene(&j, &v);
    gn_destroy_context(test_host.context);
    test_host.context = ordinary;
    assert_in_range(openness_count_partial(&whole), 1000, SIZE_MAX);
    assert_same_openness(paged, whole);
    scene_free(&j.scene);
}

typedef struct worker {
    pthread_t thread;
    host host;
    sight sight;
    answers last;
} worker;

static void *work(void *argument) {
    worker *w = argument;
    host_open(&w->host);
    for (int i = 0; i < 5; i++) {
        answers_free(&w->host, &w->last);
        w->last = answers_of_scene(&w->host, GN_TRACER_BEAM, &world.scene, &world.masks, &w->sight);
    }
    return NULL;
}

TEST(two_contexts_run_on_two_threads) {
    worker workers[] = {{.sight = sight_of(&world.scene, 40, 24, 1)},
                        {.sight = sight_of(&world.scene, 24, 40, 1)}};
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    for (worker *w = workers; w < workers + 2; w++) {
        answers alone = answers_of_scene(&test_host, GN_TRACER_BEAM, &world.scene, &world.masks, &w->sight);
        assert_int_equal(answers_count_differences(&w->last, &alone), 0);
        assert_true(answers_count_lit(&alone) > 0);
        answers_free(&test_host, &alone);
        answers_free(&w->host, &w->last);
        host_close(&w->host);
    }
}

#define IN_A_WORLD(test) cmocka_unit_test_setup_teardown(test, build_world, destroy_world)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        IN_A_WORLD(views_share_a_world),
        IN_A_WORLD(a_view_resizes_with_frames_in_flight),
        IN_A_WORLD(a_light_by_its_id_reads_as_in_the_walk),
        IN_A_WORLD(pixels_outside_the_view_are_empty),
        IN_A_WORLD(light_lists_change_no_answer),
        IN_A_WORLD(regions_give_the_answers_of_the_whole_view),
        IN_A_WORLD(statistics_count_what_was_drawn),
        IN_A_WORLD(lights_past_the_budget_read_as_lit_and_are_counted),
        IN_A_WORLD(a_mask_that_grows_stays_within_its_budget),
        IN_A_WORLD(a_light_image_is_the_mean_of_the_covered_samples),
        IN_A_WORLD(a_light_image_holds_partial_visibility),
        cmocka_unit_test(a_view_may_be_larger_than_any_buffer),
        cmocka_unit_test(a_view_may_be_larger_than_any_buffer_under_the_sky),
        IN_A_WORLD(two_contexts_run_on_two_threads),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
