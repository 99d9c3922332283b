#include "gltf/expect.h"

#include <string.h>

#if GNOMON_WITH_MESHOPT
#include <meshoptimizer.h>
#endif

static int add_square(void) {
    return FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
}

TEST(a_bare_triangle_gets_indices_and_the_default_material) {
    const scene *s = load();
    assert_int_equal(s->instance_count, 1);
    assert_int_equal(s->meshes[0].triangle_count, 1);
    assert_array(uint32_t, s->meshes[0].indices, 0, 1, 2);
    assert_floats(s->meshes[0].positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_null(s->meshes[0].normals);
    assert_floats(s->materials[s->instances[0].material].base_color, 1, 1, 1, 1);
}

TEST(strips_and_fans_keep_their_winding) {
    set(PRIMITIVE, "{'attributes': {'POSITION': %d}, 'mode': 5}", add_square());
    assert_array(uint32_t, load()->meshes[0].indices, 0, 1, 2, 1, 3, 2);
    set(PRIMITIVE "/mode", "6");
    set(PRIMITIVE "/indices", "%d", add_accessor("SCALAR", COMPONENT_U16, ARRAY(uint16_t, 0, 1, 3, 2)));
    assert_array(uint32_t, load()->meshes[0].indices, 1, 3, 0, 3, 2, 0);
}

TEST(degenerate_triangles_stay_and_stray_indices_go) {
    set(PRIMITIVE "/indices", "%d",
        add_accessor("SCALAR", COMPONENT_U32, ARRAY(uint32_t, 0, 1, 2, 1, 1, 1, 2)));
    const scene_mesh *mesh = load()->meshes;
    assert_int_equal(mesh->triangle_count, 2);
    assert_array(uint32_t, mesh->indices, 0, 1, 2, 1, 1, 1);
}

TEST(a_primitive_with_no_positions_or_no_whole_element_is_skipped) {
    append("meshes/0/primitives", "{'attributes': {'POSITION': %d}, 'mode': 2}", FLOATS("VEC3", 1, 2, 3));
    append("meshes/0/primitives", "{'attributes': {'NORMAL': 0}}");
    assert_int_equal(load()->instance_count, 1);
}

TEST(interleaved_attributes_follow_their_stride) {
    int view = add_view(ARRAY(float, 1, 2, 3, 0.1f, 0.2f, 4, 5, 6, 0.3f, 0.4f, 7, 8, 9, 0.5f, 0.6f));
    set("bufferViews/1/byteStride", "20");
    set("accessors/0/bufferView", "%d", view);
    append("accessors",
           "{'bufferView': %d, 'byteOffset': 12, 'type': 'VEC2', 'componentType': 5126, 'count': 3}", view);
    set(PRIMITIVE "/attributes/TEXCOORD_1", "1");
    const scene_mesh *mesh = load()->meshes;
    assert_floats(mesh->positions, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    assert_floats(mesh->uvs[1], 0.1f, 0.2f, 0.3f, 0.4f, 0.5f, 0.6f);
    assert_null(mesh->uvs[0]);
}

TEST(quantised_attributes_are_scaled_only_where_normalised) {
    set(PRIMITIVE "/attributes/POSITION", "%d",
        add_accessor("VEC3", COMPONENT_I16, ARRAY(int16_t, -32768, 32767, 0, 1, 2, 3, 4, 5, 6)));
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d",
        add_accessor("VEC2", COMPONENT_I8, ARRAY(int8_t, -128, 127, 0, 0, 0, 0)));
    set(PRIMITIVE "/attributes/TEXCOORD_1", "%d",
        add_accessor("VEC2", COMPONENT_U16, ARRAY(uint16_t, 65535, 13107, 0, 0, 0, 0)));
    set(PRIMITIVE "/attributes/COLOR_0", "%d", BYTES("VEC3", 255, 51, 0, 0, 0, 255, 0, 0, 0));
    set("accessors/2/normalized", "true");
    set("accessors/3/normalized", "true");
    const scene_mesh *mesh = load()->meshes;
    assert_floats(mesh->positions, -32768, 32767, 0, 1, 2, 3);
    assert_floats(mesh->uvs[0], -1, 1);
    assert_floats(mesh->uvs[1], 1, 0.2f);
    assert_floats(mesh->colors, 1, 0.2f, 0, 1, 0, 0, 1, 1);
}

TEST(sparse_values_replace_those_of_a_view_or_zeros) {
    int places = add_view(ARRAY(uint8_t, 0, 2)), values = add_view(ARRAY(float, 1, 2, 3, 4, 5, 6));
    set("accessors/0/sparse",
        "{'count': 2, 'indices': {'bufferView': %d, 'componentType': 5121}, 'values': {'bufferView': %d}}",
        places, values);
    assert_floats(load()->meshes[0].positions, 1, 2, 3, 1, 0, 0, 4, 5, 6);
    set("accessors/0/bufferView", "null");
    assert_floats(load()->meshes[0].positions, 1, 2, 3, 0, 0, 0, 4, 5, 6);
    set("accessors/0/sparse/indices/bufferView", "%d", add_view(ARRAY(uint8_t, 0, 3)));
    expect_refusal("accessors[0].sparse.indices: value 1 is 3, but the accessor has 3 values");
}

TEST(normals_become_unit_and_zero_stays_zero) {
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 3, 4, 0, 0, 0, NAN, NAN, NAN));
    assert_floats(load()->meshes[0].normals, 0, 0.6f, 0.8f, 0, 0, 0, 0, 0, 0);
}

