// The commands that print, as a user runs them.
#include "sandbox.h"

#include <jansson.h>
#include <string.h>

#define BENCH(...) GNOMON("bench", "--size=32x32", "--frames=2", "--warmup=1", __VA_ARGS__)

static json_t *parsed(outcome o) {
    assert_succeeds(o);
    json_t *value = json_loads(o.out, 0, NULL);
    assert_true(json_is_object(value));
    return value;
}

TEST(help_and_version_go_to_standard_output) {
    assert_holds(GNOMON("--help").out, "\n  shadows ");
    assert_holds(GNOMON("render", "-h").out, "--turntable N");
    assert_holds(GNOMON("help", "bench").out, "--compare FILE");
    assert_succeeds(GNOMON("info", "--help"));
    assert_string_equal(GNOMON("--version").out, "gnomon " GNOMON_VERSION "\n");
    assert_holds(GNOMON("manual").out, "\n.TP\n\\fB\\-\\-sun\\-angle DEG\\fR  (render, view, bench)\n");
    assert_fails(RUN(GNOMON_COMMAND), 2, "no command");
    assert_fails(RUN("sh", "-c", "\"$0\" --help >/dev/full", GNOMON_COMMAND), 1, "standard output");
}

TEST(bash_completes_commands_flags_values_and_scenes) {
    write_text("../gnomon.bash", GNOMON("completion").out);
    write_text("shadow play.glb", "");
    write_text("shadow.txt", "");
    const char *script = ". ../gnomon.bash; COMP_WORDS=(gnomon \"$@\"); COMP_CWORD=$#; _gnomon;"
                         "printf '%s;' \"${COMPREPLY[@]}\"";
#define COMPLETE(...) RUN("bash", "-c", script, "bash", __VA_ARGS__).out
    assert_string_equal(COMPLETE("ren"), "render;");
    assert_string_equal(COMPLETE("render", "--sun"), "--sun;--sun-angle;");
    assert_string_equal(COMPLETE("info", "--s"), "--strict;");
    assert_string_equal(COMPLETE("bench", "--tracer", "=", "p"), "pipeline;");
    assert_string_equal(COMPLETE("render", "--tracer", "e"), "embree;");
    assert_string_equal(COMPLETE("render", "--device", "c"), "cpu;");
    assert_string_equal(COMPLETE("view", "--background", "t"), "transparent;");
    assert_string_equal(COMPLETE("render", "--show", "alb"), "albedo;");
    assert_string_equal(COMPLETE("render", "--show", "depth.npy,i"), "depth.npy,ids;depth.npy,instance-ids;");
    assert_string_equal(COMPLETE("render", "--show", "=", "sky,ids.p"), "sky,ids.png;sky,ids.png16;");
    assert_string_equal(COMPLETE("render", "sha"), "shadows;shadow play.glb;");
}

TEST(info_names_the_ids) {
    write_model("m.gltf", ",'name':'tent'", "");
    json_t *info = parsed(GNOMON("info", "m.gltf", "--json"));
    json_t *wanted = json_pack("{s[{si ss}] s[{si ss si si}] s[{si ss}]}", "objects", "id", 1, "name", "tent",
                               "instances", "id", 1, "name", "tent", "object", 1, "material", 1, "materials",
                               "id", 1, "name", "materials[0]");
    assert_true(json_equal(json_object_get(info, "ids"), wanted));
    json_decref(json_pack("[oo]", info, wanted));
    assert_holds(GNOMON("info", "m.gltf").out, "\nids:\n  objects:\n    id 1, name tent\n");
}

