#include "gltf/expect.h"

TEST(nodes_keep_double_precision_and_come_parents_first) {
    set("nodes", "[{'mesh': 0, 'translation': [0.001, 0, 0], 'scale': [2, 3, 4]},"
                 " {'children': [0], 'translation': [6378137.125, 0, 0], 'rotation': [0, 0, 1, 1]}]");
    const scene *s = load();
    assert_int_equal(s->instances[0].node, 1);
    assert_point(node_point(s, 1, 1, 1, 1), 6378134.125, 2.001, 4);
    assert_false(s->nodes[1].moving);
}

TEST(a_matrix_is_column_major_and_an_identity_one_yields) {
    set("nodes/0/matrix", "[0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1]");
    assert_point(node_point(load(), 0, 1, 1, 1), 13, 22, 34);
    set("nodes/0", "{'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1], 'translation': [1, 2, 3]}");
    assert_point(node_point(load(), 0, 0, 0, 0), 1, 2, 3);
}

TEST(a_long_chain_of_nodes_loads) {
    enum {
        LENGTH = 100000
    };
    for (int i = 0; i < LENGTH; i++)
        append("nodes", "{'children': [%d], 'translation': [1, 0, 0]}", i);
    const scene *s = load();
    assert_point(node_point(s, s->instances[0].node, 0, 0, 0), LENGTH, 0, 0);
}

TEST(only_the_default_scene_is_drawn) {
    set("nodes", "[{'mesh': 0}, {'children': [2]}, {'mesh': 0}]");
    assert_int_equal(load()->instance_count, 2);
    set("scenes", "[{'nodes': [0]}, {'nodes': [1, 2, 1]}]");
    const scene *s = load();
    assert_true(s->instance_count == 1 && s->instances[0].node == 0);
    set("scene", "1");
    s = load();
    assert_true(s->instance_count == 1 && s->instances[0].node == 2);
}

TEST(cameras_come_in_the_order_of_the_file) {
    set("cameras",
        "[{'type': 'orthographic', 'name': 'Plan', 'orthographic': {'xmag': 1, 'ymag': 3, 'znear': 0}},"
        " {'type': 'perspective'}, {'type': 'perspective', 'perspective': {'yfov': 0.7, 'znear': 0.25}}]");
    set("nodes", "[{'camera': 2, 'name': 'Eye\\u0000'}, {'camera': 0}]");
    const scene *s = load();
    assert_int_equal(s->camera_count, 2);
    const scene_camera *plan = &s->cameras[0], *eye = &s->cameras[1];
    assert_true(plan->orthographic && plan->node == 1 && plan->half_height == 3 && plan->near == 0);
    assert_true(!eye->orthographic && eye->node == 0 && eye->vertical_fov == 0.7 && eye->near == 0.25);
    assert_string_equal(plan->name, "Plan");
    assert_string_equal(eye->name, "Eye");
}

static scene_camera load_camera(const char *type, const char *lens) {
    set("cameras", "[{'type': '%s', '%s': {'yfov': 1, 'ymag': 2, 'znear': 0.5, %s}}]", type, type, lens);
    set("nodes/0/camera", "0");
    return load()->cameras[0];
}

TEST(a_camera_has_its_aspect_and_far_plane) {
    scene_camera c = load_camera("perspective", "'aspectRatio': 3, 'zfar': 20");
    assert_true(c.aspect == 3 && c.far == 20);
    c = load_camera("orthographic", "'xmag': -5, 'zfar': 1e300");
    assert_true(c.aspect == 2.5 && c.far == 1e300);
    static const char *const unstated[] = {"'name': ''", "'aspectRatio': 0, 'xmag': 0, 'zfar': 0",
                                           "'aspectRatio': -1, 'zfar': -1", "'zfar': 0.5",
                                           "'aspectRatio': 'NaN', 'xmag': null, 'zfar': 'Infinity'"};
    for (size_t i = 0; i < 2 * sizeof unstated / sizeof *unstated; i++) {
        c = load_camera(i % 2 ? "orthographic" : "perspective", unstated[i / 2]);
        assert_true(c.aspect == 0 && c.far == 0);
    }
}

