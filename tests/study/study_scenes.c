// What blocks the sun in a study: of a file, of its context, and of a scene that changes.
#include "gltf/document.h"
#include "site.h"
#include "support/device.h"

#define MEASURES GNR_MEASURE_SUN_HOURS
#define ROOF_ACCESSOR FLOATS("VEC3", -1, 1, -1, 0, 1, 2, 1, 1, -1)

// The sun is all but overhead, so a sensor reads the share of light that comes straight down.
static gnr_study *study_among(gnr_scene *scene, gnr_scene *const *contexts, uint32_t context_count) {
    gnr_study_desc desc = solstice_study(MEASURES);
    desc.contexts = contexts;
    desc.context_count = context_count;
    desc.place[0] = 23.436;
    desc.midnights = (double[]){JUNE_21 + 11.5 * HOUR, JUNE_21 + 12.5 * HOUR};
    desc.step = HOUR;
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    return study;
}

static gnr_study *study_from_above(gnr_scene *scene) {
    return study_among(scene, NULL, 0);
}

static float light_at(gnr_study *study, double x, double y, double z) {
    reading r;
    run_sensors(study, MEASURES, &(sensor){{x, y, z}, UP}, 1, &r);
    return r.sun_hours;
}

static gnr_scene *load_document(void) {
    blob file = document_as_binary();
    gnr_load_desc load = gnr_default_load();
    load.path = write_file("site.glb", file.data, file.size);
    free(file.data);
    gnr_scene *scene = gnr_load_scene(&load, error);
    assert_works(scene);
    return scene;
}

static gnr_scene_info contents_of(const gnr_scene *scene) {
    gnr_scene_info info = gnr_default_scene_info();
    assert_works(gnr_get_scene_info(scene, &info, error));
    return info;
}

static gnr_instance_desc instance_of(const gnr_scene *scene, uint32_t index) {
    gnr_instance_desc desc = gnr_default_instance();
    assert_works(gnr_get_instance(scene, index, &desc, error));
    return desc;
}

// A row of roofs, 10 apart along X, each of which is of another kind.
enum {
    PLAIN,
    HIDDEN,
    SHADOWLESS,
    CLEAR,
    GLASS,
    SKINNED,
    MORPHED,
    KIND_COUNT
};

// The two kinds of file differ in each thing that has an index, so that a wrong index shows.
static gnr_scene *load_roofs(const char *name, double x, double z, bool is_second) {
    start_document();
    int roof = ROOF_ACCESSOR;
    set("nodes", "[]");
    set("meshes", "[]");
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        append("meshes", "{'primitives': [{'attributes': {'POSITION': %d}}]}", roof);
        // The last two come to their places only by deforming.
        append("nodes", "{'name': '%s', 'mesh': %d, 'translation': [%d, 0, %d]}", name, kind, 10 * kind,
               kind >= SKINNED ? 5 : 0);
    }
    append("nodes", "{'translation': [%d, 0, 0], 'camera': 0}", 10 * SKINNED);
    append("nodes", "{'translation': [%.17g, 0, %.17g], 'children': [0, 1, 2, 3, 4, 5, 6, 7]}", x, z);
    set("scenes", "[{'nodes': [8]}]");
    set("cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    set("extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set("nodes/8/extensions/KHR_lights_punctual/light", "0");

    set("nodes/1/extensions/KHR_node_visibility/visible", is_second ? "false" : "true");
    add_pointer_channel("/nodes/1/extensions/KHR_node_visibility/visible", "STEP", FLOATS("SCALAR", 0, 1),
                        BYTES("SCALAR", 1, 1));
    set("nodes/2/extras/castShadow", "false");

    int texture = add_image(IMAGE_PNG, 1, 1, (uint8_t[]){255, 255, 255, is_second ? 0 : 255});
    append("materials", "{'alphaMode': 'MASK', 'pbrMetallicRoughness': {'baseColorTexture': {'index': %d}}}",
           texture);
    set("meshes/3/primitives/0/material", "0");
    set("meshes/3/primitives/0/attributes/TEXCOORD_0", "%d", FLOATS("VEC2", 0, 0, 0, 1, 1, 0));

    append("materials", "{'pbrMetallicRoughness': {'metallicFactor': 0}, 'doubleSided': true}");
    set("materials/1/extensions/KHR_materials_transmission/transmissionFactor", "%g", is_second ? 0.5 : 1);
    add_pointer_channel("/materials/1/extensions/KHR_materials_transmission/transmissionFactor", "STEP",
                        FLOATS("SCALAR", 0, 1), FLOATS("SCALAR", 0, 1));
    set("meshes/4/primitives/0/material", "1");

    set("skins", "[{'joints': [7]}]");
    set("nodes/5/skin", "0");
    set("meshes/5/primitives/0/attributes/JOINTS_0", "%d", BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    set("meshes/5/primitives/0/attributes/WEIGHTS_0", "%d",
        FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));

    set("meshes/6/primitives/0/targets", "[{'POSITION': %d}]", FLOATS("VEC3", 0, 0, -5, 0, 0, -5, 0, 0, -5));
    set("meshes/6/weights", "[1]");
    return load_document();
}

