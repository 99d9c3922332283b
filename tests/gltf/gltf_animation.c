#include "gltf/expect.h"
#include "scene/property.h"

#include <stdio.h>
#include <string.h>

static void animate(int node, const char *path, const char *interpolation, int times, int values) {
    append("animations",
           "{'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}],"
           " 'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
           times, values, interpolation, node, path);
}

// Where the point (1, 0, 0) of a node is.
static dvec3 posed(scene *s, uint32_t animation, double time, uint32_t node) {
    scene_pose(s, animation, time);
    return node_point(s, node, 1, 0, 0);
}

TEST(linear_and_step_hold_their_ends) {
    int times = FLOATS("SCALAR", 1, 2, 4), places = FLOATS("VEC3", 0, 1, 0, 0, 3, 0, 0, 3, 8);
    animate(0, "translation", "LINEAR", times, places);
    animate(0, "translation", "STEP", times, places);
    scene *s = load();
    assert_near(s->animations[0].duration, 4, 0);
    assert_point(posed(s, 0, 0, 0), 1, 1, 0);
    assert_point(posed(s, 0, 1.25, 0), 1, 1.5, 0);
    assert_point(posed(s, 0, 3.5, 0), 1, 3, 6);
    assert_point(posed(s, 0, 9, 0), 1, 3, 8);
    assert_point(posed(s, 1, 1.999, 0), 1, 1, 0);
    assert_point(posed(s, 1, 2, 0), 1, 3, 0);
    assert_point(posed(s, 1, 4, 0), 1, 3, 8);
}

TEST(two_keys_at_one_time_are_a_jump) {
    animate(0, "scale", "LINEAR", FLOATS("SCALAR", 0, 1, 1, 2),
            FLOATS("VEC3", 1, 1, 1, 2, 1, 1, 5, 1, 1, 7, 1, 1));
    scene *s = load();
    assert_point(posed(s, 0, 0.5, 0), 1.5, 0, 0);
    assert_point(posed(s, 0, 1, 0), 5, 0, 0);
}

// The second key is 120 degrees about Z, written the long way round and twice as long as it should be.
TEST(rotations_turn_at_a_constant_rate_the_shorter_way) {
    animate(0, "rotation", "LINEAR", FLOATS("SCALAR", 0, 1, 2),
            FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -sqrtf(3), -1, 0, 0, -sqrtf(3), -1));
    scene *s = load();
    assert_point(posed(s, 0, 0.25, 0), sqrt(0.75), 0.5, 0);
    assert_point(posed(s, 0, 1.5, 0), -0.5, sqrt(0.75), 0);
}

// A cubic with the values and slopes of y = t^3 at t = 1 and 3 is that curve.
TEST(cubic_keys_follow_their_tangents) {
    animate(0, "translation", "CUBICSPLINE", FLOATS("SCALAR", 1, 3),
            FLOATS("VEC3", 9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9));
    scene *s = load();
    assert_point(posed(s, 0, 0, 0), 1, 1, 0);
    assert_point(posed(s, 0, 1.5, 0), 1, 3.375, 0);
    assert_point(posed(s, 0, 5, 0), 1, 27, 0);
}