TEST(primitives_with_the_same_accessors_share_a_mesh) {
    set("materials", "[{}, {'doubleSided': true}]");
    set("meshes/1/primitives/0", "{'material': 1, 'attributes': {'POSITION': 0.0}}");
    set("nodes", "[{'mesh': 0}, {'mesh': 1}, {'mesh': 0}]");
    const scene *s = load();
    assert_int_equal(s->mesh_count, 1);
    assert_int_equal(s->instance_count, 3);
    assert_int_equal(s->material_count, 2);
    assert_true(s->materials[s->instances[1].material].double_sided);
    assert_false(s->materials[s->instances[2].material].double_sided);
}

TEST(a_mesh_keeps_only_the_vertices_that_it_uses) {
    int positions = FLOATS("VEC3", NAN, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0);
    set(PRIMITIVE, "{'attributes': {'POSITION': %d}, 'indices': %d}", positions, BYTES("SCALAR", 4, 1, 3));
    append("meshes/0/primitives", "{'attributes': {'POSITION': %d}, 'indices': %d}", positions,
           BYTES("SCALAR", 2, 3, 4));
    const scene_mesh *meshes = load()->meshes;
    assert_int_equal(meshes[0].vertex_count, 3);
    assert_array(uint32_t, meshes[0].indices, 2, 0, 1);
    assert_floats(meshes[0].positions, 1, 0, 0, 3, 0, 0, 4, 0, 0);
    assert_floats(meshes[1].positions, 2, 0, 0, 3, 0, 0, 4, 0, 0);
}

static void use_normal_map(int uv_set) {
    set("materials/0/normalTexture", "{'index': %d, 'texCoord': %d}",
        add_image(IMAGE_PNG, 1, 1, (uint8_t[4]){0}), uv_set);
    set(PRIMITIVE "/material", "0");
}

// Two triangles meet along the Y axis, facing +Z. Both show the image upright; the second mirrors it.
TEST(generated_tangents_split_at_a_mirrored_seam) {
    use_normal_map(1);
    set(PRIMITIVE "/attributes/POSITION", "%d", FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, -1, 0, 0));
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_1", "%d", FLOATS("VEC2", 0, 1, 1, 1, 0, 0, 1, 1));
    set(PRIMITIVE "/targets/0/POSITION", "%d", FLOATS("VEC3", 0, 0, 5, 0, 0, 6, 0, 0, 7, 0, 0, 8));
    set(PRIMITIVE "/indices", "%d", BYTES("SCALAR", 0, 1, 2, 0, 2, 3));
    const scene_mesh *mesh = load()->meshes;
    assert_int_equal(mesh->vertex_count, 6);
    assert_array(uint32_t, mesh->indices, 0, 1, 2, 4, 5, 3);
    assert_floats(mesh->tangents, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, -1, 0, 0, -1, -1, 0, 0, -1, -1, 0, 0,
                  -1);
    assert_floats(mesh->positions + 12, 0, 0, 0, 0, 1, 0);
    assert_floats(mesh->targets[0].positions + 12, 0, 0, 5, 0, 0, 7);
}