TEST(info_describes_a_file_and_keeps_its_names_as_text) {
    write_model("m.gltf", ",'camera':0,'translation':[5,0,0]",
                ",'cameras':[{'name':'a\\u001b[2J\\u0022\\u009b','type':'perspective',"
                "'perspective':{'yfov':1,'znear':0.1}}]");
    json_t *info = parsed(GNOMON("info", "m.gltf", "--json"));
    int triangles;
    double right, seconds;
    const char *camera;
    assert_int_equal(json_unpack(info, "{s{si} s{s[F]} s[{ss}] s[!] s[{sF}]}", "counts", "triangles",
                                 &triangles, "bounds", "max", &right, "cameras", "name", &camera, "lights",
                                 "animations", "seconds", &seconds),
                     0);
    assert_true(triangles == 4 && right == 6 && seconds == 1);
    assert_string_equal(camera, "a\033[2J\"\xc2\x9b");
    json_decref(info);
    outcome text = GNOMON("info", "m.gltf");
    assert_holds(text.out, "\n  0: name a\\x1b[2J\"\\xc2\\x9b, type perspective");
    assert_holds(text.out, "\n  max: 6,1,1\n");
}

TEST(strict_turns_a_warning_into_a_failure) {
    write_model("m.gltf", "", ",'extensionsUsed':['ACME_wings']");
    outcome o = GNOMON("info", "m.gltf");
    assert_int_equal(o.status, 0);
    assert_holds(o.err, "gnomon: warning: ");
    assert_holds(o.out, "name ACME_wings, required no, supported no");
    assert_fails(GNOMON("info", "m.gltf", "--strict"), 1, "ACME_wings");
}

TEST(a_file_is_confined_to_its_folder_or_the_asset_root) {
    write_text("../data.bin", "0123456789012345678901234567890123456789");
    write_text("m.gltf",
               "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
               "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
               "\"buffers\":[{\"byteLength\":36,\"uri\":\"../data.bin\"}]}");
    assert_fails(GNOMON("info", "m.gltf"), 1, "--asset-root");
    assert_succeeds(GNOMON("info", "m.gltf", "--asset-root", ".."));
    assert_fails(GNOMON("info", "m.gltf", "--asset-root", "."), 1, "buffers[0]");
}

TEST(devices_lists_the_one_that_bench_uses) {
    sandbox_choose_device(NULL);
    json_t *list = parsed(GNOMON("devices", "--json")), *run = parsed(BENCH("shadows", "--json")), *device;
    size_t number, defaults = 0;
    json_array_foreach(json_object_get(list, "devices"), number, device) {
        if (json_is_true(json_object_get(device, "default")))
            defaults += (size_t)json_equal(json_object_get(device, "name"), json_object_get(run, "device"));
    }
    assert_int_equal(defaults, 1);
    assert_holds(GNOMON("devices").out, " (default)\n");

    double frame_ms, shadow_ms, rays, bytes;
    assert_int_equal(json_unpack(run, "{sF sF sF sF}", "frame_ms", &frame_ms, "shadow_ms", &shadow_ms,
                                 "shadow_rays", &rays, "memory_bytes", &bytes),
                     0);
    assert_true(shadow_ms <= frame_ms && rays > 32 * 32 / 2.0 && bytes > 0);
    json_decref(list);
    json_decref(run);
}

TEST(bench_sets_cascades_beside_rays) {
    sandbox_choose_vulkan();
    json_t *run = parsed(BENCH("shadows", "--shadows=on,cascades", "--sky-rays=0", "--json"));
    const char *name;
    double rays[2];
    assert_int_equal(json_unpack(run, "{s[{sF} {sF ss}]}", "results", "shadow_rays", &rays[0], "shadow_rays",
                                 &rays[1], "shadows", &name),
                     0);
    assert_string_equal(name, "cascades");
    // Of the scene's sun and lamp, only the lamp keeps its rays.
    assert_near(rays[1] / rays[0], 0.5, 0.05);
    json_decref(run);
}