TEST(a_cubic_rotation_does_not_scale) {
    animate(0, "rotation", "CUBICSPLINE", FLOATS("SCALAR", 0, 1),
            FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
    assert_point(posed(load(), 0, 0.5, 0), 0, 1, 0);
}

TEST(children_move_and_no_earlier_pose_shows_through) {
    set("nodes", "[{'children': [1], 'translation': [0, 0, 5]}, {'mesh': 0, 'translation': [1, 0, 0]}, {}]");
    int times = FLOATS("SCALAR", 0), vector = FLOATS("VEC3", 3, 3, 3);
    animate(0, "translation", "LINEAR", times, vector);
    animate(1, "translation", "LINEAR", times, vector);
    append("animations/1/channels", "{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}");
    append("animations/1/channels", "{'sampler': 0, 'target': {'path': 'pointer'}}");
    scene *s = load();
    assert_true(s->nodes[0].moving && s->nodes[1].moving && !s->nodes[2].moving);
    assert_point(posed(s, 1, 0, 1), 12, 9, 14);
    assert_point(posed(s, 0, 0, 1), 5, 3, 3);
    assert_point(posed(s, SCENE_NONE, 0, 1), 2, 0, 5);
}

TEST(a_pose_leaves_still_nodes_alone) {
    set("nodes", "[{}, {'children': [2]}, {}, {}]");
    animate(1, "translation", "LINEAR", FLOATS("SCALAR", 0), FLOATS("VEC3", 0, 3, 0));
    scene *s = load();
    assert_int_equal(s->posed_count, 2);
    s->nodes[3].parent_from_node.m[1][3] = 7;
    assert_point(posed(s, 0, 0, 3), 1, 0, 0);
    assert_point(posed(s, 0, 0, 2), 1, 3, 0);
}

TEST(an_animated_matrix_keeps_its_other_parts) {
    set("nodes/0/matrix", "[0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1]");
    animate(0, "translation", "LINEAR", FLOATS("SCALAR", 0), FLOATS("VEC3", 0, 0, 1));
    scene *s = load();
    scene_pose(s, 0, 0);
    assert_point(node_point(s, 0, 1, 1, 1), 3, 2, 5);
}

TEST(morph_weights_play_and_reach_gpu_instances) {
    set(PRIMITIVE "/targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    set("nodes/0/weights", "[0.125, 0]");
    set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "0");
    animate(0, "weights", "LINEAR", FLOATS("SCALAR", 0, 2), FLOATS("SCALAR", 0, 1, 1, 0));
    scene *s = load();
    const scene_node *node = &s->nodes[s->instances[2].node];
    assert_false(node->moving);
    scene_pose(s, 0, 0.5);
    assert_floats(node->weights, 0.25f, 0.75f);
    scene_pose(s, SCENE_NONE, 0.5);
    assert_floats(node->weights, 0.125f, 0);
}

TEST(a_stride_on_animation_data_is_followed_where_it_fits) {
    int times = FLOATS("SCALAR", 0, 1);
    animate(0, "translation", "LINEAR", times, FLOATS("VEC4", 0, 1, 0, 99, 0, 3, 0, 99));
    set("bufferViews/1/byteStride", "16");
    set("bufferViews/2/byteStride", "16");
    set("accessors/2/type", "'VEC3'");
    assert_point(posed(load(), 0, 0.5, 0), 1, 2, 0);
}

TEST(broken_samplers_are_refused) {
    int times = FLOATS("SCALAR", 1, 0);
    animate(0, "translation", "LINEAR", times, 0);
    expect_refusal("animations[0].samplers[0].input: time 1 is earlier than the one before it");
    set("accessors/1/count", "1");
    expect_refusal("animations[0].samplers[0].output: has 3 values, but its 1 keys need 1");
    set("animations/0/channels/0/sampler", "1");
    expect_refusal("animations[0].channels[0].sampler: there is no samplers[1]; the animation has 1");
}

#define LIGHT "/extensions/KHR_lights_punctual/lights/0/"
#define VISIBLE "/extensions/KHR_node_visibility/visible"
#define EXTENSION(name) "extensions/KHR_materials_" name "/"
#define GLOSSY EXTENSION("pbrSpecularGlossiness")

// One node has the mesh, a spot light and a camera.
static void start_furnished(const char *lens) {
    start_document();
    set(PRIMITIVE "/material", "0");
    set("materials/0", "{'emissiveFactor': [1, 0.5, 0.25]}");
    set("materials/0/" EXTENSION("emissive_strength") "emissiveStrength", "3");
    set("extensions/KHR_lights_punctual/lights/0", "{'type': 'spot', 'spot': {'innerConeAngle': 0.125}}");
    set("nodes/0", "{'mesh': 0, 'camera': 0, 'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    set("cameras/0", "{'type': '%s', '%s': {'yfov': 1, 'xmag': 2, 'ymag': 4, 'znear': 0.125}}", lens, lens);
}

typedef struct furniture {
    scene_material material;
    float light[7];
    double camera[5];
} furniture;

static void take_stock(const scene *s, furniture *f) {
    const scene_light *l = s->lights;
    const scene_camera *c = s->cameras;
    memset(f, 0, sizeof *f);
    memcpy(&f->material, s->materials, sizeof f->material);
    f->material.properties = 0;
    memcpy(f->light, ARRAY(float, l->color[0], l->color[1], l->color[2], l->intensity, l->range,
                           l->inner_cone, l->outer_cone));
    memcpy(f->camera, ARRAY(double, c->vertical_fov, c->half_height, c->aspect, c->near, c->far));
}

// The same bits are meant, and take_stock clears the padding.
static bool are_same(const void *a, const void *b) {
    return memcmp(a, b, sizeof(furniture)) == 0;
}

// Halfway through a channel, the scene must be that of a file that states the value. At rest it must be that
// of the file with no channel.
static void assert_plays_as_stated(const char *pointer, int width) {
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    static const char *const halfway[] = {"0.375", "[0.375, 0.5]", "[0.375, 0.5, 0.625]",
                                          "[0.375, 0.5, 0.625, 0.75]"};
    bool is_ior = strstr(pointer, "Ior") != NULL;
    float keys[8];
    for (int i = 0; i < 2 * width; i++)
        keys[i] = (float)(i % width + (i < width ? 2 : 4)) / 8 + (float)is_ior;
    furniture at_rest, stated, found;
    take_stock(load(), &at_rest);
    add_pointer_channel(
        pointer, "LINEAR", FLOATS("SCALAR", 0, 2),
        add_accessor(shapes[width - 1], COMPONENT_F32, keys, 2 * (size_t)width * sizeof(float)));
    scene *s = load();
    take_stock(s, &found);
    if (!are_same(&found, &at_rest))
        fail_msg("%s changes the rest pose", pointer);
    scene_pose(s, 0, 1);
    take_stock(s, &found);
    set("animations", "[]");
    set(pointer + 1, "%s", is_ior ? "1.375" : halfway[width - 1]);
    take_stock(load(), &stated);
    if (!are_same(&found, &stated) || are_same(&found, &at_rest))
        fail_msg("%s does not play as it is stated", pointer);
}

TEST(a_pointer_at_any_factor_plays_as_the_factor_would_be_stated) {
    static const struct {
        const char *path;
        int width;
    } factors[] = {{"alphaCutoff", 1},
                   {"emissiveFactor", 3},
                   {"normalTexture/scale", 1},
                   {"occlusionTexture/strength", 1},
                   {"pbrMetallicRoughness/baseColorFactor", 4},
                   {"pbrMetallicRoughness/metallicFactor", 1},
                   {"pbrMetallicRoughness/roughnessFactor", 1},
                   {GLOSSY "diffuseFactor", 4},
                   {GLOSSY "specularFactor", 3},
                   {GLOSSY "glossinessFactor", 1},
                   {EXTENSION("emissive_strength") "emissiveStrength", 1},
                   {EXTENSION("ior") "ior", 1},
                   {EXTENSION("specular") "specularFactor", 1},
                   {EXTENSION("specular") "specularColorFactor", 3},
                   {EXTENSION("transmission") "transmissionFactor", 1},
                   {EXTENSION("volume") "thicknessFactor", 1},
                   {EXTENSION("volume") "attenuationDistance", 1},
                   {EXTENSION("volume") "attenuationColor", 3},
                   {EXTENSION("clearcoat") "clearcoatFactor", 1},
                   {EXTENSION("clearcoat") "clearcoatRoughnessFactor", 1},
                   {EXTENSION("clearcoat") "clearcoatNormalTexture/scale", 1},
                   {EXTENSION("sheen") "sheenColorFactor", 3},
                   {EXTENSION("sheen") "sheenRoughnessFactor", 1},
                   {EXTENSION("anisotropy") "anisotropyStrength", 1},
                   {EXTENSION("anisotropy") "anisotropyRotation", 1},
                   {EXTENSION("iridescence") "iridescenceFactor", 1},
                   {EXTENSION("iridescence") "iridescenceIor", 1},
                   {EXTENSION("iridescence") "iridescenceThicknessMinimum", 1},
                   {EXTENSION("iridescence") "iridescenceThicknessMaximum", 1},
                   {EXTENSION("diffuse_transmission") "diffuseTransmissionFactor", 1},
                   {EXTENSION("diffuse_transmission") "diffuseTransmissionColorFactor", 3}};
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        char pointer[160];
        start_furnished("perspective");
        int texture = add_image(IMAGE_PNG, 1, 1, (uint8_t[]){1, 2, 3, 4});
        set("materials/0/normalTexture/index", "%d", texture);
        set("materials/0/occlusionTexture/index", "%d", texture);
        set("materials/0/" EXTENSION("clearcoat") "clearcoatNormalTexture/index", "%d", texture);
        if (strstr(factors[i].path, GLOSSY))
            set("materials/0/" GLOSSY "glossinessFactor", "0.25");
        snprintf(pointer, sizeof pointer, "/materials/0/%s", factors[i].path);
        assert_plays_as_stated(pointer, factors[i].width);
    }
}

TEST(a_pointer_at_a_part_of_any_uv_transform_keeps_the_other_parts) {
    static const char *const textures[] = {
        "normalTexture",
        "occlusionTexture",
        "emissiveTexture",
        "pbrMetallicRoughness/baseColorTexture",
        "pbrMetallicRoughness/metallicRoughnessTexture",
        GLOSSY "diffuseTexture",
        GLOSSY "specularGlossinessTexture",
        EXTENSION("specular") "specularTexture",
        EXTENSION("specular") "specularColorTexture",
        EXTENSION("transmission") "transmissionTexture",
        EXTENSION("volume") "thicknessTexture",
        EXTENSION("clearcoat") "clearcoatTexture",
        EXTENSION("clearcoat") "clearcoatRoughnessTexture",
        EXTENSION("clearcoat") "clearcoatNormalTexture",
        EXTENSION("sheen") "sheenColorTexture",
        EXTENSION("sheen") "sheenRoughnessTexture",
        EXTENSION("anisotropy") "anisotropyTexture",
        EXTENSION("iridescence") "iridescenceTexture",
        EXTENSION("iridescence") "iridescenceThicknessTexture",
        EXTENSION("diffuse_transmission") "diffuseTransmissionTexture",
        EXTENSION("diffuse_transmission") "diffuseTransmissionColorTexture"};
    static const char *const parts[] = {"offset", "rotation", "scale"};
    for (size_t i = 0; i < sizeof textures / sizeof *textures; i++) {
        char path[200];
        start_furnished("perspective");
        int length = snprintf(path, sizeof path, "/materials/0/%s", textures[i]);
        set(path + 1,
            "{'index': %d, 'extensions': {'KHR_texture_transform':"
            " {'offset': [0.1, 0.2], 'rotation': 0.3, 'scale': [2, 3]}}}",
            add_image(IMAGE_PNG, 1, 1, (uint8_t[]){1, 2, 3, 4}));
        snprintf(path + length, sizeof path - (size_t)length, "/extensions/KHR_texture_transform/%s",
                 parts[i % 3]);
        assert_plays_as_stated(path, i % 3 == 1 ? 1 : 2);
    }
}

TEST(a_pointer_at_a_light_or_a_camera_plays_as_it_would_be_stated) {
    static const char *const pointers[] = {LIGHT "color",
                                           LIGHT "intensity",
                                           LIGHT "range",
                                           LIGHT "spot/innerConeAngle",
                                           LIGHT "spot/outerConeAngle",
                                           "/cameras/0/perspective/yfov",
                                           "/cameras/0/perspective/aspectRatio",
                                           "/cameras/0/perspective/znear",
                                           "/cameras/0/perspective/zfar",
                                           "/cameras/0/orthographic/xmag",
                                           "/cameras/0/orthographic/ymag",
                                           "/cameras/0/orthographic/znear",
                                           "/cameras/0/orthographic/zfar"};
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        start_furnished(strstr(pointers[i], "ortho") ? "orthographic" : "perspective");
        assert_plays_as_stated(pointers[i], i == 0 ? 3 : 1);
    }
}

