#include "scene/shapes.h"

#include "support/unit.h"

#define EVERY_ATTRIBUTE (SHAPE_NORMALS | SHAPE_COLORS | SHAPE_UVS | SHAPE_TANGENTS)

static uint32_t vertex_at(const scene_mesh *mesh, size_t triangle, size_t corner) {
    return mesh->indices[3 * triangle + corner % 3];
}

static dvec3 corner_at(const scene_mesh *mesh, size_t triangle, size_t corner) {
    return dvec3_from_floats(mesh->positions + 3 * (size_t)vertex_at(mesh, triangle, corner));
}

static dvec3 edge_at(const scene_mesh *mesh, size_t triangle, size_t corner) {
    return dvec3_sub(corner_at(mesh, triangle, corner), corner_at(mesh, triangle, 0));
}

static bool same(dvec3 a, dvec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void assert_closed(const scene_mesh *mesh) {
    size_t edges = 3 * (size_t)mesh->triangle_count;
    for (size_t i = 0; i < edges; i++) {
        int opposites = 0;
        for (size_t j = 0; j < edges; j++)
            opposites += same(corner_at(mesh, i / 3, i), corner_at(mesh, j / 3, j + 1)) &&
                         same(corner_at(mesh, i / 3, i + 1), corner_at(mesh, j / 3, j));
        assert_int_equal(opposites, 1);
    }
}

// Negative for a solid that faces inward.
static double volume_of(const scene_mesh *mesh) {
    double volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        volume += dvec3_dot(corner_at(mesh, i, 0), dvec3_cross(edge_at(mesh, i, 1), edge_at(mesh, i, 2))) / 6;
    return volume;
}

static void assert_normals_face_front(const scene_mesh *mesh) {
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        dvec3 front = dvec3_normalize(dvec3_cross(edge_at(mesh, i / 3, 1), edge_at(mesh, i / 3, 2)));
        dvec3 normal = dvec3_from_floats(mesh->normals + 3 * (size_t)mesh->indices[i]);
        assert_near(dvec3_length(normal), 1, 1e-6);
        assert_true(dvec3_dot(front, normal) > 0.5);
    }
}

// As glTF has it, the tangent points to larger u and the bitangent to smaller v.
static void assert_tangents_follow_uvs(const scene_mesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        size_t first = vertex_at(mesh, i, 0);
        const float *a = mesh->uvs[0] + 2 * first;
        const float *b = mesh->uvs[0] + 2 * (size_t)vertex_at(mesh, i, 1);
        const float *c = mesh->uvs[0] + 2 * (size_t)vertex_at(mesh, i, 2);
        double area = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
        dvec3 ab = dvec3_scale(edge_at(mesh, i, 1), 1 / area);
        dvec3 ac = dvec3_scale(edge_at(mesh, i, 2), 1 / area);
        dvec3 along_u = dvec3_sub(dvec3_scale(ab, c[1] - a[1]), dvec3_scale(ac, b[1] - a[1]));
        dvec3 along_v = dvec3_sub(dvec3_scale(ac, b[0] - a[0]), dvec3_scale(ab, c[0] - a[0]));
        dvec3 tangent = dvec3_from_floats(mesh->tangents + 4 * first);
        dvec3 bitangent = dvec3_cross(dvec3_from_floats(mesh->normals + 3 * first), tangent);
        assert_true(dvec3_dot(tangent, along_u) > 0);
        assert_true(mesh->tangents[4 * first + 3] * dvec3_dot(bitangent, along_v) < 0);
    }
}

static void add_box(shape_builder *b) {
    shape_box(b, (dvec3){-1, 0, 2}, (dvec3){1, 3, 6});
}

