// Points and lines become small solids, which keep their attributes and are sized from the model.
#include "gltf/expect.h"

#include <stdio.h>
#include <string.h>

#define WIRE_CORNERS 6
#define DOT_CORNERS 12

static dvec3 corner_of(const scene *s, uint32_t instance, size_t vertex) {
    const scene_instance *drawn = &s->instances[instance];
    const float *p = s->meshes[drawn->mesh].positions + 3 * vertex;
    return node_point(s, drawn->node, p[0], p[1], p[2]);
}

static dvec3 mean_of(const scene *s, uint32_t instance, size_t first, size_t count) {
    dvec3 sum = {0, 0, 0};
    for (size_t i = first; i < first + count; i++)
        sum = dvec3_add(sum, corner_of(s, instance, i));
    return dvec3_scale(sum, 1.0 / (double)count);
}

static double distance(dvec3 a, dvec3 b) {
    return dvec3_length(dvec3_sub(a, b));
}

// It is negative for a solid that is inside out.
static double volume_of(const scene_mesh *mesh) {
    double sum = 0;
    for (const uint32_t *t = mesh->indices; t < mesh->indices + 3 * (size_t)mesh->triangle_count; t += 3)
        sum += dvec3_dot(dvec3_from_floats(mesh->positions + 3 * t[0]),
                         dvec3_cross(dvec3_from_floats(mesh->positions + 3 * t[1]),
                                     dvec3_from_floats(mesh->positions + 3 * t[2])));
    return sum / 6;
}

// The radius of the disc that the dot covers on average, which is a quarter of its surface.
static double radius_of(const scene *s, uint32_t instance, size_t dot, size_t face_count) {
    const uint32_t *t = s->meshes[s->instances[instance].mesh].indices + 3 * dot * face_count;
    double area = 0;
    for (size_t i = 0; i < face_count; i++, t += 3) {
        dvec3 a = corner_of(s, instance, t[0]);
        area += dvec3_length(dvec3_cross(dvec3_sub(corner_of(s, instance, t[1]), a),
                                         dvec3_sub(corner_of(s, instance, t[2]), a))) /
                2;
    }
    return sqrt(area / 4 / PI);
}

// Checks the three sides of one end of a wire.
static void expect_width(const scene *s, uint32_t instance, size_t wire, double width) {
    for (size_t k = 0, first = WIRE_CORNERS * wire; k < 3; k++)
        assert_near(distance(corner_of(s, instance, first + k), corner_of(s, instance, first + (k + 1) % 3)),
                    width, 0.01 * width);
}

