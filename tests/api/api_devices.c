// The CPU device beside a Vulkan device, through render.h.
#include "yard.h"

static gnr_device_info info_of(const gnr_device *d) {
    gnr_device_info info = gnr_default_device_info();
    assert_works(gnr_get_device_info(d, &info, error));
    return info;
}

static gnr_device *open_cpu(uint32_t threads) {
    gnr_device_desc desc = gnr_default_device();
    desc.name = "cpu";
    desc.threads = threads;
    gnr_device *cpu = gnr_open_device(&desc, error);
    assert_works(cpu);
    return cpu;
}

TEST(the_default_device_is_the_one_that_the_list_marks) {
    gnr_device_info infos[GNR_MAX_DEVICES] = {gnr_default_device_info()};
    uint32_t count, defaults = 0;
    assert_works(gnr_list_devices(infos, GNR_MAX_DEVICES, &count, error));
    gnr_device *best = gnr_open_device(NULL, error);
    assert_works(best);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(infos[i].is_native, i == count - 1);
        defaults += infos[i].is_default;
        if (infos[i].is_default)
            assert_string_equal(infos[i].name, info_of(best).name);
    }
    assert_int_equal(defaults, 1);
    gnr_close_device(best);
}

TEST(needs_vulkan_rules_out_the_cpu_device) {
    gnr_device_desc desc = gnr_default_device();
    desc.needs_vulkan = true;
    gnr_device *vulkan = gnr_open_device(&desc, error);
    assert_works(vulkan);
    assert_false(info_of(vulkan).is_native);
    gnr_close_device(vulkan);
    desc.name = "cpu";
    assert_null(gnr_open_device(&desc, error));
    assert_string_equal(error, "gnr_device_desc.needs_vulkan is set, but 'cpu' is the CPU device");
}

TEST(a_share_of_a_device_has_its_own_threads) {
    gnr_device *cpu = open_cpu(3), *share = gnr_share_device(cpu, 2, error);
    assert_works(share);
    assert_true(info_of(share).is_native && info_of(share).threads == 2 && info_of(cpu).threads == 3);
    gnr_close_device(share);
    gnr_close_device(cpu);
}

TEST(a_share_works_on_after_its_device_is_closed) {
    gnr_device_desc desc = gnr_default_device();
    desc.needs_vulkan = true;
    gnr_device *device = gnr_open_device(&desc, error);
    assert_works(device);
    gnr_device *share = gnr_share_device(device, 1, error);
    assert_works(share);
    gnr_close_device(device);
    gnr_device *second = gnr_share_device(share, 1, error);
    assert_works(second);
    gnr_close_device(share);
    assert_false(info_of(second).is_native);
    gnr_close_device(second);
}

static void assert_names_the_remedy(bool worked, const char *cause) {
    assert_false(worked);
    if (!strstr(error, cause) || !strstr(error, "needs_vulkan"))
        fail_msg("%s", error);
}

TEST(the_cpu_device_refuses_what_needs_vulkan_and_names_the_remedy) {
    gnr_device *cpu = open_cpu(3);
    assert_true(info_of(cpu).is_native && info_of(cpu).threads == 3);
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = desc.height = YARD_SIDE;
    gnr_renderer_desc beam = desc, raster = desc;
    beam.tracer = GNR_TRACER_BEAM;
    raster.visibility = GNR_VISIBILITY_RASTER;
    assert_names_the_remedy(gnr_create_renderer(cpu, scene, &beam, error), "beam tracer");
    assert_names_the_remedy(gnr_create_renderer(cpu, scene, &raster, error), "rasterise");

    gnr_renderer *r = gnr_create_renderer(cpu, scene, &desc, error);
    assert_works(r && gnr_get_renderer_desc(r, &desc, error));
    assert_true(desc.tracer == GNR_TRACER_EMBREE && desc.visibility == GNR_VISIBILITY_TRACED);
    gnr_frame_desc cascades = gnr_default_frame(), cost = cascades;
    cascades.shadows = GNR_SHADOWS_CASCADES;
    cost.outputs = GNR_OUTPUT_COST;
    assert_names_the_remedy(gnr_draw(r, NULL, &cascades, error), "cascades");
    assert_names_the_remedy(gnr_draw(r, NULL, &cost, error), "cost");
    assert_works(gnr_draw(r, NULL, NULL, error));
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
    gnr_close_device(cpu);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_device_is_the_one_that_the_list_marks),
        cmocka_unit_test(a_share_of_a_device_has_its_own_threads),
        cmocka_unit_test(a_share_works_on_after_its_device_is_closed),
        cmocka_unit_test(needs_vulkan_rules_out_the_cpu_device),
        cmocka_unit_test(the_cpu_device_refuses_what_needs_vulkan_and_names_the_remedy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
