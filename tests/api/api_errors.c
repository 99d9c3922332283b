// Misuse of render.h fails with a message that names the field, and harms nothing.
#include "yard.h"

#include <gnomon/study.h>

#include <stdio.h>
#include <string.h>

static void assert_refused(bool succeeded, const char *cause) {
    if (succeeded || !strstr(error, cause))
        fail_msg("wanted '%s', but got '%s'", cause, succeeded ? "success" : error);
    error[0] = '\0';
}

// Spoils one field of a copy of `good`, named `bad`, and expects `call` to name that field.
#define REFUSES(type, good, field, value, call) \
    do {                                        \
        type bad = (good);                      \
        bad.field = (value);                    \
        assert_refused(call, #type "." #field); \
    } while (0)

TEST(defaults_come_by_name_and_write_no_more_than_the_size_given) {
    struct {
        gnr_renderer_desc desc;
        uint32_t later_field;
    } newer = {.later_field = 7};
    assert_works(gnr_get_defaults("gnr_renderer_desc", &newer, sizeof newer.desc, error));
    assert_true(newer.desc.size == sizeof newer.desc && newer.desc.width == 1280 && newer.later_field == 7);
    assert_refused(gnr_get_defaults("gnr_rendrer_desc", &newer, sizeof newer, error), "no struct");
    assert_refused(gnr_get_defaults("gnr_renderer_desc", &newer, 0, error), "size is 0");

    gnr_scene *scene = yard_staged(0, 0);
    assert_works(gnr_get_defaults("gnr_renderer_desc", &newer, sizeof newer, error));
    assert_refused(gnr_create_renderer(device, scene, &newer.desc, error), "newer than the library");
    assert_refused(gnr_create_renderer(device, scene, &(gnr_renderer_desc){0}, error),
                   "gnr_renderer_desc.size is 0");
    assert_refused(gnr_get_scene_info(scene, &(gnr_scene_info){0}, error), "gnr_scene_info.size is 0");
    gnr_destroy_scene(scene);
}

// A struct that the table forgot would have no defaults at all.
TEST(every_struct_in_the_headers_has_defaults) {
    static const char *const headers[] = {"include/gnomon/render.h", "include/gnomon/present.h",
                                          "include/gnomon/study.h"};
    int count = 0;
    for (int i = 0; i < 3; i++) {
        FILE *header = fopen(headers[i], "r");
        assert_non_null(header);
        for (char line[256], type[64], value[4]; fgets(line, sizeof line, header);) {
            if (sscanf(line, "typedef struct %63s", type) != 1 || !strchr(line, '{') ||
                strcmp(type, "gnr_overlay") == 0)
                continue;
            assert_works(gnr_get_defaults(type, value, sizeof value, error));
            count++;
        }
        fclose(header);
    }
    assert_true(count >= 21);
}

TEST(a_scene_that_cannot_be_loaded_says_why) {
    gnr_load_desc load = gnr_default_load();
    assert_refused(gnr_load_scene(NULL, error), "gnr_load_desc.path");
    REFUSES(gnr_load_desc, load, reference, "twon", gnr_load_scene(&bad, error));
    load.reference = "helmet";
    assert_refused(gnr_load_scene(&load, error), "SciFiHelmet.gltf");
    REFUSES(gnr_load_desc, load, path, "a.glb", gnr_load_scene(&bad, error));
    load.reference = "town";
    REFUSES(gnr_load_desc, load, town_scale, 3, gnr_load_scene(&bad, error));
    load = gnr_default_load();
    load.path = "no/such.glb";
    assert_refused(gnr_load_scene(&load, error), "no/such.glb");
    assert_null(gnr_load_scene(&load, NULL));
    load.path = "tests/faults/files/volume-colour.glb";
    load.memory_limit = 1000;
    assert_refused(gnr_load_scene(&load, error), "of memory that it may use");
}

static bool take_one_name(void *count, gnr_name_kind kind, uint32_t index, const char *name) {
    return name && kind != GNR_NAME_VARIANT && index < 100 && ++*(int *)count < 1;
}

TEST(choices_by_name_are_checked) {
    gnr_load_desc load = gnr_default_load();
    load.path = "tests/faults/files/point-cloud.glb";
    load.hidden_count = 1;
    REFUSES(gnr_load_desc, load, hidden, NULL, gnr_load_scene(&bad, error));
    load.hidden = (const char *[]){"roof"};
    assert_refused(gnr_load_scene(&load, error), "--hide 'roof'");
    load.glass_count = 1;
    REFUSES(gnr_load_desc, load, glass, (const char *[]){NULL}, gnr_load_scene(&bad, error));
    load.variant_name = "red";
    REFUSES(gnr_load_desc, load, variant, 0, gnr_load_scene(&bad, error));

    int count = 0;
    assert_refused(gnr_list_names(&load, NULL, NULL, error), "take is null");
    assert_refused(gnr_list_names(NULL, take_one_name, &count, error), "gnr_load_desc.path");
    assert_refused(gnr_list_names(&load, take_one_name, &count, error), "cut short");
    assert_int_equal(count, 1);

    // A program that was built before these fields has none of them.
    gnr_load_desc older = load;
    older.size = offsetof(gnr_load_desc, variant_name);
    gnr_scene *scene = gnr_load_scene(&older, error);
    assert_works(scene);
    gnr_destroy_scene(scene);

    load.path = NULL;
    load.reference = "shadows";
    assert_refused(gnr_load_scene(&load, error), "has no variants");
    load.variant_name = NULL;
    assert_refused(gnr_load_scene(&load, error), "has no names");
}

TEST(bad_arrays_are_refused_and_add_nothing) {
    gnr_scene *scene = yard_create(0, 0);
    gnr_scene_info before = contents_of(scene);
    float numbers[16] = {[7] = NAN};
    gnr_mesh_desc mesh = square_mesh();
#define MESH(field, value) REFUSES(gnr_mesh_desc, mesh, field, value, gnr_add_mesh(scene, &bad, NULL, error))
    MESH(triangle_count, 0);
    MESH(triangle_count, GNR_MAX_TRIANGLES + 1);
    MESH(vertex_count, 0);
    MESH(positions, NULL);
    MESH(positions, numbers);
    MESH(normals, numbers);
    MESH(colors, numbers);
    MESH(uvs, numbers);
    mesh.vertex_count = 3;
    assert_refused(gnr_add_mesh(scene, &mesh, NULL, error), "indices[5] is 3, but vertex_count is 3");
    mesh.indices = NULL;
    assert_refused(gnr_add_mesh(scene, &mesh, NULL, error), "with no indices it must be 6");

#define MATERIAL(field, value)                                       \
    REFUSES(gnr_material_desc, gnr_default_material(), field, value, \
            gnr_add_material(scene, &bad, NULL, error))
    MATERIAL(base_color[2], 255);
    MATERIAL(metallic, -1);
    MATERIAL(roughness, NAN);
    MATERIAL(emissive[0], INFINITY);
    MATERIAL(alpha_mode, 3);
    gnr_material_desc textured = gnr_default_material();
    textured.texels = (const uint8_t *)numbers;
    REFUSES(gnr_material_desc, textured, texture_width, 0, gnr_add_material(scene, &bad, NULL, error));
    gnr_scene_info after = contents_of(scene);
    assert_true(after.mesh_count == before.mesh_count && after.material_count == before.material_count &&
                after.image_count == before.image_count);
    gnr_destroy_scene(scene);
}

TEST(bad_instances_and_lights_are_refused) {
    gnr_scene *scene = yard_create(0, 0);
    gnr_instance_desc instance = gnr_default_instance();
#define INSTANCE(field, value) \
    REFUSES(gnr_instance_desc, instance, field, value, gnr_add_instance(scene, &bad, NULL, error))
    INSTANCE(mesh, 1);
    INSTANCE(material, 1);
    REFUSES(gnr_instance_desc, instance, mesh, 1, gnr_set_instance(scene, 0, &bad, error));
    assert_refused(gnr_get_instance(scene, 2, &instance, error), "instance_count is 2");
    instance.world_from_object[1][3] = NAN;
    assert_refused(gnr_set_instance(scene, 0, &instance, error), "world_from_object[7] is nan");

#define LIGHT(field, value) \
    REFUSES(gnr_light_desc, gnr_default_light(), field, value, gnr_add_light(scene, &bad, NULL, error))
    LIGHT(kind, 3);
    LIGHT(position[1], INFINITY);
    LIGHT(color[0], -1);
    LIGHT(intensity, NAN);
    LIGHT(range, 0);
    LIGHT(inner_cone, 1);
    LIGHT(outer_cone, 2);
    LIGHT(radius, 2);
    gnr_light_desc sun = gnr_default_light();
    assert_refused(gnr_set_light(scene, 0, &sun, error), "gnr_light_desc.kind");
    sun.direction[1] = 0;
    assert_refused(gnr_add_light(scene, &sun, NULL, error), "gnr_light_desc.direction is zero");
    assert_true(contents_of(scene).light_count == 1 && contents_of(scene).instance_count == 2);
    gnr_destroy_scene(scene);
}

TEST(a_skinned_instance_cannot_be_moved) {
    gnr_load_desc load = gnr_default_load();
    load.path = "tests/faults/files/mirrored-joint.gltf";
    gnr_scene *scene = gnr_load_scene(&load, error);
    gnr_instance_desc instance = gnr_default_instance();
    assert_works(scene && gnr_get_instance(scene, 0, &instance, error));
    instance.world_from_object[0][3] += 1;
    assert_refused(gnr_set_instance(scene, 0, &instance, error), "skinned or morphed");
    gnr_destroy_scene(scene);
}

TEST(staging_and_posing_check_their_fields_and_their_order) {
    gnr_scene *scene = yard_create(0, 0);
    assert_refused(gnr_create_renderer(device, scene, NULL, error), "not staged");
    assert_refused(gnr_pose_scene(scene, NULL, error), "not staged");
#define STAGE(field, value) \
    REFUSES(gnr_stage_desc, gnr_default_stage(), field, value, gnr_stage_scene(scene, &bad, error))
    STAGE(animation, 0);
    STAGE(camera, 0);
    STAGE(camera_count, 1);
    STAGE(ground, 3);
    STAGE(sun[0], 400);
    STAGE(eye[0], INFINITY);
    STAGE(sun_radius, 2);
    STAGE(lamp_radius, -1);
    STAGE(key, 0);
    STAGE(vertical_fov, 45);
    STAGE(aspect, 0);
    STAGE(shift[2], NAN);
    STAGE(view[0], 400);
    STAGE(margin, 0.5);
    STAGE(ortho_height, 1);
    gnr_stage_desc plan = gnr_default_stage();
    plan.orthographic = true;
    plan.view[0] = plan.view[1] = 90;
    REFUSES(gnr_stage_desc, plan, ortho_height, 0, gnr_stage_scene(scene, &bad, error));
    REFUSES(gnr_stage_desc, plan, camera, 0, gnr_stage_scene(scene, &bad, error));
    plan.vertical_fov = 1;
    assert_refused(gnr_stage_scene(scene, &plan, error), "orthographic cannot go with vertical_fov");
    plan.eye[0] = plan.eye[1] = plan.eye[2] = 9;
    assert_refused(gnr_stage_scene(scene, &plan, error), "view cannot go with eye");
    assert_refused(gnr_stage_view(scene, plan.view, error), "not staged");
    assert_refused(gnr_stage_camera(scene, NULL, error), "not staged");
    assert_works(gnr_stage_scene(scene, NULL, error));
    assert_refused(gnr_stage_scene(scene, NULL, error), "staged already");
    assert_refused(gnr_stage_view(scene, NULL, error), "view is null");
    assert_refused(gnr_stage_view(scene, (double[]){NAN, NAN}, error), "view[0]");
    assert_refused(gnr_stage_view(scene, (double[]){0, 91}, error), "view[1]");

    gnr_pose_desc pose = gnr_default_pose();
    REFUSES(gnr_pose_desc, pose, time, -1, gnr_pose_scene(scene, &bad, error));
    REFUSES(gnr_pose_desc, pose, animation, 0, gnr_pose_scene(scene, &bad, error));
    REFUSES(gnr_pose_desc, pose, key, -1, gnr_pose_scene(scene, &bad, error));
    pose.turn_sun[0] = pose.turn_sun[1] = 10;
    assert_refused(gnr_pose_scene(scene, &pose, error), "no sun");
    gnr_destroy_scene(scene);

    scene = yard_create(0, 0);
    gnr_stage_desc aimed = gnr_default_stage();
    memcpy(aimed.eye, plan.eye, sizeof aimed.eye);
    assert_works(gnr_stage_scene(scene, &aimed, error));
    assert_refused(gnr_stage_view(scene, plan.view, error), "takes no view");
    REFUSES(gnr_stage_desc, aimed, aspect, -1, gnr_stage_camera(scene, &bad, error));
    gnr_stage_desc fitted = gnr_default_stage();
    assert_works(gnr_stage_camera(scene, &fitted, error));
    assert_works(gnr_stage_view(scene, plan.view, error));
    fitted.sphere = true;
    gnr_camera around = gnr_default_camera();
    assert_works(gnr_stage_camera(scene, &fitted, error));
    assert_works(gnr_get_sphere_camera(scene, 0, 2, &around, error));
    assert_works(gnr_stage_camera(scene, NULL, error));
    assert_refused(gnr_get_sphere_camera(scene, 0, 2, &around, error), "without gnr_stage_desc.sphere");
    assert_refused(gnr_stage_view(scene, plan.view, error), "takes no view");
    gnr_destroy_scene(scene);

    scene = gnr_create_scene(error);
    assert_refused(gnr_stage_scene(scene, NULL, error), "gnr_add_instance");
    gnr_mesh_desc mesh = square_mesh();
    gnr_instance_desc speck = gnr_default_instance();
    memset(speck.world_from_object, 0, sizeof speck.world_from_object);
    assert_works(gnr_add_mesh(scene, &mesh, NULL, error) && gnr_add_instance(scene, &speck, NULL, error));
    assert_refused(gnr_stage_scene(scene, NULL, error), "scaled to nothing");
    assert_refused(gnr_add_light(scene, NULL, NULL, error), "can only be destroyed");
    gnr_destroy_scene(scene);
}

TEST(drawing_and_reading_check_their_arguments_and_leave_the_renderer_usable) {
    gnr_scene *scene = yard_staged(0, 0);
#define RENDERER(field, value)                                       \
    REFUSES(gnr_renderer_desc, gnr_default_renderer(), field, value, \
            gnr_create_renderer(device, scene, &bad, error))
    RENDERER(width, 0);
    RENDERER(height, GNR_MAX_SIZE + 1);
    RENDERER(samples, 2);
    RENDERER(samples, 256);
    RENDERER(tracer, 5);
    RENDERER(visibility, 3);
    RENDERER(memory_budget, 1);
    RENDERER(memory_budget, GNR_MIN_MEMORY_BUDGET - 1);

    gnr_renderer *r = yard_renderer(scene);
#define FRAME(field, value) \
    REFUSES(gnr_frame_desc, gnr_default_frame(), field, value, gnr_draw(r, NULL, &bad, error))
    FRAME(outputs, 0);
    FRAME(outputs, GNR_OUTPUT_MATERIAL_IDS << 1);
    FRAME(light, 1);
    FRAME(shadows, 3);
    FRAME(penumbra_rays, 0);
    FRAME(sky_rays, GNR_MAX_SKY_RAYS + 1);
    FRAME(exposure, INFINITY);
    FRAME(brighten, GNR_MAX_BRIGHTEN + 1);
    FRAME(ambient, -1);
    FRAME(turn_model, NAN);
    FRAME(background, 3);
    FRAME(background_color[1], 2);
#define CAMERA(field, value) \
    REFUSES(gnr_camera, gnr_default_camera(), field, value, gnr_draw(r, &bad, NULL, error))
    CAMERA(vertical_fov, 45);
    CAMERA(aspect, -1);
    gnr_camera half_sized = gnr_default_camera();
    half_sized.intrinsics_size[0] = 4;
    assert_refused(gnr_draw(r, &half_sized, NULL, error), "gnr_camera.intrinsics_size is 4 x 0");
    CAMERA(near_plane, 0);
    CAMERA(far_plane, 0.01);

    static uint8_t pixels[4 * YARD_AREA];
#define READ(output, format, bytes) \
    gnr_read(r, GNR_OUTPUT_##output, GNR_FORMAT_##format, pixels, bytes, error)
    assert_refused(READ(PICTURE, SRGB8, sizeof pixels), "no frame");
    assert_works(gnr_draw(r, NULL, NULL, error));
    assert_refused(READ(DEPTH, SRGB8, sizeof pixels), "gnr_frame_desc.outputs");
    assert_refused(READ(PICTURE, FLOAT, sizeof pixels), "gnr_frame_desc.keeps_floats");
    assert_refused(READ(PICTURE, SRGB8, sizeof pixels - 1), "take 4096");
    assert_refused(gnr_resize_renderer(r, 0, 1, error), "width is 0");
    assert_works(READ(PICTURE, SRGB8, sizeof pixels));
    assert_works(gnr_resize_renderer(r, 2, 3, error));
    assert_refused(gnr_finish(r, NULL, error), "no frame");
    assert_works(gnr_draw(r, NULL, NULL, error) && READ(PICTURE, SRGB8, 24));
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

TEST(image_files_check_their_kind) {
    uint8_t pixel[16] = {0};
    assert_refused(gnr_write_image("no/a.bmp", 1, 1, GNR_FORMAT_SRGB8, pixel, error), "ends in .png");
    assert_refused(gnr_write_image("no/a.exr", 1, 1, GNR_FORMAT_SRGB8, pixel, error), "GNR_FORMAT_FLOAT");
    assert_refused(gnr_write_image("no/a.png", 1, 1, GNR_FORMAT_FLOAT, pixel, error), "GNR_FORMAT_SRGB8");
    assert_refused(gnr_write_image("no/a.png", 0, 1, GNR_FORMAT_SRGB8, pixel, error), "width is 0");
    assert_refused(gnr_write_image("no/a.png", 1, 1, GNR_FORMAT_SRGB8, pixel, error),
                   "cannot write no/a.png");
}

TEST(the_sun_needs_a_place_on_earth_and_a_time_in_its_years) {
    const double place[2] = {48.86, 2.35};
    gnr_sun_info sun = gnr_default_sun_info();
    gnr_day_info day = gnr_default_day_info();
    assert_works(gnr_find_sun(place, 0, &sun, error) && gnr_find_day(place, 0, 86400, &day, error));
    assert_refused(gnr_find_sun(NULL, 0, &sun, error), "place is null");
    assert_refused(gnr_find_sun((double[]){91, 0}, 0, &sun, error), "place is 91, 0");
    assert_refused(gnr_find_day((double[]){0, NAN}, 0, 1, &day, error), "place is 0, nan");
    assert_refused(gnr_find_sun(place, 1.8e12, &sun, error), "years 1800 to 2200");
    assert_refused(gnr_find_sun(place, 0, NULL, error), "gnr_sun_info to fill is null");
    assert_refused(gnr_find_day(place, NAN, 0, &day, error), "start is nan");
    assert_refused(gnr_find_day(place, 3600, 0, &day, error), "end is -1 hours after start");
    assert_refused(gnr_find_day(place, 0, 1e9, &day, error), "from 0 to 48");
}

TEST(null_objects_are_errors_or_ignored) {
    assert_refused(gnr_stage_scene(NULL, NULL, error), "scene is null");
    assert_refused(gnr_create_renderer(NULL, NULL, NULL, error), "device is null");
    assert_refused(gnr_draw(NULL, NULL, NULL, error), "renderer is null");
    assert_refused(gnr_share_device(NULL, 0, error), "device is null");
    assert_refused(gnr_get_device_info(device, NULL, error), "gnr_device_info to fill is null");
    gnr_destroy_renderer(NULL);
    gnr_close_device(NULL);
    gnr_destroy_scene(NULL);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_come_by_name_and_write_no_more_than_the_size_given),
        cmocka_unit_test(every_struct_in_the_headers_has_defaults),
        cmocka_unit_test(a_scene_that_cannot_be_loaded_says_why),
        cmocka_unit_test(choices_by_name_are_checked),
        cmocka_unit_test(bad_arrays_are_refused_and_add_nothing),
        cmocka_unit_test(bad_instances_and_lights_are_refused),
        cmocka_unit_test(a_skinned_instance_cannot_be_moved),
        cmocka_unit_test(staging_and_posing_check_their_fields_and_their_order),
        cmocka_unit_test(drawing_and_reading_check_their_arguments_and_leave_the_renderer_usable),
        cmocka_unit_test(image_files_check_their_kind),
        cmocka_unit_test(the_sun_needs_a_place_on_earth_and_a_time_in_its_years),
        cmocka_unit_test(null_objects_are_errors_or_ignored),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