TEST(each_mode_joins_its_own_vertices) {
    static const dvec3 places[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const char *const segments[] = {[1] = "20", [2] = "200112", [3] = "2001"};
    set(PRIMITIVE "/indices", "%d", BYTES("SCALAR", 2, 0, 1));
    for (int mode = 1; mode <= 3; mode++) {
        set(PRIMITIVE "/mode", "%d", mode);
        const scene *s = load();
        assert_int_equal(s->meshes->vertex_count, 3 * strlen(segments[mode]));
        for (size_t end = 0; segments[mode][end]; end++)
            assert_near(distance(mean_of(s, 0, 3 * end, 3), places[segments[mode][end] - '0']), 0, 0.002);
        assert_true(volume_of(s->meshes) > 0);
    }
    set(PRIMITIVE "/mode", "0");
    const scene *s = load();
    assert_int_equal(s->meshes->vertex_count, 3 * DOT_CORNERS);
    for (size_t i = 0; i < 3; i++) {
        assert_near(distance(mean_of(s, 0, DOT_CORNERS * i, DOT_CORNERS), places[(i + 2) % 3]), 0, 1e-6);
        assert_near(radius_of(s, 0, i, 20), sqrt(2) / 250, 1e-6);
    }
    assert_true(volume_of(s->meshes) > 0);
}

TEST(only_what_has_normals_is_lit_and_only_what_has_tangents_is_bumped) {
    add_image(IMAGE_PNG, 1, 1, (const uint8_t[]){128, 128, 255, 255});
    set("materials/0",
        "{'normalTexture': {'index': 0}, 'emissiveFactor': [0.5, 0, 0], 'alphaMode': 'BLEND',"
        " 'doubleSided': true, 'pbrMetallicRoughness': {'baseColorFactor': [0.25, 1, 0, 0.5]}}");
    int normals = FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    int tangents = FLOATS("VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1);
    set("meshes/0/primitives",
        "[{'mode': 0, 'material': 0, 'attributes': {'POSITION': 0}},"
        " {'mode': 1, 'material': 0, 'attributes': {'POSITION': 0, 'NORMAL': %d}},"
        " {'mode': 1, 'material': 0, 'attributes': {'POSITION': 0, 'NORMAL': %d, 'TANGENT': %d}},"
        " {'material': 0, 'attributes': {'POSITION': 0}}]",
        normals, normals, tangents);
    const scene *s = load();
    for (uint32_t i = 0; i < 4; i++) {
        const scene_material *m = &s->materials[s->instances[i].material];
        assert_int_equal(m->unlit, i == 0);
        assert_floats(m->base_color, i == 0 ? 0.75f : 0.25f, 1, 0, 0.5f);
        assert_int_equal(m->textures[SCENE_SLOT_NORMAL].image != SCENE_NONE, i >= 2);
        assert_int_equal(m->double_sided, i == 3);
    }
    assert_floats(s->meshes[1].normals + 3 * 5, 0, 0, 1);
    assert_floats(s->meshes[2].tangents + 4 * 5, 1, 0, 0, 1);
}

TEST(a_wire_has_the_colours_joints_and_targets_of_its_ends) {
    sample_skin();
    set(PRIMITIVE "/mode", "1");
    set(PRIMITIVE "/attributes/COLOR_0", "%d", FLOATS("VEC3", 1, 0, 0, 0, 1, 0, 0, 0, 1));
    // The target swings the segment from +X to +Y.
    set(PRIMITIVE "/targets", "[{'POSITION': %d}]", FLOATS("VEC3", 0, 0, 0, -1, 1, 0, 0, 0, 0));
    scene *s = load();
    scene_mesh *mesh = s->meshes;
    assert_int_equal(s->instances->skin, 0);
    for (size_t i = 0; i < WIRE_CORNERS; i++) {
        assert_floats(mesh->colors + 4 * i, i < 3, i >= 3, 0, 1);
        assert_floats(mesh->weights + 4 * i, i < 3 ? 0.25f : 1);
    }
    double volume = volume_of(mesh);
    for (size_t i = 0; i < 3 * WIRE_CORNERS; i++)
        mesh->positions[i] += mesh->targets->positions[i];
    assert_near(distance(mean_of(s, 0, 3, 3), (dvec3){0, 1, 0}), 0, 0.01);
    assert_near(volume_of(mesh), volume, 0.001 * volume);
}

TEST(wires_are_as_thick_in_every_instance_however_it_is_scaled) {
    set(PRIMITIVE "/mode", "2");
    set("nodes", "[{'mesh': 0, 'scale': [300, 400, 1]}, {'mesh': 0, 'scale': [-0.01, 2, 50]},"
                 " {'mesh': 0, 'scale': [300, 400, 1], 'rotation': [0, 0, 0.001, 1]},"
                 " {'mesh': 0, 'scale': [0, 0, 0]}]");
    append("animations/0/samplers", "{'input': %d, 'output': %d}", FLOATS("SCALAR", 0, 1),
           FLOATS("VEC3", 0, 0, 0, 7, 7, 7));
    set("animations/0/channels", "[{'sampler': 0, 'target': {'node': 3, 'path': 'scale'}}]");
    scene *s = load();
    scene_pose(s, 0, 1);
    assert_true(s->mesh_count == 3 && s->instances[2].mesh == s->instances[0].mesh);
    for (uint32_t i = 0; i < 4; i++) {
        for (size_t wire = 0; wire < 3; wire++)
            expect_width(s, i, wire, 500.0 / 400);
        assert_true(volume_of(&s->meshes[s->instances[i].mesh]) > 0);
    }
}

TEST(edges_are_thinner_and_cast_no_shadow_unless_the_file_asks) {
    set(PRIMITIVE "/mode", "2");
    assert_true(load()->instances->casts_shadow);
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}}");
    const scene *s = load();
    expect_width(s, 0, 0, sqrt(2) / 800);
    assert_true(!s->instances[0].casts_shadow && s->instances[1].casts_shadow);
    set("meshes/1", "{'primitives': [{'attributes': {'POSITION': 0}}]}");
    append("nodes", "{'mesh': 1, 'scale': [100, 100, 1]}");
    expect_width(load(), 0, 0, sqrt(2) / 800);
    set("nodes/0/extras", "{'castShadow': true}");
    assert_true(load()->instances->casts_shadow);
}