TEST(a_narrow_picture_makes_the_view_taller) {
    scene_camera wide = load_camera("perspective", "'aspectRatio': 3");
    assert_near(tan(scene_camera_fitted(wide, 1.5).vertical_fov / 2), 2 * tan(0.5), 1e-12);
    assert_true(scene_camera_fitted(wide, 4).vertical_fov == 1);
    scene_camera plan = scene_camera_fitted(load_camera("orthographic", "'xmag': 6"), 0.5);
    assert_true(plan.half_height == 12 && plan.aspect == 0);
}

static void add_light_node(int light, const char *extras) {
    append("nodes", "{'extensions': {'KHR_lights_punctual': {'light': %d}}, 'extras': %s}", light, extras);
}

TEST(lights_are_read_and_can_opt_out_of_shadows) {
    set("extensions/KHR_lights_punctual/lights",
        "[{'type': 'directional', 'intensity': 100000, 'color': [1, 0.5, 0.25], 'name': 'Sun'},"
        " {'type': 'point', 'range': 0, 'extras': {'castShadow': false}},"
        " {'type': 'spot', 'range': 7, 'spot': {'innerConeAngle': 0.25, 'outerConeAngle': 0.5}}]");
    add_light_node(0, "'free text'");
    add_light_node(1, "{}");
    add_light_node(2, "{'castShadow': true}");
    add_light_node(2, "{'castShadow': false}");
    const scene *s = load();
    const scene_light *l = s->lights;
    assert_int_equal(s->light_count, 4);
    assert_true(l[0].kind == SCENE_LIGHT_SUN && l[0].intensity == 100000 && l[0].node == 1 &&
                l[0].casts_shadow);
    assert_floats(l[0].color, 1, 0.5f, 0.25f);
    assert_string_equal(l[0].name, "Sun");
    assert_true(l[1].kind == SCENE_LIGHT_POINT && l[1].intensity == 1 && isinf(l[1].range) &&
                !l[1].casts_shadow);
    assert_true(l[2].kind == SCENE_LIGHT_SPOT && l[2].range == 7 && l[2].inner_cone == 0.25 &&
                l[2].outer_cone == 0.5);
    assert_true(l[2].casts_shadow && !l[3].casts_shadow);
}

TEST(a_node_can_opt_its_mesh_out_of_shadows) {
    set("nodes", "[{'mesh': 0}, {'mesh': 0, 'extras': {'castShadow': false}}, {'mesh': 0}]");
    const scene_instance *instances = load()->instances;
    assert_true(instances[0].casts_shadow && !instances[1].casts_shadow && instances[2].casts_shadow);
}

#define NO_SHADOW "'extras': {'castShadow': false}"