static void add_prism(shape_builder *b) {
    shape_prism(b, (dvec3[]){{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}, 3, (dvec3){1, 0, -4});
}

static void add_sphere(shape_builder *b) {
    shape_sphere(b, 2, 24, 12);
}

static void add_cylinder(shape_builder *b) {
    shape_cylinder(b, 1, 2, 6);
}

static void add_cone(shape_builder *b) {
    shape_lathe(b, (shape_ring[]){{0, 3}, {0.5, 1.5}, {1, 0}, {0, 0}}, 4, 6);
}

// A quarter of a torus that starts along X, where a careless frame would collapse.
static void add_bent_tube(shape_builder *b) {
    shape_knot path[14] = {{{-1, 0, 0}, 0.25}};
    for (int i = 0; i < 13; i++)
        path[i + 1] = (shape_knot){{4 * sin(i * PI / 24), 4 - 4 * cos(i * PI / 24), 0}, 0.25};
    shape_tube(b, path, 14, 6);
}

TEST(solids_are_closed_and_face_outward_under_any_transform) {
    const double hexagon = 1.5 * sqrt(3);
    const struct {
        void (*add)(shape_builder *);
        double volume, tolerance;
    } solids[] = {
        {add_box, 24, 1e-5},
        {add_prism, 12, 1e-5},
        {add_sphere, 32 * PI / 3, 0.03},
        {add_cylinder, 2 * hexagon, 1e-5},
        {add_cone, hexagon, 1e-5},
        {add_bent_tube, hexagon / 16 * (1 + 2 * PI), 0.01},
    };
    dquat turn = dquat_from_axis_angle((dvec3){0.6, 0, 0.8}, 1);
    const affine maps[] = {affine_identity(), affine_from_trs((dvec3){3, -2, 1}, turn, (dvec3){1, 2, 0.8}),
                           affine_from_trs((dvec3){3, -2, 1}, turn, (dvec3){-1, 2, 0.8})};
    for (size_t solid = 0; solid < sizeof solids / sizeof *solids; solid++)
        for (size_t map = 0; map < sizeof maps / sizeof *maps; map++) {
            scene s = {0};
            shape_builder b = shape_begin();
            b.mesh_from_shape = maps[map];
            solids[solid].add(&b);
            assert_int_equal(shape_finish(&b, &s, EVERY_ATTRIBUTE), 0);
            assert_closed(s.meshes);
            assert_normals_face_front(s.meshes);
            double volume = solids[solid].volume * fabs(affine_determinant(&maps[map]));
            assert_near(volume_of(s.meshes) / volume, 1, solids[solid].tolerance);
            scene_free(&s);
        }
}

TEST(tangents_follow_the_uvs_even_when_mirrored) {
    scene s = {0};
    shape_builder b = shape_begin();
    for (int mirror = 1; mirror >= -1; mirror -= 2) {
        b.mesh_from_shape.m[0][0] = mirror;
        shape_plane(&b, 1, 2);
        add_box(&b);
        add_prism(&b);
        add_sphere(&b);
    }
    assert_int_equal(shape_finish(&b, &s, EVERY_ATTRIBUTE), 0);
    assert_normals_face_front(s.meshes);
    assert_tangents_follow_uvs(s.meshes);
    scene_free(&s);
}

TEST(a_mesh_keeps_only_what_is_asked_for) {
    scene s = {0};
    shape_builder b = shape_begin();
    shape_plane(&b, 1, 1);
    b.color = (dvec3){0.25, 0.5, 0.75};
    shape_plane(&b, 2, 2);
    assert_int_equal(shape_finish(&b, &s, SHAPE_COLORS), 0);
    assert_true(!s.meshes->normals && !s.meshes->tangents && !s.meshes->uvs[0]);
    assert_memory_equal(s.meshes->colors + 12, ((float[]){1, 1, 1, 1, 0.25f, 0.5f, 0.75f, 1}),
                        8 * sizeof(float));

    assert_int_equal(shape_finish(&b, &s, SHAPE_COLORS), SCENE_NONE);
    assert_int_equal(s.mesh_count, 1);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solids_are_closed_and_face_outward_under_any_transform),
        cmocka_unit_test(tangents_follow_the_uvs_even_when_mirrored),
        cmocka_unit_test(a_mesh_keeps_only_what_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