// In the first UV set u runs along +X, and in the second along +Y.
TEST(anisotropy_and_a_coats_normal_map_get_tangents) {
    set(PRIMITIVE "/attributes/POSITION", "%d", FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0));
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS("VEC2", 0, 1, 1, 1, 0, 0));
    set(PRIMITIVE "/attributes/TEXCOORD_1", "%d", FLOATS("VEC2", 0, 0, 0, 1, 1, 0));
    set(PRIMITIVE "/material", "0");
    set("materials/0/extensions", "{'KHR_materials_clearcoat': {'clearcoatFactor': 1}}");
    assert_null(load()->meshes[0].tangents);
    set("materials/0/extensions/KHR_materials_clearcoat/clearcoatNormalTexture",
        "{'index': %d, 'texCoord': 1}", add_image(IMAGE_PNG, 1, 1, (uint8_t[4]){0}));
    assert_floats(load()->meshes[0].tangents, 0, 1, 0, 1);
    set("materials/0/extensions", "{'KHR_materials_anisotropy': {'anisotropyStrength': 1}}");
    assert_floats(load()->meshes[0].tangents, 1, 0, 0, 1);
    set(PRIMITIVE "/attributes/TANGENT", "%d", FLOATS("VEC4", 0, -1, 0, -1, 0, -1, 0, -1, 0, -1, 0, -1));
    assert_floats(load()->meshes[0].tangents, 0, -1, 0, -1);
}

// The triangles' own tangents are +X and (1, -1, 0), and both have a right angle at the origin.
TEST(generated_tangents_are_shared_by_equal_vertices) {
    use_normal_map(0);
    set(PRIMITIVE "/attributes/POSITION", "%d",
        FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, -0.0f, 0, 0, 0, 1, 0, -1, 0, 0));
    set(PRIMITIVE "/attributes/NORMAL", "%d",
        FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS("VEC2", 0, 0, 1, 0, 0, -1, 0, 0, 0, -1, -1, 1));
    const float *tangents = load()->meshes[0].tangents, x = (float)cos(PI / 8), y = (float)-sin(PI / 8);
    assert_floats(tangents, x, y, 0, 1);
    assert_floats(tangents + 12, x, y, 0, 1);
}

enum {
    GRID_CORNERS = 6 * 4 * 4
};

// A wavy grid of 4 x 4 squares with no shared vertices, whose UVs mirror in the middle. `lift` twists one
// corner of it, and tears one triangle from its neighbours.
static void make_grid(float lift, float *positions, float *normals, float *uvs) {
    for (size_t i = 0; i < GRID_CORNERS; i++) {
        size_t column = i / 6 % 4 + (0x1au >> i % 6 & 1), row = i / 24 + (0x34u >> i % 6 & 1);
        float x = (float)column, y = (float)row, pull = column + row < 3 ? lift : 0;
        float *p = positions + 3 * i, *n = normals + 3 * i;
        p[0] = x, p[1] = y + pull * x / 4,
        p[2] = (float)(column * row % 3) / 4 + (i / 3 == 21 ? lift * x : 0);
        n[0] = -0.6f * pull, n[1] = 0, n[2] = 1 - 0.5f * pull;
        uvs[2 * i] = fabsf(x - 2), uvs[2 * i + 1] = -y + pull * x / 8;
    }
}

static void set_grid(const char *owner, float values[3][3 * GRID_CORNERS]) {
    size_t size = GRID_CORNERS * sizeof(float);
    set(owner, "{'POSITION': %d, 'NORMAL': %d, 'TEXCOORD_0': %d}",
        add_accessor("VEC3", COMPONENT_F32, values[0], 3 * size),
        add_accessor("VEC3", COMPONENT_F32, values[1], 3 * size),
        add_accessor("VEC2", COMPONENT_F32, values[2], 2 * size));
}

