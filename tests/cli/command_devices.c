// The device that the command takes, with a GPU and without one.
#include "sandbox.h"

#include <dlfcn.h>
#include <jansson.h>
#include <stdio.h>
#include <unistd.h>

#define CPU_DEVICE "CPU (Embree)"
#define TINY "--size=8x8", "--samples=1", "--sky-rays=0"
#define BENCH(...) \
    GNOMON_WITH_LIBRARIES_HERE("bench", "m.gltf", TINY, "--frames=1", "--warmup=0", "--json", __VA_ARGS__)

static void begin(void) {
    sandbox_choose_device(NULL);
    write_model("m.gltf", "", "");
}

static void pretend_gpu(void) {
    void *loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    assert_non_null(loader);
    Dl_info found;
    assert_true(dladdr(dlsym(loader, "vkGetInstanceProcAddr"), &found));
    assert_int_equal(symlink(found.dli_fname, "real-loader"), 0);
    assert_int_equal(symlink(PRETEND_GPU, "libvulkan.so.1"), 0);
    dlclose(loader);
}

// The text holds until the next call.
static const char *text_at(outcome o, const char *key) {
    static char text[1024];
    assert_int_equal(o.status, 0);
    json_t *report = json_loads(o.out, 0, NULL);
    assert_true(json_is_string(json_object_get(report, key)));
    snprintf(text, sizeof text, "%s", json_string_value(json_object_get(report, key)));
    json_decref(report);
    return text;
}

TEST(the_cpu_device_is_listed_last_and_is_the_default_unless_there_is_a_gpu) {
    begin();
    json_t *report = json_loads(GNOMON("devices", "--json").out, 0, NULL), *device;
    json_t *devices = json_object_get(report, "devices");
    assert_true(json_array_size(devices) >= 2 && json_is_null(json_object_get(report, "no_vulkan")));
    size_t number, last = json_array_size(devices) - 1;
    bool has_gpu = false;
    json_array_foreach(devices, number, device) {
        has_gpu |= json_is_true(json_object_get(device, "usable")) &&
                   strcmp(json_string_value(json_object_get(device, "kind")), "CPU") != 0;
        assert_int_equal(json_is_null(json_object_get(device, "threads")), number < last);
    }
    const char *name, *tracer;
    int is_default, threads;
    assert_int_equal(json_unpack(json_array_get(devices, last), "{ss sb si s[s!]}", "name", &name, "default",
                                 &is_default, "threads", &threads, "tracers", &tracer),
                     0);
    assert_string_equal(name, CPU_DEVICE);
    assert_string_equal(tracer, "embree");
    assert_true(threads > 0 && is_default == !has_gpu);

    char flag[32];
    snprintf(flag, sizeof flag, "--device=%zu", last);
    assert_string_equal(text_at(BENCH(flag), "device"), CPU_DEVICE);
    assert_fails(BENCH(flag, "--show=cost"), 1, "--show cost needs a Vulkan device");
    snprintf(flag, sizeof flag, "--device=%zu", last + 1);
    assert_fails(BENCH(flag), 1, "'gnomon devices' lists them");
    json_decref(report);
}

