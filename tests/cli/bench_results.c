#include "cli/reports/results.h"
#include "sandbox.h"

static double number_at(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

// Three frames, of 3, 1 and 50 times `ms`.
static json_t *result_of(const char *name, bool shadows, double ms) {
    frame_sample samples[3];
    const uint32_t scales[] = {3, 1, 50};
    for (int i = 0; i < 3; i++)
        samples[i] = (frame_sample){.stats = {.frame_ms = ms * scales[i],
                                              .pass_ms[GNR_PASS_SHADOWS] = shadows ? ms * scales[i] / 2 : 0,
                                              .pass_ms[GNR_PASS_SKY] = shadows ? ms * scales[i] / 4 : 0,
                                              .sky_rays = 7 * (uint64_t)scales[i],
                                              .shadow_rays = 5000000000u * scales[i],
                                              .covered_pixels = 1000000000,
                                              .memory_bytes = {1000000, [GNR_MEMORY_MASK] = 10 * scales[i]}}};
    gnr_renderer_desc setup = {sizeof setup,          64,   32,    4, GNR_TRACER_BEAM,
                               GNR_VISIBILITY_RASTER, true, false, 0};
    gnr_frame_desc frame = {.outputs = GNR_OUTPUT_OBJECT_IDS,
                            .shadows = shadows ? GNR_SHADOWS_RAYS : GNR_SHADOWS_OFF,
                            .sky_rays = 8};
    return result_create(name, &setup, &frame, samples, 3);
}

TEST(quartiles_lie_between_ranks) {
    assert_memory_equal(((spread[]){spread_of((double[]){7}, 1)}), (&(spread){7, 7, 7, 7, 7}),
                        sizeof(spread));
    spread s = spread_of((double[]){40, 10, 1000, 20}, 4);
    assert_memory_equal(&s, (&(spread){10, 17.5, 30, 280, 1000}), sizeof s);
}

TEST(a_result_has_medians_and_the_peak_of_memory) {
    json_t *result = result_of("a", true, 2);
    assert_near(number_at(result, "frame_ms"), 6, 0);
    assert_near(number_at(result, "shadow_ms"), 3, 0);
    assert_near(number_at(result, "sky_ms"), 1.5, 0);
    assert_near(number_at(result, "sky_rays"), 8, 0);
    assert_near(number_at(result, "traced_sky_rays"), 21, 0);
    assert_near(number_at(result, "shadow_rays"), 15e9, 0);
    assert_near(number_at(result, "rays_per_covered_pixel"), 15, 0);
    assert_near(number_at(result, "memory_bytes"), 1000500, 0);
    assert_near(number_at(json_object_get(result, "memory_bytes_by_use"), "mask"), 500, 0);
    assert_near(number_at(json_object_get(json_object_get(result, "times_ms"), "shadows"), "max"), 50, 0);
    assert_string_equal(json_string_value(json_object_get(result, "visibility")), "raster");
    assert_string_equal(json_string_value(json_array_get(json_object_get(result, "show"), 0)), "ids");
    assert_string_equal(json_string_value(json_object_get(result, "culling")), "off");
    json_decref(result);
}

TEST(only_a_lone_result_is_repeated_at_the_top) {
    json_t *results = json_pack("[o]", result_of("a", true, 1));
    json_t *lone = results_report(&(gnr_device_info){.name = "device"}, results);
    assert_near(number_at(lone, "frame_ms"), 3, 0);
    json_array_append_new(results, result_of("b", true, 1));
    json_t *pair = results_report(&(gnr_device_info){.name = "device"}, results);
    assert_null(json_object_get(pair, "frame_ms"));
    assert_int_equal(json_array_size(json_object_get(pair, "results")), 2);
    json_decref(json_pack("[ooo]", lone, pair, results));
}

TEST(a_saved_run_is_matched_by_scene_and_combination) {
    json_t *before = json_pack("{s[ooo]}", "results", result_of("b", true, 100), result_of("a", false, 2),
                               result_of("a", true, 4));
    assert_int_equal(json_dump_file(before, "saved.json", 0), 0);
    failure why;
    size_t matched;
    json_t *saved = results_load("saved.json", &why);
    json_t *now =
        json_pack("[ooo]", result_of("a", true, 1), result_of("a", false, 1), result_of("c\033", true, 1));
    assert_true(results_compare(now, saved, &matched, &why));
    assert_int_equal(matched, 2);
    assert_near(number_at(json_object_get(json_array_get(now, 0), "baseline"), "shadow_speedup"), 4, 0);
    assert_near(number_at(json_object_get(json_array_get(now, 0), "baseline"), "sky_speedup"), 4, 0);
    assert_true(
        json_is_null(json_object_get(json_object_get(json_array_get(now, 1), "baseline"), "shadow_speedup")));
    assert_null(json_object_get(json_array_get(now, 2), "baseline"));

    json_t *report = results_report(&(gnr_device_info){.name = "device"}, now);
    char table[8192];
    FILE *stream = fmemopen(table, sizeof table, "w");
    results_print(stream, report);
    fclose(stream);
    assert_holds(table, "\n  frame                      3.000 (24.500)     3.000 (24.500)\n");
    assert_holds(table, "\n  frame speedup                        4.00               2.00\n");
    assert_holds(table, "\nc\\x1b, 64x32");
    json_decref(json_pack("[oooo]", before, saved, now, report));
}

static size_t count_matches(const char *path) {
    failure why;
    size_t matched = 0;
    gnr_renderer_desc setup = {sizeof setup,          32,   32,   4, GNR_TRACER_BEAM,
                               GNR_VISIBILITY_TRACED, true, true, 0};
    json_t *now =
        json_pack("[o]", result_create("shadows", &setup, &(gnr_frame_desc){.shadows = GNR_SHADOWS_RAYS},
                                       &(frame_sample){0}, 1));
    json_t *saved = results_load(path, &why);
    assert_true(saved && results_compare(now, saved, &matched, &why));
    json_decref(json_pack("[oo]", now, saved));
    return matched;
}

TEST(a_run_of_release_0_1_is_matched_however_its_numbers_are_written) {
    const char *run = source_file("tests/cli/files/run-0.1.json");
    assert_int_equal(count_matches(run), 1);
    write_text("saved.json", RUN("sed", "s/: 32,/: 32.0,/; s/: 4,/: 0.4e1,/", run).out);
    assert_int_equal(count_matches("saved.json"), 1);
    write_text("saved.json", RUN("sed", "s/: 32,/: 32.5,/", run).out);
    assert_int_equal(count_matches("saved.json"), 0);
}

TEST(what_is_not_a_saved_run_is_refused) {
    static const char *const cases[][2] = {
        {"{\"results\": [\n", "saved.json: line 2"},
        {"[]", "is not what"},
        {"{\"results\": [{\"frame_ms\": \"1\"}]}", "results[0].frame_ms must be a number"}};
    failure why;
    assert_null(results_load("saved.json", &why));
    assert_holds(why.message, "saved.json: No such file");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_text("saved.json", cases[i][0]);
        assert_null(results_load("saved.json", &why));
        assert_holds(why.message, cases[i][1]);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(quartiles_lie_between_ranks),
        SANDBOXED(a_result_has_medians_and_the_peak_of_memory),
        SANDBOXED(only_a_lone_result_is_repeated_at_the_top),
        SANDBOXED(a_saved_run_is_matched_by_scene_and_combination),
        SANDBOXED(a_run_of_release_0_1_is_matched_however_its_numbers_are_written),
        SANDBOXED(what_is_not_a_saved_run_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