static void assert_roofs_shade(gnr_study *study, double x, double z, bool is_second) {
    // Glass reflects 4%.
    const double wanted[KIND_COUNT] = {
        [HIDDEN] = is_second, [SHADOWLESS] = 1, [CLEAR] = is_second, [GLASS] = is_second ? 0.48 : 0.96};
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        assert_near(light_at(study, x + 10 * kind, 0, z), wanted[kind], 0.005);
        assert_true(light_at(study, x + 10 * kind, 0, z + 5) == 1);
    }
}

TEST(a_file_and_its_context_block_as_each_would_alone) {
    const double x = 512345.678, z = -5412345.678;
    gnr_scene *scene = load_roofs("own", x, z, false);
    gnr_study *study = study_from_above(scene);
    assert_roofs_shade(study, x, z, false);
    uint32_t added = add_box(scene, BOX_ROOF, GNR_NONE, sized(1, 1, 1));
    gnr_scene_info before = contents_of(scene);

    assert_works(gnr_add_context(scene, load_roofs("other", x + 0.001, z + 100, true), error));
    assert_works(gnr_add_context(scene, gnr_create_scene(error), error));
    assert_roofs_shade(study, x, z, false);
    assert_roofs_shade(study, x, z + 100, true);
    gnr_scene_info after = contents_of(scene);
    // The hidden roof stays behind.
    assert_true(after.instance_count == 2 * KIND_COUNT && after.light_count == before.light_count &&
                after.camera_count == before.camera_count && after.animation_count == before.animation_count);
    assert_string_equal(instance_of(scene, 0).name, "own");
    assert_true(instance_of(scene, added).world_from_object[0][3] == 0);
    gnr_instance_desc neighbour = instance_of(scene, added + 1);
    assert_string_equal(neighbour.name, "other");
    assert_true(neighbour.world_from_object[0][3] == x + 0.001);

    // The whole is a scene like any other, whose instances move alone.
    neighbour.world_from_object[2][3] += 5;
    assert_works(gnr_set_instance(scene, added + 1, &neighbour, error));
    assert_true(light_at(study, x, 0, z + 105) == 0 && light_at(study, x, 0, z + 100) == 1);
    assert_true(light_at(study, 0, 0, 0) == 0);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

static uint32_t count_sensors(gnr_scene *scene) {
    gnr_sensors *grid = gnr_create_grid(scene, NULL, error);
    gnr_sensors_info info = gnr_default_sensors_info();
    assert_works(grid && gnr_get_sensors_info(grid, &info, error));
    gnr_destroy_sensors(grid);
    return info.count;
}

TEST(borrowed_contexts_may_be_staged_and_changed) {
    gnr_scene *scene = load_roofs("own", 0, 0, false);
    gnr_scene *contexts[] = {load_roofs("other", 0, 100, true), box_scene(0, sized(1, 1, 1))};
    gnr_study *study = study_among(scene, contexts, 2);
    assert_roofs_shade(study, 0, 100, true);
    uint32_t unstaged_count = count_sensors(contexts[0]);
    gnr_stage_desc stage = gnr_default_stage();
    stage.ground = GNR_GROUND_ON;
    stage.shift[0] = 1000;
    assert_works(gnr_stage_scene(contexts[0], &stage, error));
    assert_int_equal(count_sensors(contexts[0]), unstaged_count);
    assert_roofs_shade(study, 0, 0, false);
    assert_roofs_shade(study, 0, 100, true);
    assert_true(light_at(study, 0, -9, 50) == 1);
    add_box(contexts[1], BOX_ROOF, GNR_NONE, sized(1, 1, 60));
    assert_true(light_at(study, 0, -9, 50) == 0);
    assert_int_equal(contents_of(scene).instance_count, KIND_COUNT);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
    gnr_destroy_scene(contexts[0]);
    gnr_destroy_scene(contexts[1]);
}

TEST(lines_do_not_shade_unless_they_are_told_to) {
    start_document();
    set(PRIMITIVE, "{'mode': 1, 'attributes': {'POSITION': %d}}", FLOATS("VEC3", -500, 9, 0, 500, 9, 0));
    gnr_scene *scene = load_document();
    gnr_study *study = study_from_above(scene);
    assert_true(light_at(study, 0, 0, 0) == 1);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);

    set("nodes/0/extras/castShadow", "true");
    scene = load_document();
    study = study_from_above(scene);
    assert_true(light_at(study, 0, 0, 0) == 0);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(a_study_follows_its_scene_but_not_the_staging) {
    start_document();
    set(PRIMITIVE "/attributes/POSITION", "%d", ROOF_ACCESSOR);
    set("animations/0/samplers", "[{'input': %d, 'output': %d}]", FLOATS("SCALAR", 0, 1),
        FLOATS("VEC3", 0, 0, 0, 0, 0, 10));
    set("animations/0/channels", "[{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]");
    gnr_scene *scene = load_document();
    gnr_study *study = study_from_above(scene);
    assert_true(light_at(study, 0, 0, 0) == 0 && light_at(study, 5, 0, 0) == 1);

    uint32_t index = add_box(scene, BOX_ROOF, GNR_NONE, sized(1, 1, 1));
    gnr_instance_desc roof = instance_of(scene, index);
    for (int x = 5; x <= 10; x += 5) {
        roof.world_from_object[0][3] = x;
        assert_works(gnr_set_instance(scene, index, &roof, error));
        assert_true(light_at(study, x, 0, 0) == 0 && light_at(study, 15 - x, 0, 0) == 1);
    }

    gnr_stage_desc stage = gnr_default_stage();
    stage.ground = GNR_GROUND_ON;
    stage.shift[0] = 1000;
    assert_works(gnr_stage_scene(scene, &stage, error));
    assert_true(light_at(study, 0, -5, 0) == 0 && light_at(study, 5, -5, 0) == 1);

    gnr_pose_desc pose = gnr_default_pose();
    pose.time = 1;
    assert_works(gnr_pose_scene(scene, &pose, error));
    assert_true(light_at(study, 0, 0, 0) == 1 && light_at(study, 0, 0, 10) == 0);
    gnr_study_info info = gnr_default_study_info();
    assert_works(gnr_get_study_info(study, &info, error));
    assert_int_equal(info.rays, 10);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(a_dome_that_staging_takes_for_the_sky_still_blocks) {
    gnr_scene *scene = box_scene(BOX_SEALED, sized(1, 1, 1));
    start_document();
    float corners[][3] = {{99, 0, 0}, {0, 0, 99}, {-99, 0, 0}, {0, 0, -99}, {0, 99, 0}, {0, -99, 0}};
    set(PRIMITIVE, "{'material': 0, 'attributes': {'POSITION': %d}, 'indices': %d}",
        add_accessor("VEC3", COMPONENT_F32, corners, sizeof corners),
        BYTES("SCALAR", 0, 1, 4, 1, 2, 4, 2, 3, 4, 3, 0, 4, 1, 0, 5, 2, 1, 5, 3, 2, 5, 0, 3, 5));
    set("materials/0/extensions/KHR_materials_unlit", "{}");
    assert_works(gnr_add_context(scene, load_document(), error) && gnr_stage_scene(scene, NULL, error));
    assert_false(instance_of(scene, 1).casts_shadow);
    gnr_study *study = study_from_above(scene);
    assert_true(light_at(study, 5, 0, 5) == 0);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

// The two are so close that they share their cells, unless they are covered apart.
TEST(a_bulb_that_staging_cuts_from_its_mesh_has_the_same_grid) {
    start_document();
    float corners[][3] = {{0.05f, 0, 0}, {-0.03f, 0, 0.04f}, {-0.03f, 0, -0.04f}, {0, 0.08f, 0},
                          {0.25f, 0, 0}, {0.17f, 0, 0.04f},  {0.17f, 0, -0.04f},  {0.2f, 0.08f, 0}};
    set(PRIMITIVE, "{'material': 0, 'attributes': {'POSITION': %d}, 'indices': %d}",
        add_accessor("VEC3", COMPONENT_F32, corners, sizeof corners),
        BYTES("SCALAR", 0, 1, 2, 1, 0, 3, 2, 1, 3, 0, 2, 3, 4, 5, 6, 5, 4, 7, 6, 5, 7, 4, 6, 7));
    set("materials/0/extensions/KHR_materials_unlit", "{}");
    gnr_scene *scene = load_document();
    add_box(scene, BOX_FLOOR, GNR_NONE, sized(2, 1, 2));
    gnr_light_desc lamp = gnr_default_light();
    lamp.kind = GNR_LIGHT_POINT;
    lamp.position[1] = 0.02;
    assert_works(gnr_add_light(scene, &lamp, NULL, error));
    uint32_t unstaged_count = count_sensors(scene);
    assert_works(gnr_stage_scene(scene, NULL, error));
    assert_int_equal(count_sensors(scene), unstaged_count);

    // A copy's two parts take the places of two boxes, which are free in either order.
    gnr_instance_desc bulb = instance_of(scene, 0);
    bulb.world_from_object[1][3] = 1;
    uint32_t counts[2], copy;
    for (int order = 0; order < 2; order++) {
        uint32_t boxes[2];
        for (int i = 0; i < 2; i++)
            boxes[i] = add_box(scene, BOX_FLOOR, GNR_NONE, sized(1, 1, 1));
        assert_works(gnr_remove_instance(scene, boxes[order], error) &&
                     gnr_remove_instance(scene, boxes[!order], error) &&
                     gnr_copy_instance(scene, 0, &bulb, &copy, error));
        counts[order] = count_sensors(scene);
    }
    assert_int_equal(counts[1] - counts[0], counts[0] - unstaged_count);
    gnr_destroy_scene(scene);
}

// Half of the texture is clear.
static uint32_t add_half_clear_material(gnr_scene *scene, int solid_half) {
    static uint8_t texels[64][64][4];
    for (int i = 0; i < 64 * 64; i++)
        texels[i / 64][i % 64][3] = i % 64 / 32 == solid_half ? 255 : 0;
    gnr_material_desc material = gnr_default_material();
    material.alpha_mode = GNR_ALPHA_MASK;
    material.texels = (const uint8_t *)texels;
    material.texture_width = material.texture_height = 64;
    uint32_t index;
    assert_works(gnr_add_material(scene, &material, &index, error));
    return index;
}

TEST(a_grid_outlives_the_texture_that_cut_it_out) {
    gnr_scene *scene = box_scene(0, sized(1, 1, 1));
    add_box(scene, BOX_FLOOR, add_half_clear_material(scene, 0), sized(4, 1, 4));
    gnr_sensors *grid = gnr_create_grid(scene, NULL, error);
    double positions[2][16][3];
    gnr_sensor_range range = gnr_default_sensor_range();
    range.count = 16;
    range.positions = (double *)positions[0];
    assert_works(grid && gnr_read_sensors(grid, &range, error));
    assert_works(gnr_remove_instance(scene, 0, error) && gnr_remove_material(scene, 0, error));
    add_half_clear_material(scene, 1);
    range.positions = (double *)positions[1];
    assert_works(gnr_read_sensors(grid, &range, error));
    assert_memory_equal(positions[0], positions[1], sizeof positions[0]);
    gnr_destroy_sensors(grid);
    gnr_destroy_scene(scene);
}

// Adding a context closes the gap that a removed instance has left in the scene's data.
TEST(a_heatmap_replaces_what_its_grid_covers_after_any_edits) {
    uint64_t triangles[2];
    for (int has_gap = 0; has_gap < 2; has_gap++) {
        gnr_scene *scene = box_scene(has_gap ? BOX_ROOF : 0, sized(1, 1, 1));
        add_box(scene, BOX_FLOOR, GNR_NONE, sized(1, 1, 1));
        assert_works(!has_gap || gnr_remove_instance(scene, 0, error));
        static const float values[256] = {0};
        gnr_heatmap_desc desc = gnr_default_heatmap();
        desc.values = values;
        desc.sensors = gnr_create_grid(scene, NULL, error);
        assert_in_range(count_sensors(scene), 1, 256);
        assert_works(desc.sensors &&
                     gnr_add_context(scene, box_scene(BOX_LONG_WALLS, sized(3, 1, 3)), error));
        gnr_scene *heatmap = gnr_create_heatmap(scene, &desc, error);
        assert_works(heatmap);
        triangles[has_gap] = contents_of(heatmap).triangle_count;
        gnr_destroy_scene(heatmap);
        gnr_destroy_sensors(desc.sensors);
        gnr_destroy_scene(scene);
    }
    assert_int_equal(triangles[1], triangles[0]);
}

// It is past the 1,048,576 that a run takes at once.
TEST(a_million_sensors_keep_their_order) {
    const uint32_t count = 1050001;
    gnr_scene *scene = box_scene(BOX_ROOF, sized(1, 1, 1));
    gnr_stage_desc stage = gnr_default_stage();
    stage.shift[2] = 1000;
    assert_works(gnr_stage_scene(scene, &stage, error));
    gnr_study *study = study_from_above(scene);
    sensor *sensors = zeroed(count, sizeof *sensors);
    reading *r = zeroed(count, sizeof *r);
    for (uint32_t i = 0; i < count; i++)
        sensors[i] = (sensor){{i % 11 ? 5 : 0, 0, 0}, i % 13 ? UP : DOWN};
    run_sensors(study, MEASURES, sensors, count, r);
    for (uint32_t i = 0; i < count; i++)
        if (r[i].sun_hours != (i % 11 && i % 13 ? 1.0f : 0) || r[i].least != r[i].sun_hours ||
            r[i].most != r[i].least)
            fail_msg("sensor %u has %g hours", i, r[i].sun_hours);
    free(sensors);
    free(r);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_and_its_context_block_as_each_would_alone),
        cmocka_unit_test(borrowed_contexts_may_be_staged_and_changed),
        cmocka_unit_test(lines_do_not_shade_unless_they_are_told_to),
        cmocka_unit_test(a_study_follows_its_scene_but_not_the_staging),
        cmocka_unit_test(a_bulb_that_staging_cuts_from_its_mesh_has_the_same_grid),
        cmocka_unit_test(a_grid_outlives_the_texture_that_cut_it_out),
        cmocka_unit_test(a_heatmap_replaces_what_its_grid_covers_after_any_edits),
        cmocka_unit_test(a_dome_that_staging_takes_for_the_sky_still_blocks),
    };
    const struct CMUnitTest cpu_tests[] = {cmocka_unit_test(a_million_sensors_keep_their_order)};
    return cmocka_run_group_tests(tests, site_open_device, site_close_device) +
           (is_cpu_chosen() ? cmocka_run_group_tests(cpu_tests, site_open_device, site_close_device) : 0);
}
