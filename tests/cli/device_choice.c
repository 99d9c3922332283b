// The rules for choosing a device and for finding an unused GPU, on made-up machines.
#include "render/unused_gpu.h"
#include "sandbox.h"

#include <sys/stat.h>
#include <unistd.h>

#define NOBODY 65534

static const gnr_device_info cpu = {.name = "CPU (Embree)", .kind = "CPU", .is_native = true},
                             lavapipe = {.name = "llvmpipe (a CPU driver)", .kind = "CPU"},
                             integrated = {.name = "Acme 100", .kind = "integrated GPU"},
                             discrete = {.name = "Acme 900", .kind = "discrete GPU"},
                             old = {.name = "Acme 1", .kind = "discrete GPU", .missing = "Vulkan 1.3"};

TEST(the_default_is_the_best_gpu_and_then_the_cpu_device) {
    device_list list = {5, {lavapipe, old, integrated, discrete, cpu}};
    assert_int_equal(device_list_find(&list, NULL, false), 3);
    assert_int_equal(device_list_find(&list, NULL, true), 3);
    list = (device_list){3, {old, lavapipe, cpu}};
    assert_int_equal(device_list_find(&list, NULL, false), 2);
    assert_int_equal(device_list_find(&list, NULL, true), 1);
}

TEST(a_name_or_a_number_takes_its_device_or_says_why_not) {
    device_list list = {5, {lavapipe, old, integrated, discrete, cpu}};
    static const struct {
        const char *name;
        uint32_t number;
    } cases[] = {{"0", 0}, {"LLVM", 0}, {"100", 2},    {"acme", 3},
                 {"4", 4}, {"cpu", 4},  {"embree", 4}, {"CPU (Embree)", 4}};
    failure why;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(device_list_choose(&list, cases[i].name, false, &why), cases[i].number);
    static const char *const refusals[][2] = {{"1", "Acme 1 cannot run gnomon: it lacks Vulkan 1.3"},
                                              {"5", "no device '5'"},
                                              {"4", "needs_vulkan is set, but '4' is the CPU device"},
                                              {"cpu", "needs_vulkan is set"}};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        assert_int_equal(device_list_choose(&list, refusals[i][0], true, &why), GNR_NONE);
        assert_holds(why.message, refusals[i][1]);
    }
}

static void make_machine(const char *script) {
    assert_succeeds(RUN(
        "sh", "-c", "rm -rf dev sys && mkdir -p dev/dri sys/class/drm/renderD128 && eval \"$0\"", script));
}

// It is empty if there is none.
static failure advice_for(const device_list *list) {
    failure advice = {0};
    bool has_gpu = unused_gpu_explain(list, ".", &advice);
    assert_int_equal(has_gpu, advice.message[0] != '\0');
    return advice;
}

#define WITH_DRIVER(name)                                              \
    "touch dev/dri/renderD128; mkdir sys/class/drm/renderD128/device;" \
    "ln -s ../drivers/" name " sys/class/drm/renderD128/device/driver"

TEST(each_kind_of_unused_gpu_gets_its_remedy) {
    static const char *const cases[][3] = {
        {"touch dev/nvidiactl dev/nvidia3 dev/dri/renderD131", "/dev/nvidia3 ", "NVIDIA_DRIVER_CAPABILITIES"},
        {"touch dev/kfd dev/dri/renderD129", "/dev/dri/renderD129 ",
         "; install libvulkan1 and mesa-vulkan-drivers"},
        {WITH_DRIVER("amdgpu"), "/dev/dri/renderD128 ", "mesa-vulkan-drivers"},
        {"touch dev/kfd", "/dev/kfd ", "give the container /dev/dri"},
        {"touch dev/dxg", "/dev/dxg ", "WSL"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        make_machine(cases[i][0]);
        failure advice = advice_for(&(device_list){2, {lavapipe, cpu}});
        assert_holds(advice.message, cases[i][1]);
        assert_holds(advice.message, cases[i][2]);
        assert_string_equal(advice_for(&(device_list){1, {cpu}}).message, advice.message);
        assert_string_equal(advice_for(&(device_list){3, {old, integrated, cpu}}).message, "");
        assert_holds(advice_for(&(device_list){3, {lavapipe, old, cpu}}).message, "Acme 1 lacks Vulkan 1.3");
    }
}

TEST(a_display_that_cannot_render_is_no_gpu) {
    static const char *const machines[] = {
        "rm -r dev",
        "touch dev/dri/card0",
        "touch dev/nvidiactl dev/nvidia-uvm",
        WITH_DRIVER("virtio-pci"),
        WITH_DRIVER("vmwgfx"),
        "touch dev/dri/renderD128; ln -s ../../../vgem sys/class/drm/renderD128/device"};
    for (size_t i = 0; i < sizeof machines / sizeof *machines; i++) {
        make_machine(machines[i]);
        assert_string_equal(advice_for(&(device_list){2, {lavapipe, cpu}}).message, "");
    }
}

TEST(a_node_that_the_user_may_not_open_is_named) {
    make_machine("touch dev/dri/renderD128; chmod 755 . dev dev/dri; chmod 440 dev/dri/renderD128");
    // No file is closed to root.
    bool is_root = geteuid() == 0;
    assert_true(!is_root || seteuid(NOBODY) == 0);
    failure advice = {0};
    unused_gpu_explain(&(device_list){1, {cpu}}, ".", &advice);
    assert_true(!is_root || seteuid(0) == 0);
    assert_holds(advice.message, "/dev/dri/renderD128 ");
    assert_holds(advice.message, "join the group");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_is_the_best_gpu_and_then_the_cpu_device),
        cmocka_unit_test(a_name_or_a_number_takes_its_device_or_says_why_not),
        SANDBOXED(each_kind_of_unused_gpu_gets_its_remedy),
        SANDBOXED(a_display_that_cannot_render_is_no_gpu),
        SANDBOXED(a_node_that_the_user_may_not_open_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