TEST(a_group_speaks_for_the_meshes_below_it_but_a_mesh_or_a_light_only_for_itself) {
    set("extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set("nodes", "[{'children': [1], " NO_SHADOW "}, {'children': [2, 3]}, {'mesh': 0},"
                 " {'mesh': 0, 'extras': {'castShadow': true}},"
                 " {'mesh': 0, 'children': [5], " NO_SHADOW "}, {'mesh': 0},"
                 " {'extensions': {'KHR_lights_punctual': {'light': 0}}, 'children': [7], " NO_SHADOW "},"
                 " {'mesh': 0}]");
    const scene *s = load();
    assert_int_equal(s->instance_count, 5);
    for (uint32_t i = 0; i < 5; i++) {
        assert_int_equal(s->instances[i].casts_shadow, i != 0 && i != 2);
        assert_int_equal(s->instances[i].is_shadow_stated, i < 3);
    }
}

#define HIDDEN "'KHR_node_visibility': {'visible': false}"

TEST(a_hidden_node_hides_the_meshes_and_lights_below_it_but_no_camera) {
    set("extensionsRequired", "['KHR_node_visibility']");
    set("extensions/KHR_lights_punctual/lights", "[{'type': 'point'}]");
    set("cameras", "[{'type': 'perspective', 'perspective': {'yfov': 1}}]");
    set("meshes/1", "{'primitives': [{'attributes': {'POSITION': 0}, 'mode': 0}, {'attributes': {'POSITION': "
                    "0}, 'mode': 5}]}");
    set("nodes", "[{'mesh': 1, 'camera': 0, 'extensions': {'KHR_node_visibility': {'visible': true}, "
                 "'KHR_lights_punctual': {'light': 0}}},"
                 " {'mesh': 0, 'children': [0], 'extensions': {" HIDDEN "}},"
                 " {'mesh': 0, 'children': [1], 'extensions': {'KHR_node_visibility': {}}}]");
    const scene *s = load();
    assert_true(s->instance_count == 1 && s->instances[0].node == 0 && s->mesh_count == 1);
    assert_true(s->light_count == 0 && s->camera_count == 1);
    set("nodes/1/extensions", "{}");
    set("nodes/0/mesh", "0");
    s = load();
    assert_true(s->instance_count == 3 && s->light_count == 1);
}

TEST(a_hidden_joint_still_skins) {
    sample_skin();
    set("nodes/1/extensions", "{" HIDDEN "}");
    const scene *s = load();
    assert_true(s->instance_count == 1 && s->instances[0].skin == 0);
    assert_point(node_point(s, s->skins[0].joints[0], 0, 0, 0), 1, 2, 0);
}

TEST(a_camera_stands_at_each_of_its_nodes) {
    set("cameras", "[{'type': 'perspective', 'name': 'Wide', 'perspective': {'yfov': 1}},"
                   " {'type': 'perspective', 'perspective': {'yfov': 0.5}}]");
    set("nodes", "[{'camera': 0, 'name': 'Door'}, {'camera': 0, 'name': 'Stair'}, {'camera': 1}]");
    const scene *s = load();
    assert_int_equal(s->camera_count, 3);
    assert_true(s->cameras[1].node == 2 && s->cameras[2].node == 1 && s->cameras[2].vertical_fov == 1);
    assert_string_equal(s->cameras[0].name, "Wide");
    assert_string_equal(s->cameras[2].name, "Stair");
}

TEST(metadata_loads_quietly_even_where_it_is_required) {
    options.strict = true;
    set("extensionsUsed", "['KHR_xmp_json_ld', 'EXT_mesh_features']");
    set("extensionsRequired", "['EXT_structural_metadata']");
    load();
    assert_int_equal(report.extension_count, 3);
    for (int i = 0; i < 3; i++)
        assert_true(report.extensions[i].supported);
    set("extensionsUsed", "['CESIUM_primitive_outline']");
    expect_refusal("extensionsUsed: CESIUM_primitive_outline is not supported");
}

TEST(gpu_instances_become_children) {
    int places = FLOATS("VEC3", 1, 0, 0, 0, 5, 0), sizes = FLOATS("VEC3", 1, 1, 1, 2, 2, 2);
    int turns = add_accessor("VEC4", COMPONENT_I8, ARRAY(int8_t, 0, 0, 0, 127, 0, 0, 90, 90));
    set("accessors/3/normalized", "true");
    set("nodes/0/translation", "[0, 0, 10]");
    set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes",
        "{'TRANSLATION': %d, 'ROTATION': %d, 'SCALE': %d}", places, turns, sizes);
    const scene *s = load();
    assert_int_equal(s->instance_count, 2);
    assert_point(node_point(s, s->instances[0].node, 1, 0, 0), 2, 0, 10);
    assert_point(node_point(s, s->instances[1].node, 1, 0, 0), 0, 7, 10);
    set("accessors/2/count", "1");
    expect_refusal(
        "nodes[0].extensions.EXT_mesh_gpu_instancing.attributes.SCALE: has 1 values for 2 instances");
}

