// The command on a machine that lacks the Vulkan loader, or the viewer's libraries.
#include "cli/sandbox.h"

// An empty file that comes first on the search path makes a library fail to load, whoever asks for it.
#define GNOMON_WITH_LIBRARIES_HERE(...) \
    RUN("sh", "-c", "LD_LIBRARY_PATH=.:$LD_LIBRARY_PATH exec \"$0\" \"$@\"", GNOMON_COMMAND, __VA_ARGS__)

static void hide_viewer_libraries(void) {
    const char *const names[] = {"libglfw.so.3",  "libpango-1.0.so.0",  "libpangocairo-1.0.so.0",
                                 "libcairo.so.2", "libfontconfig.so.1", "libglib-2.0.so.0"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        write_text(names[i], "");
}

TEST(info_needs_no_loader_and_no_window_system) {
    hide_viewer_libraries();
    write_text("libX11.so.6", "");
    write_text("libvulkan.so.1", "");
    write_model("m.gltf", "", "");
    assert_succeeds(GNOMON_WITH_LIBRARIES_HERE("info", "m.gltf"));
}

TEST(render_needs_none_of_the_viewers_libraries) {
    hide_viewer_libraries();
    write_model("m.gltf", "", "");
    assert_succeeds(GNOMON_WITH_LIBRARIES_HERE("render", "m.gltf", "--size", "16x16", "--samples", "1"));
}

TEST(a_missing_loader_is_named_with_its_remedy) {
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
        SANDBOXED(info_needs_no_loader_and_no_window_system),
        SANDBOXED(render_needs_none_of_the_viewers_libraries),
        SANDBOXED(a_missing_loader_is_named_with_its_remedy),
        SANDBOXED(a_missing_library_of_the_viewer_is_named_with_its_remedy),
        SANDBOXED(a_missing_viewer_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