TEST(a_loose_vertex_far_from_the_faces_stays_a_speck) {
    set("meshes/1", "{'primitives': [{'mode': 0, 'attributes': {'POSITION': %d}}]}", FLOATS("VEC3", 0, 0, 0));
    set("nodes", "[{'mesh': 1, 'translation': [0, 0, 500]}, {'mesh': 0}]");
    assert_near(radius_of(load(), 0, 0, 20), 500.0 / 250, 1e-3);
    for (int i = 0; i < 40; i++)
        append("nodes", "{'mesh': 0}");
    assert_near(radius_of(load(), 0, 0, 20), 2 * sqrt(2) / 250, 1e-5);
}

TEST(solids_in_map_coordinates_keep_their_shape) {
    set(PRIMITIVE, "{'mode': 1, 'attributes': {'POSITION': %d}}",
        FLOATS("VEC3", 4e5f, 0, 54e5f, 400003, 0, 5400004));
    set("nodes/0/name", "'Fence'");
    const scene *s = load();
    expect_width(s, 0, 0, 5.0 / 400);
    assert_near(distance(mean_of(s, 0, 0, WIRE_CORNERS), (dvec3){400001.5, 0, 5400002}), 0, 1e-4);
    assert_string_equal(s->nodes[s->instances->node].name, "Fence");
}

// Two square lattices lie side by side, 1 and 3 apart, in a shuffled order. The first point is a stray.
#define SIDE 160
#define LATTICE (SIDE * SIDE)

// The buffer, the view and the accessor all get this index.
static void add_vectors_in_file(int index, const char *name, const void *vectors) {
    size_t size = sizeof(float[2 * LATTICE][3]);
    char path[16];
    snprintf(path, sizeof path, "buffers/%d", index);
    write_file(name, vectors, size);
    set(path, "{'uri': '%s', 'byteLength': %zu}", name, size);
    append("bufferViews", "{'buffer': %d, 'byteLength': %zu}", index, size);
    append("accessors", "{'bufferView': %d, 'type': 'VEC3', 'componentType': 5126, 'count': %d}", index,
           2 * LATTICE);
}

TEST(the_dots_of_a_dense_cloud_follow_its_spacing_and_cover_it) {
    static float points[2 * LATTICE][3], normals[2 * LATTICE][3];
    for (int i = 0; i < 2 * LATTICE; i++) {
        int place = (int)((int64_t)i * 7919 % (2 * LATTICE)), row = place % LATTICE / SIDE;
        points[i][0] = (float)(place < LATTICE ? -1 - place % SIDE : 3 * (place % SIDE));
        points[i][2] = (float)(place < LATTICE ? row : 3 * row);
        normals[i][1] = 1;
    }
    points[0][1] = 1e6f;
    set(PRIMITIVE, "{'mode': 0, 'attributes': {'POSITION': 1}}");
    add_vectors_in_file(1, "points.bin", points);
    append("meshes/0/primitives", "{'attributes': {'POSITION': 0}}");
    const scene *s = load();
    assert_true(s->meshes->triangle_count == 8 * 2 * LATTICE && s->instances->casts_shadow);
    size_t too_wide = 0;
    for (size_t i = 1; i < 2 * LATTICE; i++) {
        double spacing = points[i][0] < 0 ? 1 : 3, radius = radius_of(s, 0, i, 8);
        assert_true(radius > sqrt(0.5) * (points[i][0] < 30 ? 1 : 3));
        too_wide += radius > 1.5 * spacing;
    }
    assert_true(too_wide < LATTICE / 20 && radius_of(s, 0, 0, 8) < 10);

    set(PRIMITIVE "/attributes/NORMAL", "2");
    add_vectors_in_file(2, "normals.bin", normals);
    s = load();
    for (size_t i = 6; i < s->meshes->vertex_count; i++)
        assert_true(fabs(corner_of(s, 0, i).y) < 0.1 * radius_of(s, 0, i / 6, 8));
    assert_true(s->instance_count == 3 && !s->instances[0].casts_shadow && s->instances[2].casts_shadow);
    for (size_t i = 6; i < 6 * LATTICE; i++)
        assert_true(corner_of(s, 2, i).y < -0.5);
}

