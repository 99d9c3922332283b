// Misuse of studies fails with a message that names the field, and harms nothing.
#include "site.h"

static void assert_refused(bool succeeded, const char *cause) {
    if (succeeded || !strstr(error, cause))
        fail_msg("wanted '%s', but got '%s'", cause, succeeded ? "success" : error);
    error[0] = '\0';
}

// Spoils one field of a copy of `good`, named `bad`, and expects `call` to give the cause.
#define REFUSES(type, good, field, value, call, cause) \
    do {                                               \
        type bad = (good);                             \
        bad.field = (value);                           \
        assert_refused(call, cause);                   \
    } while (0)

#define STUDY_REFUSES(field, value, cause) \
    REFUSES(gnr_study_desc, good, field, value, gnr_create_study(device, scene, &bad, error), cause)
#define RUN_REFUSES(field, value, cause) \
    REFUSES(gnr_run_desc, good, field, value, gnr_run_study(study, &bad, error), cause)

TEST(a_study_checks_its_fields) {
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(1, 1, 1));
    gnr_study_desc good = solstice_study(GNR_MEASURE_SUN_HOURS);
    assert_refused(gnr_create_study(NULL, scene, &good, error), "device is null");
    assert_refused(gnr_create_study(device, NULL, &good, error), "scene is null");
    assert_refused(gnr_create_study(device, scene, NULL, error), "gnr_study_desc.measures");
    STUDY_REFUSES(size, 0, "gnr_study_desc.size");
    STUDY_REFUSES(measures, 32, "gnr_study_desc.measures");
    STUDY_REFUSES(measures, GNR_MEASURE_IRRADIATION, "gnr_study_desc.weather");
    STUDY_REFUSES(tracer, (gnr_tracer)9, "gnr_study_desc.tracer");
    STUDY_REFUSES(tracer, GNR_TRACER_BEAM, "beam");
    STUDY_REFUSES(context_count, 1, "gnr_study_desc.contexts is null");
    STUDY_REFUSES(north, NAN, "gnr_study_desc.north");
    STUDY_REFUSES(albedo, 1.5, "gnr_study_desc.albedo");
    STUDY_REFUSES(place[0], 91, "gnr_study_desc.place");
    STUDY_REFUSES(place[1], NAN, "gnr_study_desc.place");
    STUDY_REFUSES(day_count, 0, "gnr_study_desc.day_count");
    STUDY_REFUSES(day_count, UINT32_MAX, "gnr_study_desc.day_count");
    STUDY_REFUSES(step, 0, "gnr_study_desc.step");
    STUDY_REFUSES(midnights, NULL, "gnr_study_desc.midnights is null");
    STUDY_REFUSES(midnights, ((double[]){0, NAN}), "gnr_study_desc.midnights");
    STUDY_REFUSES(midnights, ((double[]){DAY, 0}), "gnr_study_desc.midnights[1]");
    STUDY_REFUSES(midnights, ((double[]){DAY, DAY}), "all the same");
    STUDY_REFUSES(midnights, ((double[]){0, 60.0 * GNR_MAX_STEPS + 1}), "the limit is 10000000");
    good.place[0] = NAN;
    STUDY_REFUSES(place[1], NAN, "gnr_study_desc.place is not set");
    gnr_destroy_scene(scene);
}

TEST(a_run_checks_its_fields_and_names_a_bad_sensor) {
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(1, 1, 1));
    // The sky needs no place and no period.
    gnr_study_desc desc = gnr_default_study();
    desc.measures = GNR_MEASURE_SKY_VIEW;
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    float results[2] = {0};
    gnr_run_desc good = gnr_default_run();
    good.count = 2;
    good.positions = (double[]){0, 0, 0, 0, 1, 0};
    good.normals = (float[]){0, 1, 0, 0, 1, 0};
    assert_works(gnr_run_study(study, NULL, error) && gnr_run_study(study, &good, error));
    good.sky_view = results;
    assert_refused(gnr_run_study(NULL, &good, error), "study is null");
    RUN_REFUSES(size, 4, "gnr_run_desc.size");
    RUN_REFUSES(count, GNR_MAX_SENSORS + 1, "gnr_run_desc.count");
    RUN_REFUSES(positions, NULL, "gnr_run_desc.positions is null");
    RUN_REFUSES(normals, NULL, "gnr_run_desc.normals is null");
    RUN_REFUSES(positions, ((double[]){0, 0, 0, 0, NAN, 0}), "gnr_run_desc.positions: sensor 1");
    RUN_REFUSES(positions, ((double[]){0, 0, 1e16, 0, 0, 0}), "gnr_run_desc.positions: sensor 0");
    RUN_REFUSES(normals, ((float[]){0, 1, 0, 0, 0, 0}), "gnr_run_desc.normals: sensor 1");
    RUN_REFUSES(normals, ((float[]){INFINITY, 1, 0, 0, 1, 0}), "gnr_run_desc.normals: sensor 0");
    RUN_REFUSES(least_sun_hours, results, "gnr_run_desc.least_sun_hours");
    RUN_REFUSES(irradiation, results, "gnr_run_desc.irradiation");
    assert_true(results[0] == 0);
    assert_works(gnr_run_study(study, &good, NULL));
    assert_true(results[0] == 1 && results[1] == 1);

    assert_refused(gnr_get_study_info(NULL, &(gnr_study_info){0}, error), "study is null");
    assert_refused(gnr_get_study_info(study, &(gnr_study_info){0}, error), "gnr_study_info.size");
    gnr_destroy_study(study);
    gnr_destroy_study(NULL);
    gnr_destroy_scene(scene);
}