TEST(a_flag_that_needs_vulkan_takes_a_vulkan_device) {
    begin();
    static const char *const lines[] = {"--tracer=beam", "--visibility=raster", "--shadows=off,cascades",
                                        "--show=cost"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_string_not_equal(text_at(BENCH(lines[i]), "device"), CPU_DEVICE);
}

// The scene is missing, so any other order would name that.
TEST(a_device_that_cannot_serve_a_flag_is_refused_before_the_scene_is_read) {
    static const char *const cases[][2] = {{"--tracer=beam", "--tracer beam needs a Vulkan device"},
                                           {"--tracer=query", "--tracer query needs"},
                                           {"--tracer=pipeline", "--tracer pipeline needs"},
                                           {"--visibility=raster", "--visibility raster needs"},
                                           {"--shadows=cascades", "--shadows cascades needs"},
                                           {"--show=cost", "--show cost needs"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_fails(GNOMON("render", "a.glb", "b.glb", "--device=cpu", cases[i][0]), 1, cases[i][1]);
    assert_fails(GNOMON("bench", "a.glb", "--device=cpu", "--shadows=on,cascades"), 1,
                 "--shadows cascades needs");
    assert_fails(GNOMON("bench", "a.glb", "--tracer=embree,beam"), 2, "embree cannot go with --tracer beam");
    assert_fails(GNOMON("render", "a.glb", "--tracer=embree", "--show=cost"), 2,
                 "cannot go with --show cost");
    sandbox_choose_vulkan();
    assert_fails(GNOMON("render", "a.glb", "--tracer=embree"), 1, "--tracer embree needs the CPU device");
}

TEST(a_gpu_is_the_default_and_vulkan_starts_once_or_not_at_all) {
    begin();
    pretend_gpu();
    static const char *const lines[] = {"--device=cpu", "--device=Embree", "--tracer=embree"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        outcome o = BENCH(lines[i], "--threads=3");
        assert_succeeds(o);
        assert_string_equal(text_at(o, "device"), CPU_DEVICE);
        assert_holds(o.out, "\"threads\": 3");
    }
    assert_int_equal(access("starts", F_OK), -1);
    outcome o = BENCH("--shadows=off");
    assert_succeeds(o);
    assert_string_equal(text_at(o, "device"), "Pretender");
    assert_string_equal(read_document("starts"), "start\n");
}

TEST(a_gpu_that_does_not_open_gives_way_with_one_note_unless_it_was_asked_for) {
    begin();
    pretend_gpu();
    write_text("busy", "");
    write_model("n.gltf", "", "");
    const char *cause = "out of memory while opening the Vulkan device Pretender";
    outcome o = GNOMON_WITH_LIBRARIES_HERE("render", "m.gltf", "n.gltf", TINY, "-o", "out/");
    assert_fails(o, 0, cause);
    assert_holds(o.err, "gnomon: note: the default device is the CPU: ");
    assert_folder("out", "m.png n.png ");
    assert_string_equal(read_document("starts"), "start\n");
    o = BENCH("--shadows=on,off");
    assert_holds(o.err, cause);
    assert_string_equal(text_at(o, "device"), CPU_DEVICE);
    assert_fails(BENCH("--device=pretender"), 1, cause);
    assert_fails(BENCH("--tracer=beam"), 1, cause);
}

TEST(scenes_that_share_a_gpu_give_the_pictures_of_one_at_a_time) {
    begin();
    pretend_gpu();
    write_model("n.gltf", ",'scale':[1,2,1]", "");
    write_model("o.gltf", ",'scale':[2,1,1]", "");
#define THREE_SCENES \
    "render", "m.gltf", "n.gltf", "o.gltf", TINY, "--visibility=traced", "--tracer=beam", "--shadows=off"
    assert_succeeds(GNOMON_WITH_LIBRARIES_HERE(THREE_SCENES, "--threads=1", "-o", "alone/"));
    assert_succeeds(GNOMON_WITH_LIBRARIES_HERE(THREE_SCENES, "--threads=8", "-o", "shared/"));
    assert_string_equal(read_document("starts"), "start\nstart\n");
    assert_folder("shared", "m.png n.png o.png ");
    assert_succeeds(RUN("diff", "-r", "alone", "shared"));
}

// Falling back would pass over a GPU, and would pass a run off as validated.
TEST(validation_that_cannot_run_is_a_failure) {
    begin();
#define WITHOUT_LAYERS(...) RUN("env", "GNOMON_VALIDATE=1", "VK_LAYER_PATH=.", GNOMON_COMMAND, __VA_ARGS__)
    assert_fails(WITHOUT_LAYERS("render", "m.gltf", TINY), 1, "GNOMON_VALIDATE is set");
    assert_fails(WITHOUT_LAYERS("devices"), 1, "GNOMON_VALIDATE is set");
    assert_succeeds(WITHOUT_LAYERS("render", "m.gltf", TINY, "--device=cpu"));
}

TEST(a_run_of_release_0_1_serves_as_the_cpu_devices_baseline) {
    outcome o = GNOMON("bench", "shadows", "--device=cpu", "--threads=2", "--size=32x32", "--frames=1",
                       "--compare", source_file("tests/cli/files/run-0.1.json"));
    assert_succeeds(o);
    assert_holds(o.out, ", threads: 2\n");
    assert_holds(o.out, " embree\n");
    assert_holds(o.out, "frame speedup");
    assert_holds(o.out, " beam\n");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(the_cpu_device_is_listed_last_and_is_the_default_unless_there_is_a_gpu),
        SANDBOXED(a_flag_that_needs_vulkan_takes_a_vulkan_device),
        SANDBOXED(a_device_that_cannot_serve_a_flag_is_refused_before_the_scene_is_read),
        SANDBOXED(a_gpu_is_the_default_and_vulkan_starts_once_or_not_at_all),
        SANDBOXED(a_gpu_that_does_not_open_gives_way_with_one_note_unless_it_was_asked_for),
        SANDBOXED(scenes_that_share_a_gpu_give_the_pictures_of_one_at_a_time),
        SANDBOXED(validation_that_cannot_run_is_a_failure),
        SANDBOXED(a_run_of_release_0_1_serves_as_the_cpu_devices_baseline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