TEST(pointers_move_a_node_and_its_weights) {
    set(PRIMITIVE "/targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    set("nodes", "[{'mesh': 0, 'weights': [0.125, 0]}, {'mesh': 0}]");
    int times = FLOATS("SCALAR", 0, 1), vectors = FLOATS("VEC3", 0, 0, 0, 8, 8, 8);
    add_pointer_channel("/nodes/0/weights/1", "LINEAR", times, times);
    add_pointer_channel("/nodes/1/weights", "LINEAR", times, FLOATS("SCALAR", 0, 1, 1, 0));
    add_pointer_channel("/nodes/1/translation", "LINEAR", times, vectors);
    add_pointer_channel("/nodes/1/scale", "LINEAR", times, vectors);
    add_pointer_channel("/nodes/1/rotation", "LINEAR", times, FLOATS("VEC4", 0, 0, 0, 1, 0, 0, sqrtf(3), 1));
    scene *s = load();
    assert_point(posed(s, 0, 0.25, 1), 2 + sqrt(3), 3, 2);
    assert_floats(s->nodes[0].weights, 0.125f, 0.25f);
    assert_floats(s->nodes[1].weights, 0.25f, 0.75f);
    assert_false(s->nodes[0].moving);
}

TEST(integers_are_converted_and_a_cubic_is_bounded_and_clamped) {
    start_furnished("perspective");
    int times = FLOATS("SCALAR", 0, 1), shares = BYTES("SCALAR", 0, 255);
    set("accessors/2/normalized", "true");
    add_pointer_channel("/materials/0/pbrMetallicRoughness/metallicFactor", "LINEAR", times, shares);
    add_pointer_channel(LIGHT "intensity", "LINEAR", times, BYTES("SCALAR", 1, 200));
    // This is 8 t (1 - t), which is 0 at both keys.
    int arch = FLOATS("SCALAR", 0, 0, 8, -8, 0, 0);
    add_pointer_channel("/materials/0/" EXTENSION("transmission") "transmissionFactor", "CUBICSPLINE", times,
                        arch);
    scene *s = load();
    scene_pose(s, 0, 0.125);
    assert_near(s->materials->transmission, 0.875, 0);
    scene_pose(s, 0, 0.5);
    assert_true(s->materials->metallic == 0.5f && s->lights->intensity == 100.5f);
    assert_near(s->materials->transmission, 1, 0);
    scene_pose(s, SCENE_NONE, 0);
    assert_near(scene_bound_material(s, s->materials, EXTREME_GREATEST).transmission, 1, 0);
    assert_near(scene_bound_material(s, s->materials, EXTREME_LEAST).metallic, 0, 0);
}

TEST(copies_of_a_light_share_its_channels_and_another_animation_leaves_it_at_rest) {
    start_furnished("perspective");
    append("nodes", "{'extensions': {'KHR_lights_punctual': {'light': 0}}}");
    add_pointer_channel(LIGHT "intensity", "STEP", FLOATS("SCALAR", 0), FLOATS("SCALAR", 7));
    animate(0, "scale", "STEP", 1, FLOATS("VEC3", 1, 1, 1));
    scene *s = load();
    scene_pose(s, 0, 0);
    assert_true(s->lights[0].intensity == 7 && s->lights[1].intensity == 7);
    scene_pose(s, 1, 0);
    assert_true(s->lights[0].intensity == 1 && s->lights[1].intensity == 1);
}

TEST(the_copy_of_a_material_that_a_line_takes_plays_too) {
    start_furnished("perspective");
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}, 'mode': 3, 'material': 0}");
    add_pointer_channel("/materials/0/emissiveFactor", "STEP", FLOATS("SCALAR", 0), FLOATS("VEC3", 0, 1, 0));
    scene *s = load();
    scene_pose(s, 0, 0);
    const scene_material *m = &s->materials[s->instances[1].material];
    assert_true(m != s->materials && m->adds_emission);
    assert_floats(m->base_color, 1, 1, 1, 1);
    assert_floats(m->emissive, 0, 3, 0);
}