TEST(bench_runs_every_variant_of_every_scene_and_compares) {
    write_model("m.gltf", "", "");
    outcome o = BENCH("shadows", "m.gltf", "--shadows=on,off", "--json");
    write_text("saved.json", o.out);
    json_t *run = parsed(o), *result;
    assert_int_equal(json_array_size(json_object_get(run, "results")), 4);
    size_t i;
    json_array_foreach(json_object_get(run, "results"), i, result) {
        assert_string_equal(json_string_value(json_object_get(result, "scene")),
                            i < 2 ? "shadows" : "m.gltf");
        assert_string_not_equal(json_string_value(json_object_get(result, "tracer")), "auto");
        assert_int_equal(json_integer_value(json_object_get(result, "shadow_rays")) > 0, i % 2 == 0);
        assert_int_equal(json_integer_value(json_object_get(result, "traced_sky_rays")) > 0, i % 2 == 0);
        assert_int_equal(json_real_value(json_object_get(result, "sky_ms")) > 0, i % 2 == 0);
        assert_int_equal(json_integer_value(json_object_get(result, "sky_rays")),
                         i % 2 ? 0 : GNR_REAL_TIME_SKY_RAYS);
    }
    json_decref(run);

    o = BENCH("missing.glb", "m.gltf", "--compare=saved.json");
    assert_int_equal(o.status, 1);
    assert_holds(o.err, "missing.glb");
    assert_holds(o.out, "frame speedup");
    assert_fails(BENCH("shadows", "--compare=m.gltf"), 1, "m.gltf is not what");
}

static void assert_has_keys_of(const json_t *object, json_t *model) {
    const char *key;
    json_t *value;
    json_object_foreach(model, key, value) {
        if (!json_object_get(object, key) || json_typeof(json_object_get(object, key)) != json_typeof(value))
            fail_msg("%s is missing, or of another type", key);
        assert_has_keys_of(json_object_get(object, key), value);
    }
}

TEST(a_run_of_release_0_1_is_compared_as_one_with_no_sky_pass) {
    const char *path = source_file("tests/cli/files/run-0.1.json");
    json_t *saved = json_load_file(path, 0, NULL);
    for (int has_sky = 0; has_sky < 2; has_sky++) {
        json_t *run = parsed(
            BENCH("shadows", "--device=cpu", "--json", "--compare", path, has_sky ? "--" : "--sky-rays=0"));
        assert_non_null(saved);
        assert_has_keys_of(run, saved);
        double frame_ms, shadow_ms, sky_ms;
        int sky_rays = -1;
        assert_int_equal(json_unpack(run, "{s{sF sF sF sn s?i}}", "baseline", "frame_ms", &frame_ms,
                                     "shadow_ms", &shadow_ms, "sky_ms", &sky_ms, "sky_speedup", "sky_rays",
                                     &sky_rays),
                         0);
        assert_true(frame_ms == 13.347799 && shadow_ms == 6.068534 && sky_ms == 0);
        assert_int_equal(sky_rays, has_sky ? 0 : -1);
        json_decref(run);
    }
    json_decref(saved);
}

// Or else all of /dev, with the shared memory of every program, would be its folder.
TEST(a_model_on_standard_input_reads_no_file) {
    write_model("m.gltf", "",
                ",'images':[{'uri':'shm/absent.png'}],'textures':[{'source':0}],"
                "'materials':[{'emissiveTexture':{'index':0},'emissiveFactor':[1,1,1]}]");
    assert_fails(RUN("sh", "-c", "\"$0\" info --strict /dev/stdin <m.gltf", GNOMON_COMMAND), 1,
                 "leads outside");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(help_and_version_go_to_standard_output),
        SANDBOXED(bash_completes_commands_flags_values_and_scenes),
        SANDBOXED(info_names_the_ids),
        SANDBOXED(info_describes_a_file_and_keeps_its_names_as_text),
        SANDBOXED(strict_turns_a_warning_into_a_failure),
        SANDBOXED(a_file_is_confined_to_its_folder_or_the_asset_root),
        SANDBOXED(devices_lists_the_one_that_bench_uses),
        SANDBOXED(bench_sets_cascades_beside_rays),
        SANDBOXED(bench_runs_every_variant_of_every_scene_and_compares),
        SANDBOXED(a_run_of_release_0_1_is_compared_as_one_with_no_sky_pass),
        SANDBOXED(a_model_on_standard_input_reads_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