TEST(a_target_has_the_generated_tangents_of_its_own_shape) {
    float rest[3][3 * GRID_CORNERS] = {0}, bent[3][3 * GRID_CORNERS] = {0}, expected[4 * GRID_CORNERS];
    make_grid(0, rest[0], rest[1], rest[2]);
    make_grid(1, bent[0], bent[1], bent[2]);
    use_normal_map(0);
    set_grid(PRIMITIVE "/attributes", bent);
    memcpy(expected, load()->meshes[0].tangents, sizeof expected);
    for (size_t i = 0; i < 3; i++)
        for (size_t k = 0; k < sizeof bent[i] / sizeof(float); k++)
            bent[i][k] -= rest[i][k];
    set_grid(PRIMITIVE "/attributes", rest);
    set(PRIMITIVE "/targets", "[{}, {}]");
    set_grid(PRIMITIVE "/targets/1", bent);
    const scene_mesh *mesh = load()->meshes;
    assert_null(mesh->targets[0].tangents);
    assert_non_null(mesh->targets[1].tangents);
    size_t changed = 0;
    for (size_t i = 0; i < GRID_CORNERS; i++) {
        dvec3 offset = dvec3_from_floats(mesh->targets[1].tangents + 3 * i);
        dvec3 morphed = dvec3_add(dvec3_from_floats(mesh->tangents + 4 * i), offset);
        assert_near(dvec3_length(dvec3_sub(morphed, dvec3_from_floats(expected + 4 * i))), 0, 1e-5);
        changed += dvec3_length(offset) > 0.01;
    }
    assert_in_range(changed, 20, GRID_CORNERS - 20);
}

TEST(targets_of_colours_and_uvs_are_read) {
    set(PRIMITIVE "/attributes/COLOR_0", "0");
    set(PRIMITIVE "/attributes/TEXCOORD_0", "%d", FLOATS("VEC2", 0, 0, 1, 0, 0, 1));
    set(PRIMITIVE "/targets", "[{'COLOR_0': 0, 'TEXCOORD_0': 1, 'TEXCOORD_1': 1}, {}]");
    set(PRIMITIVE "/material", "0");
    set("materials", "[{'alphaMode': 'MASK'}]");
    const scene_morph_target *target = load()->meshes[0].targets;
    assert_floats(target->colors, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0);
    assert_floats(target->uvs[0], 0, 0, 1, 0, 0, 1);
    assert_null(target->uvs[1]);
    set(PRIMITIVE "/targets/1/COLOR_0", "%d", FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1));
    assert_floats(load()->meshes[0].targets[1].colors, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -1);
}

TEST(supplied_tangents_are_kept_and_mended) {
    use_normal_map(0);
    set(PRIMITIVE "/attributes/TANGENT", "%d", FLOATS("VEC4", 0, 2, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0.9f));
    assert_null(load()->meshes[0].tangents);
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1));
    assert_floats(load()->meshes[0].tangents, 0, 1, 0, -1, 1, 0, 0, 1, 0, 1, 0, 1);
}

TEST(draco_meshes_are_decoded) {
    sample_draco();
#if GNOMON_WITH_DRACO
    const scene_mesh *mesh = load()->meshes;
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(mesh->triangle_count, 2);
    for (int i = 0; i < 4; i++)
        assert_floats(mesh->colors + 4 * i, mesh->positions[3 * i], mesh->positions[3 * i + 1], 0.2f, 1);
    for (int i = 0; i < 2; i++) {
        dvec3 p[3];
        for (int k = 0; k < 3; k++)
            p[k] = dvec3_from_floats(mesh->positions + 3 * mesh->indices[3 * i + k]);
        assert_point(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])), 0, 0, 1);
    }
    set("bufferViews/1/byteLength", "20");
    expect_refusal(
        "meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: the compressed data is damaged");
#else
    expect_refusal("extensionsRequired: KHR_draco_mesh_compression is not supported");
#endif
}

TEST(meshopt_views_are_decoded) {
#if GNOMON_WITH_MESHOPT
    sample_meshopt();
    const scene_mesh *mesh = load()->meshes;
    assert_floats(mesh->positions, 0, 0, 0, 6, 0, 0, 6, 2.5f, 0, 0, 2.5f, 0);
    assert_floats(mesh->normals, 0, 0, 1, 1, 0, 0, 0, -1, 0, 0, 0, -1);
    assert_array(uint32_t, mesh->indices, 0, 1, 2, 0, 2, 3);
    set("bufferViews/6/extensions/EXT_meshopt_compression/count", "7");
    expect_refusal("bufferViews[6].extensions.EXT_meshopt_compression: mode TRIANGLES with filter NONE "
                   "cannot hold 7 values of 2 bytes");
    set("bufferViews/2/extensions/EXT_meshopt_compression/byteLength", "9");
    expect_refusal("bufferViews[2].extensions.EXT_meshopt_compression: the compressed data is damaged");
#else
    set("extensionsRequired", "['EXT_meshopt_compression']");
    expect_refusal("extensionsRequired: EXT_meshopt_compression is not supported");
#endif
}

#if GNOMON_WITH_MESHOPT