TEST(an_animated_material_still_drives_its_unlit_copy) {
    set(PRIMITIVE, "{'mode': 0, 'material': 0, 'attributes': {'POSITION': 0}}");
    set("materials/0", "{}");
    add_pointer_channel("/materials/0/pbrMetallicRoughness/baseColorFactor", "LINEAR", FLOATS("SCALAR", 0, 1),
                        FLOATS("VEC4", 0, 0, 0, 1, 0, 1, 0, 1));
    scene *s = load();
    scene_pose(s, 0, 0.5);
    assert_floats(s->materials[s->instances->material].base_color, 0, 0.5f, 0, 1);
}

TEST(points_that_coincide_still_show) {
    set(PRIMITIVE, "{'mode': 0, 'attributes': {'POSITION': %d}}", FLOATS("VEC3", 9e9f, 0, 0, 9e9f, 0, 0));
    assert_near(radius_of(load(), 0, 1, 20), 1.0 / 250, 1e-5);
}

TEST(too_many_points_or_segments_are_refused_before_any_is_read) {
    set("buffers/0/uri", "'absent.bin'");
    set("accessors/0/count", "4000002");
    set(PRIMITIVE "/mode", "3");
    expect_refusal("meshes[0].primitives[0]: brings the line segments to 4000001, past the limit of 4000000");
    set(PRIMITIVE "/mode", "0");
    options.strict = true;
    expect_refusal("only 4000000 of its 4000002 points are drawn, with larger dots");
    set("accessors/0/count", "134217729");
    expect_refusal("meshes[0].primitives[0]: brings the points to 134217729, past the limit of 134217728");
}

TEST(a_thinned_cloud_keeps_any_one_point_of_each_run) {
    float points[400][3] = {{0}};
    for (int i = 0; i < 400; i++)
        points[i][0] = (float)i;
    set(PRIMITIVE, "{'mode': 0, 'attributes': {'POSITION': %d}}",
        add_accessor("VEC3", COMPONENT_F32, points, sizeof points));
    options.most_dots = 100;
    const scene *s = load_with_warnings("only 100 of its 400 points are drawn, with larger dots\n");
    assert_int_equal(s->meshes->vertex_count, 100 * DOT_CORNERS);
    int firsts = 0;
    for (size_t i = 0; i < 100; i++) {
        long place = lround(mean_of(s, 0, DOT_CORNERS * i, DOT_CORNERS).x);
        assert_int_equal(place / 4, i);
        firsts += place % 4 == 0;
    }
    assert_in_range(firsts, 10, 40);
}

TEST(draco_clouds_are_decoded) {
#if GNOMON_WITH_DRACO
    sample_draco_clouds();
    const scene *s = load();
    for (uint32_t i = 0; i < 2; i++)
        assert_near(distance(mean_of(s, i, 0, 3 * DOT_CORNERS), (dvec3){1.0 / 3, 1.0 / 3, 0}), 0, 1e-6);
    set(PRIMITIVE "/mode", "4");
    expect_refusal("meshes[0].primitives[0].extensions.KHR_draco_mesh_compression: holds no triangles");
    sample_draco();
    set(PRIMITIVE "/mode", "0");
    assert_int_equal(load()->meshes->vertex_count, 4 * DOT_CORNERS);
    set(PRIMITIVE "/mode", "1");
    load_with_warnings("meshes[0]: Draco cannot hold lines, so they are left out\n");
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(each_mode_joins_its_own_vertices),
        DOCUMENT_TEST(only_what_has_normals_is_lit_and_only_what_has_tangents_is_bumped),
        DOCUMENT_TEST(a_wire_has_the_colours_joints_and_targets_of_its_ends),
        DOCUMENT_TEST(wires_are_as_thick_in_every_instance_however_it_is_scaled),
        DOCUMENT_TEST(edges_are_thinner_and_cast_no_shadow_unless_the_file_asks),
        DOCUMENT_TEST(a_loose_vertex_far_from_the_faces_stays_a_speck),
        DOCUMENT_TEST(solids_in_map_coordinates_keep_their_shape),
        DOCUMENT_TEST(the_dots_of_a_dense_cloud_follow_its_spacing_and_cover_it),
        DOCUMENT_TEST(an_animated_material_still_drives_its_unlit_copy),
        DOCUMENT_TEST(points_that_coincide_still_show),
        DOCUMENT_TEST(too_many_points_or_segments_are_refused_before_any_is_read),
        DOCUMENT_TEST(a_thinned_cloud_keeps_any_one_point_of_each_run),
        DOCUMENT_TEST(draco_clouds_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