TEST(skins_are_read_and_their_weights_sum_to_one) {
    sample_skin();
    set("scenes", "[{'nodes': [0]}]");
    const scene *s = load();
    assert_int_equal(s->instances[0].skin, 0);
    assert_floats(s->meshes[0].weights, 0.25f, 0.75f, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    assert_array(uint16_t, s->meshes[0].joints, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    assert_point(node_point(s, s->skins[0].joints[0], 0, 0, 0), 1, 2, 0);
    assert_point(affine_point(&s->skins[0].joint_from_mesh[0], (dvec3){1, 2, 0}), 0, 0, 0);
    assert_point(affine_point(&s->skins[0].joint_from_mesh[1], (dvec3){1, 0, 0}), 0, 1, 0);
    set("skins/0/joints", "[1]");
    expect_refusal("nodes[0].skin: the mesh uses joint 1, but skins[0] has 1 joints");
    set("skins/0/joints", "[0, 1, 2]");
    expect_refusal("skins[0].inverseBindMatrices: has 2 matrices for 3 joints");
}

TEST(a_vertex_can_have_more_than_four_joints) {
    sample_skin();
    set(PRIMITIVE "/attributes/JOINTS_1", "%d", BYTES("VEC4", 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    set(PRIMITIVE "/attributes/WEIGHTS_1", "%d", FLOATS("VEC4", 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    const scene_mesh *mesh = load()->meshes;
    assert_int_equal(mesh->influence_count, 8);
    assert_floats(mesh->weights, 0.125f, 0.375f, 0, 0, 0, 0, 0.5f, 0, 1);
    assert_array(uint16_t, mesh->joints, 0, 1, 0, 0, 0, 0, 1, 0, 1);
}

TEST(morph_weights_come_from_the_node_or_else_the_mesh) {
    set(PRIMITIVE "/targets", "[{'POSITION': %d}, {}]", FLOATS("VEC3", 0, 0, 1, 0, 0, 2, 0, 0, 3));
    set("meshes/0/weights", "[0.25, 0.5]");
    append("nodes", "{'mesh': 0, 'weights': [-1]}");
    const scene *s = load();
    assert_floats(s->meshes[0].targets[0].positions, 0, 0, 1, 0, 0, 2, 0, 0, 3);
    assert_null(s->meshes[0].targets[1].positions);
    assert_floats(s->nodes[0].weights, 0.25f, 0.5f);
    assert_floats(s->nodes[1].weights, -1, 0);
}

TEST(the_report_lists_extensions_and_an_unknown_one_is_noted_once) {
    set("asset/generator", "'Exporter 3'");
    set("extensionsUsed", "['EXT_new', 'KHR_materials_unlit', 'EXT_new']");
    set("extensionsRequired", "['KHR_materials_unlit']");
    load_with_warnings("extensionsUsed: EXT_new is not supported\n");
    assert_string_equal(report.generator, "Exporter 3");
    assert_int_equal(report.extension_count, 2);
    assert_string_equal(report.extensions[0].name, "EXT_new");
    assert_true(!report.extensions[0].supported && !report.extensions[0].required);
    assert_true(report.extensions[1].supported && report.extensions[1].required);
}

TEST(a_file_that_needs_refraction_loads_with_one_warning) {
    static const char dispersed[] =
        "extensionsUsed: KHR_materials_dispersion is not drawn, and nor is refraction\n";
    set("extensionsUsed", "['KHR_materials_volume']");
    load();
    set("extensionsRequired", "['KHR_materials_volume']");
    load();
    assert_true(report.requires_volume);
    set("extensionsUsed", "['KHR_materials_volume', 'KHR_materials_dispersion']");
    load_with_warnings(dispersed);
    set("extensionsRequired", "['KHR_materials_dispersion', 'KHR_materials_volume']");
    load_with_warnings(dispersed);
    assert_false(report.extensions[1].supported);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(nodes_keep_double_precision_and_come_parents_first),
        DOCUMENT_TEST(a_matrix_is_column_major_and_an_identity_one_yields),
        DOCUMENT_TEST(a_long_chain_of_nodes_loads),
        DOCUMENT_TEST(only_the_default_scene_is_drawn),
        DOCUMENT_TEST(cameras_come_in_the_order_of_the_file),
        DOCUMENT_TEST(a_camera_has_its_aspect_and_far_plane),
        DOCUMENT_TEST(a_narrow_picture_makes_the_view_taller),
        DOCUMENT_TEST(lights_are_read_and_can_opt_out_of_shadows),
        DOCUMENT_TEST(a_node_can_opt_its_mesh_out_of_shadows),
        DOCUMENT_TEST(a_group_speaks_for_the_meshes_below_it_but_a_mesh_or_a_light_only_for_itself),
        DOCUMENT_TEST(a_hidden_node_hides_the_meshes_and_lights_below_it_but_no_camera),
        DOCUMENT_TEST(a_hidden_joint_still_skins),
        DOCUMENT_TEST(a_camera_stands_at_each_of_its_nodes),
        DOCUMENT_TEST(metadata_loads_quietly_even_where_it_is_required),
        DOCUMENT_TEST(gpu_instances_become_children),
        DOCUMENT_TEST(skins_are_read_and_their_weights_sum_to_one),
        DOCUMENT_TEST(a_vertex_can_have_more_than_four_joints),
        DOCUMENT_TEST(morph_weights_come_from_the_node_or_else_the_mesh),
        DOCUMENT_TEST(the_report_lists_extensions_and_an_unknown_one_is_noted_once),
        DOCUMENT_TEST(a_file_that_needs_refraction_loads_with_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
