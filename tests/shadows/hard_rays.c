// Rays aimed exactly at edges and vertices, and rays with very long walks.
#include "base/random.h"
#include "support/baking.h"
#include "verify.h"

#define SHEET_PIXELS 32
#define FLOOR_DEPTH 8

// Looks down -Z at a floor, and sees nothing less than 7 deep. The light is behind the camera.
static sight begin_floor(kit *k, bool is_orthographic) {
    const dvec3 floor[] = {{-40, -40, -FLOOR_DEPTH}, {40, -40, -FLOOR_DEPTH}, {0, 60, -FLOOR_DEPTH}};
    shape_polygon(&k->shape, floor, 3);
    kit_place(k, kit_mesh(k, 0), kit_material(k, paint_grey(1), 1), affine_identity());
    scene_camera lens = {
        .orthographic = is_orthographic, .vertical_fov = PI / 2, .half_height = 1, .near = 7};
    return (sight){SHEET_PIXELS, SHEET_PIXELS, 1, lens, affine_identity()};
}

// A crumpled grid with a vertex on every other pixel's ray, so that each other ray meets an edge. Those are
// the shadow rays toward `lamp`, or if there is none the camera's, which a sun along -Z shares.
static void add_sheet(kit *k, const sight *v, const dvec3 *lamp, rng *random) {
    int side = SHEET_PIXELS / 2 + 3;
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            sight_ray ray = sight_ray_at(v, 2 * column - 1.5, 2 * row - 1.5);
            dvec3 end = dvec3_add(ray.origin, dvec3_scale(ray.direction, FLOOR_DEPTH));
            dvec3 start = lamp ? *lamp : ray.origin;
            double share = 0.5 + rng_below(random, 64) / 1024.0;
            shape_add_vertex(
                &k->shape,
                (shape_vertex){.position = dvec3_add(start, dvec3_scale(dvec3_sub(end, start), share))});
        }
    }
    shape_add_grid(&k->shape, 0, (uint32_t)side, (uint32_t)side);
    kit_place(k, kit_mesh(k, 0), 0, affine_identity());
}

// The first is exact. The rest leave each ray within rounding of its edge, on either side.
static void move_with_camera(scene *s, sight *v, uint32_t step, rng *random) {
    dquat turn = dquat_from_axis_angle((dvec3){0.48, 0.6, 0.64}, step ? rng_between(random, 0, PI) : 0);
    affine motion = affine_from_trs((dvec3){1.3 * step, -0.7 * step, 0}, turn, (dvec3){1, 1, 1});
    move_scene(s, &motion);
    v->world_from_camera = affine_multiply(&motion, &v->world_from_camera);
}

static void assert_every_sample(const scene *s, const sight *v, gn_tracer tracer, uint32_t instance,
                                bool is_lit) {
    answers a = answers_of_scene(&test_host, tracer, s, NULL, v);
    for (size_t i = 0; i < sight_sample_count(v); i++)
        assert_int_equal(answers_instance(&a, i), instance + 1);
    assert_int_equal(answers_count_lit(&a), is_lit ? sight_sample_count(v) : 0);
    answers_free(&test_host, &a);
}

TEST(no_camera_ray_passes_between_triangles) {
    rng random = {1};
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        scene s;
        kit k = kit_begin(&s);
        sight v = begin_floor(&k, is_orthographic);
        add_sheet(&k, &v, NULL, &random);
        v.lens.near = 1;
        for (uint32_t step = 0; step < 8; step++) {
            move_with_camera(&s, &v, step, &random);
            assert_every_sample(&s, &v, GN_TRACER_BEAM, 1, false);
        }
        scene_free(&s);
    }
}

static void assert_sheet_hides(gn_tracer tracer, const dvec3 *lamp) {
    rng random = {2};
    scene s;
    kit k = kit_begin(&s);
    sight v = begin_floor(&k, true);
    if (lamp)
        kit_lamp_at(&k, *lamp, paint_grey(1), 1, INFINITY);
    else
        kit_sun(&k, (dvec3){0, 0, -1}, paint_grey(1), 1);
    scene_place(&s);
    assert_every_sample(&s, &v, tracer, 0, true);
    add_sheet(&k, &v, lamp, &random);
    for (uint32_t step = 0; step < 8; step++) {
        move_with_camera(&s, &v, step, &random);
        assert_every_sample(&s, &v, tracer, 0, false);
    }
    scene_free(&s);
}

TEST(no_shadow_ray_passes_between_triangles) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        assert_sheet_hides(tracers[i], NULL);
        assert_sheet_hides(tracers[i], &(dvec3){0.5, -0.25, 2});
    }
}

