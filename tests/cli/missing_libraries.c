// The command on a machine that lacks the Vulkan loader, or the viewer's libraries.
#include "cli/sandbox.h"

// An empty file makes a library fail to load.
static void hide_viewer_libraries(void) {
    const char *const names[] = {"libglfw.so.3",  "libpango-1.0.so.0",  "libpangocairo-1.0.so.0",
                                 "libcairo.so.2", "libfontconfig.so.1", "libglib-2.0.so.0"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        write_text(names[i], "");
}

// On a machine that has a GPU, the command rightly notes that it goes unused.
static void assert_works_without_vulkan(outcome o) {
    if (*o.err) {
        assert_holds(o.err, "gnomon: note: the default device is the CPU: /dev/");
        o.err = strchr(o.err, '\n') + 1;
    }
    assert_succeeds(o);
}

TEST(the_commands_need_no_loader_and_no_window_system) {
    sandbox_choose_device(NULL);
    hide_viewer_libraries();
    write_text("libX11.so.6", "");
    write_text("libvulkan.so.1", "");
    write_model("m.gltf", "", "");
    assert_succeeds(GNOMON_WITH_LIBRARIES_HERE("info", "m.gltf"));
    assert_works_without_vulkan(GNOMON_WITH_LIBRARIES_HERE("render", "m.gltf", "--size=16x16"));
    assert_succeeds(GNOMON("render", "m.gltf", "--size=16x16", "--device=cpu", "-o", "cpu.png"));
    assert_true(files_match("m.png", "cpu.png"));
    outcome o = GNOMON_WITH_LIBRARIES_HERE("bench", "m.gltf", "--size=16x16", "--frames=1");
    assert_works_without_vulkan(o);
    assert_holds(o.out, "CPU (Embree)");
    o = GNOMON_WITH_LIBRARIES_HERE("devices");
    assert_works_without_vulkan(o);
    assert_holds(o.out, "0: CPU (Embree) (default)\n");
    assert_holds(o.out, "\nno Vulkan loader (");
}

TEST(with_no_driver_the_cpu_device_is_the_only_one) {
    sandbox_choose_device(NULL);
#define WITH_NO_DRIVER(...) \
    RUN("env", "VK_DRIVER_FILES=none.json", "VK_ICD_FILENAMES=none.json", GNOMON_COMMAND, __VA_ARGS__)
    assert_works_without_vulkan(WITH_NO_DRIVER("render", "shadows", "--size=16x16"));
    assert_holds(WITH_NO_DRIVER("devices", "--json").out, "\"no_vulkan\": \"no Vulkan device");
    assert_fails(WITH_NO_DRIVER("render", "shadows", "--device=llvmpipe"), 1,
                 "no device 'llvmpipe'; no Vulkan device");
    assert_fails(WITH_NO_DRIVER("render", "shadows", "town", "--show=cost"), 1, "mesa-vulkan-drivers");
}

TEST(render_needs_none_of_the_viewers_libraries) {
    sandbox_choose_vulkan();
    hide_viewer_libraries();
    write_model("m.gltf", "", "");
    assert_succeeds(
        GNOMON_WITH_LIBRARIES_HERE("render", "m.gltf", "--size=16x16", "--samples=1", "--sky-rays=0"));
}

TEST(a_missing_loader_is_named_with_its_remedy) {
    sandbox_choose_device(NULL);
    write_text("libvulkan.so.1", "");
    outcome o = GNOMON_WITH_LIBRARIES_HERE("render", "shadows", "--tracer", "beam");
    assert_fails(o, 1, "no Vulkan loader");
    assert_holds(o.err, "libvulkan.so.1");
    assert_holds(o.err, "install libvulkan1");
}

TEST(a_missing_library_of_the_viewer_is_named_with_its_remedy) {
    if (!GNOMON_BUILD_VIEWER)
        skip();
    write_text("libglfw.so.3", "");
    outcome o = GNOMON_WITH_LIBRARIES_HERE("view", "shadows");
    assert_fails(o, 1, "cannot load the viewer");
    assert_holds(o.err, "libglfw.so.3");
    assert_holds(o.err, "install GLFW and Pango");
}

TEST(a_missing_viewer_is_named) {
    if (!GNOMON_BUILD_VIEWER)
        skip();
    assert_succeeds(RUN("ln", "-s", GNOMON_RENDER_LIBRARY, "."));
    assert_fails(GNOMON_WITH_LIBRARIES_HERE("view", "shadows"), 1,
                 "the viewer is not installed: there is no ./gnomon/viewer.so");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_commands_need_no_loader_and_no_window_system),
        SANDBOXED(with_no_driver_the_cpu_device_is_the_only_one),
        SANDBOXED(render_needs_none_of_the_viewers_libraries),
        SANDBOXED(a_missing_loader_is_named_with_its_remedy),
        SANDBOXED(a_missing_library_of_the_viewer_is_named_with_its_remedy),
        SANDBOXED(a_missing_viewer_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