TEST(what_an_animation_shows_is_read_and_hides_with_its_ancestors) {
    start_furnished("perspective");
    append("nodes", "{'children': [0, 2], 'extensions': {'KHR_node_visibility': {'visible': false}}}");
    append("nodes", "{'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}}}");
    int times = FLOATS("SCALAR", 0, 1, 2);
    add_pointer_channel("/nodes/1" VISIBLE, "LINEAR", times, BYTES("SCALAR", 0, 9, 1));
    add_pointer_channel("/nodes/0" VISIBLE, "STEP", times, BYTES("SCALAR", 1, 1, 0));
    scene *s = load();
    assert_true(s->instance_count == 1 && s->lights->is_hidden);
    for (int second = 2; second >= 0; second--) {
        scene_pose(s, 0, second + 0.5);
        assert_int_equal(scene_hides_instance(s, s->instances), second != 1);
        assert_int_equal(s->lights->is_hidden, second != 1);
    }
}

TEST(a_pointer_that_cannot_be_followed_warns_once_unless_it_changes_no_picture) {
    start_furnished("perspective");
    set(PRIMITIVE "/targets", "[{'POSITION': 0}]");
    append("materials", "{}");
    static const char *const pointers[] = {"/nodes/0/extras/a~1b",
                                           "/nodes/0/extensions/KHR_node_hoverability/hoverable",
                                           "/materials/1/alphaCutoff",
                                           "/materials/0/doubleSided",
                                           "/materials/0/doubleSided",
                                           "/materials/00/alphaCutoff",
                                           "/cameras/0/orthographic/xmag",
                                           "/nodes/0/weights/1",
                                           "/nodes/0/weights/1"};
    int times = FLOATS("SCALAR", 0);
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        add_pointer_channel(pointers[i], "STEP", times, times);
#define WARNING(pointer, cause) "KHR_animation_pointer: \"" pointer "\" is not animated: " cause "\n"
    scene *s = load_with_warnings(
        WARNING("/materials/0/doubleSided", "it is no property that gnomon can change")
            WARNING("/materials/00/alphaCutoff", "it is no property that gnomon can change")
                WARNING("/cameras/0/orthographic/xmag", "the camera is of the other type")
                    WARNING("/nodes/0/weights/1", "the mesh has no such morph target"));
    assert_true(s->animations->channel_count == 0 && s->property_count == 0);
}