#define VISIBILITY_REFUSES(field, value, cause) \
    REFUSES(gnr_visibility_desc, good, field, value, gnr_find_visibility(study, &bad, error), cause)

TEST(visibility_checks_its_fields_and_names_a_bad_point) {
    gnr_scene *scene = box_scene(0, sized(1, 1, 1));
    gnr_study_desc desc = solstice_study(GNR_MEASURE_SKY_VIEW);
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_refused(gnr_find_visibility(study, NULL, error), "GNR_MEASURE_VISIBILITY");
    gnr_destroy_study(study);
    desc.measures = GNR_MEASURE_VISIBILITY;
    study = gnr_create_study(device, scene, &desc, error);
    assert_works(gnr_find_visibility(study, NULL, error));
    gnr_visibility_desc good = gnr_default_visibility();
    good.point_count = good.direction_count = 2;
    good.positions = (double[]){0, 0, 0, 0, 1, 0};
    good.directions = (float[]){0, 1, 0, 1, 0, 0};
    good.shares = (float[4]){0};
    assert_refused(gnr_find_visibility(NULL, &good, error), "study is null");
    VISIBILITY_REFUSES(point_count, GNR_MAX_SENSORS + 1, "gnr_visibility_desc.point_count");
    VISIBILITY_REFUSES(direction_count, GNR_MAX_DIRECTIONS + 1, "gnr_visibility_desc.direction_count");
    VISIBILITY_REFUSES(positions, NULL, "gnr_visibility_desc.positions is null");
    VISIBILITY_REFUSES(directions, NULL, "gnr_visibility_desc.directions is null");
    VISIBILITY_REFUSES(positions, ((double[]){0, 0, 0, 0, NAN, 0}), "positions: point 1");
    VISIBILITY_REFUSES(normals, ((float[]){0, 1, 0, 0, 0, 0}), "normals: point 1");
    VISIBILITY_REFUSES(directions, ((float[]){0, 1, 0, 0, 0, 0}), "directions: number 1");
    assert_works(gnr_find_visibility(study, &good, NULL));
    assert_true(good.shares[0] == 1 && good.shares[3] == 1);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(context_is_another_scene_and_neither_is_staged) {
    affine unit = sized(1, 1, 1);
    gnr_scene *scene = box_scene(BOX_FLOOR, unit), *staged = box_scene(BOX_SEALED, unit);
    assert_works(gnr_stage_scene(staged, NULL, error));
    assert_refused(gnr_add_context(NULL, box_scene(BOX_FLOOR, unit), error), "scene is null");
    assert_refused(gnr_add_context(scene, NULL, error), "other is null");
    assert_refused(gnr_add_context(scene, scene, error), "the scene itself");
    assert_refused(gnr_add_context(scene, staged, error), "other is staged");
    gnr_destroy_scene(scene);
}

static int open_cpu_device(void **state) {
    (void)state;
    gnr_device_desc desc = gnr_default_device();
    desc.name = "cpu";
    device = gnr_open_device(&desc, error);
    return !device;
}

#define HEATMAP_REFUSES(field, value, cause) \
    REFUSES(gnr_heatmap_desc, good, field, value, gnr_create_heatmap(scene, &bad, error), cause)

TEST(a_heatmap_checks_its_fields) {
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(1, 1, 1));
    gnr_heatmap_desc good = gnr_default_heatmap();
    good.sensors = gnr_create_grid(scene, NULL, error);
    good.values = (float[16]){0};
    assert_refused(gnr_create_heatmap(NULL, &good, error), "scene is null");
    HEATMAP_REFUSES(sensors, NULL, "gnr_heatmap_desc.sensors");
    HEATMAP_REFUSES(values, NULL, "gnr_heatmap_desc.values");
    HEATMAP_REFUSES(range[0], NAN, "gnr_heatmap_desc.range");
    HEATMAP_REFUSES(range[1], 0, "gnr_heatmap_desc.range");
    HEATMAP_REFUSES(midpoint, INFINITY, "gnr_heatmap_desc.midpoint");
    assert_refused(gnr_get_heatmap_color(&good, 0, NULL, error), "srgb is null");
    assert_refused(gnr_check_heatmap_file(NULL, error), "sensors is null");
    assert_refused(gnr_draw_heatmap(NULL, NULL, NULL, NULL, NULL, error), "renderer is null");
    assert_refused(gnr_write_heatmap(NULL, scene, &good, error), "path is null");
    assert_refused(gnr_write_heatmap("no/such/folder.glb", scene, &good, error), "no/such/folder.glb");
    gnr_destroy_sensors(good.sensors);
    gnr_destroy_scene(scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_study_checks_its_fields),
        cmocka_unit_test(a_run_checks_its_fields_and_names_a_bad_sensor),
        cmocka_unit_test(visibility_checks_its_fields_and_names_a_bad_point),
        cmocka_unit_test(context_is_another_scene_and_neither_is_staged),
        cmocka_unit_test(a_heatmap_checks_its_fields),
    };
    return cmocka_run_group_tests(tests, open_cpu_device, site_close_device);
}