// The stream is in version 1 of the codec, with each byte's deltas stored as they are. It holds three colours
// of 8 bits, as luma, orange, green and alpha: white, red at half strength, and grey.
static void use_newer_meshopt(const char *filter) {
    uint8_t stream[38] = {0xa1, 0xff, 0, 66, 192, 0, 128, 127, 0, 63, 64, 0, 0, 0, [33] = 255, 0, 0, 255};
    size_t offset = document_buffer().size;
    add_view(stream, sizeof stream);
    append(
        "bufferViews",
        "{'buffer': 1, 'byteLength': 12, 'extensions': {'KHR_meshopt_compression': {'buffer': 0, 'count': 3,"
        " 'byteOffset': %zu, 'byteLength': %zu, 'byteStride': 4, 'mode': 'ATTRIBUTES', 'filter': '%s'}}}",
        offset, sizeof stream, filter);
    set("buffers/1", "{'byteLength': 12, 'extensions': {'KHR_meshopt_compression': {'fallback': true}}}");
    set("extensionsRequired", "['KHR_meshopt_compression']");
    append("accessors",
           "{'bufferView': 2, 'type': 'VEC4', 'componentType': 5121, 'count': 3, 'normalized': true}");
    set(PRIMITIVE "/attributes/COLOR_0", "1");
}

static void expect_newer_meshopt(const char *filter, int since, const char *lack, const uint8_t colors[12]) {
    start_document();
    use_newer_meshopt(filter);
    if (MESHOPTIMIZER_VERSION < since) {
        char cause[512];
        snprintf(
            cause, sizeof cause,
            "bufferViews[2].extensions.KHR_meshopt_compression: uses %s, which meshoptimizer 0.%d cannot "
            "decode; save the file with EXT_meshopt_compression (gltfpack -cc), or build gnomon with "
            "meshoptimizer 0.25 or later",
            lack, MESHOPTIMIZER_VERSION / 10);
        expect_refusal(cause);
        write_file("fallback.bin", colors, 12);
        set("buffers/1/uri", "'fallback.bin'");
    }
    const float *decoded = load()->meshes->colors;
    for (int i = 0; i < 12; i++)
        assert_near(decoded[i], colors[i] / 255.0, 1e-6);
}

TEST(newer_meshopt_is_decoded_or_uses_its_fallback_or_is_refused) {
    expect_newer_meshopt("NONE", 230, "version 1 of the attribute codec",
                         (uint8_t[]){255, 0, 0, 255, 32, 64, 224, 255, 128, 0, 0, 255});
    expect_newer_meshopt("COLOR", 250, "the COLOR filter",
                         (uint8_t[]){255, 255, 255, 255, 128, 0, 0, 255, 128, 128, 128, 255});
}

#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(a_bare_triangle_gets_indices_and_the_default_material),
        DOCUMENT_TEST(strips_and_fans_keep_their_winding),
        DOCUMENT_TEST(degenerate_triangles_stay_and_stray_indices_go),
        DOCUMENT_TEST(a_primitive_with_no_positions_or_no_whole_element_is_skipped),
        DOCUMENT_TEST(interleaved_attributes_follow_their_stride),
        DOCUMENT_TEST(quantised_attributes_are_scaled_only_where_normalised),
        DOCUMENT_TEST(sparse_values_replace_those_of_a_view_or_zeros),
        DOCUMENT_TEST(normals_become_unit_and_zero_stays_zero),
        DOCUMENT_TEST(primitives_with_the_same_accessors_share_a_mesh),
        DOCUMENT_TEST(a_mesh_keeps_only_the_vertices_that_it_uses),
        DOCUMENT_TEST(generated_tangents_split_at_a_mirrored_seam),
        DOCUMENT_TEST(anisotropy_and_a_coats_normal_map_get_tangents),
        DOCUMENT_TEST(generated_tangents_are_shared_by_equal_vertices),
        DOCUMENT_TEST(a_target_has_the_generated_tangents_of_its_own_shape),
        DOCUMENT_TEST(targets_of_colours_and_uvs_are_read),
        DOCUMENT_TEST(supplied_tangents_are_kept_and_mended),
        DOCUMENT_TEST(draco_meshes_are_decoded),
        DOCUMENT_TEST(meshopt_views_are_decoded),
#if GNOMON_WITH_MESHOPT
        DOCUMENT_TEST(newer_meshopt_is_decoded_or_uses_its_fallback_or_is_refused),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