TEST(broken_pointers_are_refused) {
#define POINTER_PATH "animations/0/channels/0/target/extensions/KHR_animation_pointer/pointer"
#define AT_POINTER "animations[0].channels[0].target.extensions.KHR_animation_pointer.pointer: "
    start_furnished("perspective");
    int times = FLOATS("SCALAR", 0);
    add_pointer_channel("/materials/1/alphaCutoff", "CUBICSPLINE", times, times);
    expect_refusal(AT_POINTER "there is no materials[1]; the file has 1");
    set(POINTER_PATH, "'nodes/0/scale'");
    expect_refusal(AT_POINTER "\"nodes/0/scale\" does not start with a slash");
    set(POINTER_PATH, "3");
    expect_refusal(AT_POINTER "must be a string");
    set(POINTER_PATH, "'/nodes/0" VISIBLE "'");
    expect_refusal(
        "animations[0].samplers[0].interpolation: must be STEP, since it drives a node's visibility");
    set(POINTER_PATH, "'/materials/0/emissiveFactor'");
    expect_refusal("animations[0].samplers[0].output: accessors[1] is SCALAR, not VEC3");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(linear_and_step_hold_their_ends),
        DOCUMENT_TEST(two_keys_at_one_time_are_a_jump),
        DOCUMENT_TEST(rotations_turn_at_a_constant_rate_the_shorter_way),
        DOCUMENT_TEST(cubic_keys_follow_their_tangents),
        DOCUMENT_TEST(a_cubic_rotation_does_not_scale),
        DOCUMENT_TEST(children_move_and_no_earlier_pose_shows_through),
        DOCUMENT_TEST(a_pose_leaves_still_nodes_alone),
        DOCUMENT_TEST(an_animated_matrix_keeps_its_other_parts),
        DOCUMENT_TEST(morph_weights_play_and_reach_gpu_instances),
        DOCUMENT_TEST(a_stride_on_animation_data_is_followed_where_it_fits),
        DOCUMENT_TEST(broken_samplers_are_refused),
        DOCUMENT_TEST(a_pointer_at_any_factor_plays_as_the_factor_would_be_stated),
        DOCUMENT_TEST(a_pointer_at_a_part_of_any_uv_transform_keeps_the_other_parts),
        DOCUMENT_TEST(a_pointer_at_a_light_or_a_camera_plays_as_it_would_be_stated),
        DOCUMENT_TEST(pointers_move_a_node_and_its_weights),
        DOCUMENT_TEST(integers_are_converted_and_a_cubic_is_bounded_and_clamped),
        DOCUMENT_TEST(copies_of_a_light_share_its_channels_and_another_animation_leaves_it_at_rest),
        DOCUMENT_TEST(the_copy_of_a_material_that_a_line_takes_plays_too),
        DOCUMENT_TEST(what_an_animation_shows_is_read_and_hides_with_its_ancestors),
        DOCUMENT_TEST(a_pointer_that_cannot_be_followed_warns_once_unless_it_changes_no_picture),
        DOCUMENT_TEST(broken_pointers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
