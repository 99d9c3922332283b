// Tests the promises in gnomon.h that the renderer depends on, and that no picture would show to be broken.
#include "base/random.h"
#include "shadows/answers.h"
#include "shadows/probe.h"
#include "tabletop.h"

static const uint32_t resume_code[] = {
#include "resume.comp.inc"
};

static scene floor_under_lamps(uint32_t lamps) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
    for (uint32_t i = 0; i < lamps; i++)
        kit_lamp_at(&k, (dvec3){0, 1 + i, 0}, paint_grey(1), 1, INFINITY);
    tabletop_finish(&k);
    return s;
}

TEST(handle_indices_are_dense) {
    scene s = floor_under_lamps(0);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    gn_instance_desc desc = gn_default_instance();
    desc.mesh = m.meshes[0];
    gn_instance handles[64] = {0};
    uint32_t held = 1, most_held = 1;
    rng random = {1};
    for (int step = 0; step < 2000; step++) {
        gn_instance *handle = &handles[rng_below(&random, COUNT_OF(handles))];
        if (handle->index) {
            assert_ok(gn_remove_instance(m.world, *handle));
            *handle = (gn_instance){0};
            held--;
        } else {
            assert_ok(gn_add_instance(m.world, &desc, handle));
            most_held = max_u32(most_held, ++held);
            assert_in_range(handle->index, 1, most_held);
        }
    }
    mirror_close(&m);
    scene_free(&s);
}

TEST(a_stored_light_iterator_fits_its_size_and_resumes) {
    scene s = floor_under_lamps(40);
    sight pixel = sight_of(&s, 1, 1, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    gn_view_desc desc = view_desc_of(&pixel);
    gn_view *view;
    assert_ok(gn_create_view(m.world, &desc, &view));
    answers mask = answers_for(&test_host, &pixel, &s);
    gpu_range *stored = host_buffer(&test_host, 16 * GN_LIGHTS_SIZE);
    gpu_range *ids = host_buffer(&test_host, (s.light_count + 1) * sizeof(uint32_t));
    memset(stored->mapped, 'x', stored->size);

    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&m, commands, &pixel));
    assert_ok(answers_record(&mask, &test_host, view, commands));
    struct {
        VkDeviceAddress mask, stored, ids;
        uint32_t step;
    } push = {gn_get_mask(view), stored->address, ids->address, 0};
    gpu_kernel kernel = {.shader = GPU_SHADER(resume_code)};
    for (; push.step <= s.light_count; push.step++) {
        assert_ok(gn_gpu_dispatch(&test_host.own, commands, &kernel, &push, sizeof push, 1, 1));
        gn_gpu_barrier(&test_host.own, commands);
    }
    host_submit(&test_host);
    host_finish(&test_host);

    for (uint32_t step = 0; step <= s.light_count; step++)
        assert_int_equal(((const uint32_t *)ids->mapped)[step],
                         step < s.light_count ? LIGHT_ID(step) : UINT32_MAX);
    for (size_t i = 2 * GN_LIGHTS_SIZE; i < stored->size; i++)
        assert_int_equal(stored->mapped[i], 'x');
    gn_gpu_release(&test_host.own, &stored);
    gn_gpu_release(&test_host.own, &ids);
    answers_free(&test_host, &mask);
    mirror_close(&m);
    scene_free(&s);
}

// The sheet's shadow falls on the floor from -1 to 1, and the camera sees the floor from 0 on.
static void assert_cut_out(float alpha, bool is_solid) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *sheet = tabletop_sheet(&k, -2, 0, 1, paint_grey(0.25));
    sheet->alpha = SCENE_ALPHA_MASK;
    sheet->alpha_cutoff = 0.5f;
    sheet->base_color[3] = alpha;
    tabletop_sheet(&k, -3, 3, 0, paint_grey(0.5));
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t i = 0, count = offered_paths(tabletop_setup(1), paths); i < count; i++) {
        shot got = tabletop_draw_once(&s, paths[i], &frame);
        assert_grey(got, -0.5, is_solid ? 0.25 : 0.5);
        assert_grey(got, 0.5, is_solid ? 0 : 0.5);
    }
    scene_free(&s);
}

TEST(a_cutout_and_its_shadow_have_the_same_margin) {
    assert_cut_out(0.5f * (1 - 5e-7f), true);
    assert_cut_out(0.5f * (1 - 2e-6f), false);
}

static VKAPI_ATTR VkResult VKAPI_CALL list_no_extensions(VkPhysicalDevice device, const char *layer,
                                                         uint32_t *count, VkExtensionProperties *properties) {
    (void)device, (void)layer, (void)properties;
    *count = 0;
    return VK_SUCCESS;
}

static VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL load_without_extensions(VkInstance instance,
                                                                        const char *name) {
    if (strcmp(name, "vkEnumerateDeviceExtensionProperties") == 0)
        return (PFN_vkVoidFunction)list_no_extensions;
    return vkGetInstanceProcAddr(instance, name);
}

TEST(the_log_names_what_a_device_lacks) {
    gn_context_desc desc = host_context_desc();
    desc.get_instance_proc_addr = load_without_extensions;
    gn_needs needs = gn_default_needs();
    assert_int_equal(gn_get_needs(&desc, GN_TRACER_QUERY, &needs), GN_ERROR_UNSUPPORTED);
    assert_string_equal(last_message, "the device lacks VK_KHR_ray_query");
}

TEST(the_renderer_reports_the_automatic_tracer) {
    scene s = floor_under_lamps(0);
    gnr_renderer_desc setup = tabletop_setup(1);
    setup.tracer = GNR_TRACER_AUTO;
    renderer *r = start_renderer(&s, &setup);
    const gnr_device_info *device = render_describe_device(test_device);
    bool prefers_query = device->has_query && strcmp(device->kind, "CPU") != 0;
    assert_int_equal(render_get_setup(r)->tracer, prefers_query ? GNR_TRACER_QUERY : GNR_TRACER_BEAM);
    render_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handle_indices_are_dense),
        cmocka_unit_test(a_stored_light_iterator_fits_its_size_and_resumes),
        cmocka_unit_test(a_cutout_and_its_shadow_have_the_same_margin),
        cmocka_unit_test(the_log_names_what_a_device_lacks),
        cmocka_unit_test(the_renderer_reports_the_automatic_tracer),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