// Makes each triangle of the last mesh a mesh of its own, in place of it.
static void shatter_last_mesh(kit *k) {
    scene_mesh whole = k->scene->meshes[k->scene->mesh_count - 1];
    k->scene->instance_count--;
    for (size_t i = 0; i < 3 * (size_t)whole.triangle_count; i += 3) {
        dvec3 corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = dvec3_from_floats(whole.positions + 3 * (size_t)whole.indices[i + j]);
        shape_polygon(&k->shape, corners, 3);
        kit_place(k, kit_mesh(k, 0), 0, affine_identity());
    }
}

// A host that loads a few meshes in each frame.
static size_t count_lit_once_streamed(const scene *s, const sight *v) {
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, GN_TRACER_BEAM, s, NULL));
    assert_ok(mirror_put_light(&m, 0));
    for (uint32_t i = 1; i < s->instance_count; i++) {
        assert_ok(mirror_put_instance(&m, i));
        if (i % 100 == 0) {
            assert_ok(mirror_record(&m, host_begin(&test_host), v));
            host_submit(&test_host);
        }
    }
    assert_ok(mirror_put_instance(&m, 0));
    answers a = answers_draw(&test_host, &m, v);
    size_t lit = answers_count_lit(&a);
    answers_free(&test_host, &a);
    mirror_close(&m);
    return lit;
}

// The sheet's vertices are exact at these coordinates, so the rays still meet its edges.
TEST(no_shadow_ray_passes_between_meshes_with_map_coordinates) {
    rng random = {3};
    scene s;
    kit k = kit_begin(&s);
    sight v = begin_floor(&k, true);
    kit_sun(&k, (dvec3){0, 0, -1}, paint_grey(1), 1);
    add_sheet(&k, &v, NULL, &random);
    shatter_last_mesh(&k);
    bake_coordinates(&s, (dvec3){300000, -200000, 0}, 1);
    for (uint32_t step = 0; step < 4; step++) {
        move_with_camera(&s, &v, step, &random);
        assert_every_sample(&s, &v, GN_TRACER_BEAM, 0, false);
        assert_int_equal(count_lit_once_streamed(&s, &v), 0);
    }
    scene_free(&s);
}

// Every triangle's box spans the view, so a ray tests them all. Four of them reach into its corners.
static void add_stack(kit *k, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        double z = -2 - 4.0 * i / count, x = i & 1 ? 1 : -1, y = i & 2 ? 1 : -1;
        double reach = i % (count / 4 + 1) == 0 ? 1.1 : 2.5;
        uint32_t first = k->shape.vertex_count;
        const dvec3 corners[] = {{6 * x, (reach - 6) * y, z}, {6 * x, 6 * y, z}, {(reach - 6) * x, 6 * y, z}};
        for (int j = 0; j < 3; j++)
            shape_add_vertex(&k->shape, (shape_vertex){.position = corners[j]});
        shape_add_triangle(&k->shape, first, first + 1, first + 2);
    }
    kit_place(k, kit_mesh(k, 0), 0, affine_identity());
    kit_last_material(k)->double_sided = true;
}

static sight stack_under_a_sun(scene *s, uint32_t count) {
    kit k = kit_begin(s);
    sight v = begin_floor(&k, true);
    v.width = v.height = 6;
    add_stack(&k, count);
    kit_sun(&k, (dvec3){0.001, 0.002, -1}, paint_grey(1), 1);
    scene_place(s);
    return v;
}

// Lavapipe ends all the loops of a shader after 65,535 iterations.
TEST(a_ray_can_test_140000_triangles) {
    scene s;
    sight v = stack_under_a_sun(&s, 140000);
    tally sum = {0};
    verify_scene(&s, NULL, &v, &sum);
    v.lens.near = 1;
    verify_scene(&s, NULL, &v, &sum);
    assert_mostly_judged(&sum, 1);
    scene_free(&s);
}

// Its eight passes together are past that limit.
TEST(a_soft_ray_can_pass_20000_triangles_many_times) {
    scene s;
    sight v = stack_under_a_sun(&s, 20000);
    s.lights->size = 0.05f;
    tally sum = {0};
    verify_scene(&s, NULL, &v, &sum);
    assert_mostly_judged(&sum, 1);
    assert_in_range(sum.partial, 4, SIZE_MAX);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_camera_ray_passes_between_triangles),
        cmocka_unit_test(no_shadow_ray_passes_between_triangles),
        cmocka_unit_test(no_shadow_ray_passes_between_meshes_with_map_coordinates),
        cmocka_unit_test(a_ray_can_test_140000_triangles),
        cmocka_unit_test(a_soft_ray_can_pass_20000_triangles_many_times),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
