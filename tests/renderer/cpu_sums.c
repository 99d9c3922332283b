// What is particular to the CPU device's sums over directions: its spans, sites and blockers, and where its
// rays start.
#include "../render/draw.h"
#include "base/random.h"
#include "render/sums/summer.h"
#include "support/scenes.h"

#define POINTS 48

typedef struct point_list {
    uint32_t count;
    double positions[3 * POINTS];
    float normals[3 * POINTS];
    float totals[POINTS], least[POINTS], most[POINTS];
} point_list;

static void add_point(point_list *to, dvec3 position, dvec3 normal) {
    assert_true(to->count < POINTS);
    dvec3_store(to->positions + (size_t)3 * to->count, position);
    kit_store(to->normals + (size_t)3 * to->count++, normal);
}

// They lie all around, and each has a weight of 1.
static sum_direction *scatter_directions(uint32_t count) {
    sum_direction *directions = zeroed(count, sizeof *directions);
    rng random = {18};
    for (uint32_t i = 0; i < count; i++) {
        double y = rng_between(&random, -1, 1), turn = rng_between(&random, 0, 2 * PI), r = sqrt(1 - y * y);
        kit_store(directions[i].toward, (dvec3){r * cos(turn), y, r * sin(turn)});
        directions[i].weight = 1;
    }
    return directions;
}

// It ends the kit, and frees its scene.
static void measure(kit *k, const direction_sum *sum, point_list *points) {
    failure why;
    assert_false(k->out_of_memory);
    scene_place(k->scene);
    summer *s = summer_create(test_device, k->scene, GNR_TRACER_AUTO, &why);
    assert_non_null(s);
    sum_job job = {.point_count = points->count,
                   .sum_count = 1,
                   .positions = points->positions,
                   .normals = points->normals,
                   .sums = sum,
                   .results = &(sum_results){points->totals, points->least, points->most, NULL}};
    assert_true(summer_run(s, &job, &why));
    summer_destroy(s);
    scene_free(k->scene);
}

static double faced_weight(const sum_direction *directions, uint32_t first, uint32_t end,
                           const float *normal) {
    double sum = 0;
    for (const sum_direction *d = directions + first; d < directions + end; d++)
        sum += dvec3_dot(dvec3_from_floats(d->toward), dvec3_from_floats(normal)) > 0 ? d->weight : 0;
    return sum;
}

// The runs are shorter than a span, as long as one, and longer than two. The scene is empty.
TEST(runs_of_any_length_keep_their_sums) {
    static const uint32_t lists[][5] = {
        {3, 5000, 9000, 9100, 30000}, {8192, 16384, 16384, 24577, 30000}, {9000, 18000, 27000, 36000, 45000}};
    sum_direction *directions = scatter_directions(45000);
    for (uint32_t i = 0; i < 45000; i++)
        directions[i].weight = 0.1f;
    for (uint32_t list = 0; list < COUNT_OF(lists); list++) {
        scene s;
        kit k = kit_begin(&s);
        point_list p = {0};
        add_point(&p, (dvec3){0, 0, 0}, (dvec3){0, 1e-30, 0});
        measure(&k, &(direction_sum){directions, lists[list], 5, false}, &p);
        double least = INFINITY, most = 0, total = 0;
        for (uint32_t run = 0; run < 5; run++) {
            double own =
                faced_weight(directions, run ? lists[list][run - 1] : 0, lists[list][run], p.normals);
            least = fmin(least, own);
            most = fmax(most, own);
            total += own;
        }
        assert_near(p.totals[0], total, total * 1e-7);
        assert_near(p.least[0], least, least * 1e-7);
        assert_near(p.most[0], most, most * 1e-7);
    }
    free(directions);
}

// The slab is hollow, and a thousandth as thick as it is wide. Its points take turns on its roof and on its
// floor, which is inside.
static void add_slab(kit *k, uint32_t mesh, dvec3 place, double scale, point_list *points) {
    dquat tilt = dquat_from_axis_angle(dvec3_normalize((dvec3){1, 0.3, 2}), 0.7);
    affine placed = affine_from_trs(place, tilt, (dvec3){scale, scale, scale});
    kit_place(k, mesh, kit_material(k, paint_grey(1), 1), placed);
    rng random = {points->count};
    for (int i = 0; i < 16; i++) {
        double x = rng_between(&random, -7.9, 7.9), z = rng_between(&random, -7.9, 7.9);
        add_point(points, affine_point(&placed, (dvec3){x, i % 2 ? 0 : 1.0 / 64, z}),
                  affine_column(&placed, 1));
    }
}

static uint32_t slab_mesh(kit *k) {
    shape_box(&k->shape, (dvec3){-8, 0, -8}, (dvec3){8, 1.0 / 64, 8});
    return kit_mesh(k, 0);
}

// A slab may hide a direction from another, but not one of so few.
static void assert_roofs_open_and_floors_dark(kit *k, point_list *points) {
    uint32_t count = 200;
    sum_direction *directions = scatter_directions(count);
    measure(k, &(direction_sum){directions, &count, 1, false}, points);
    for (size_t i = 0; i < points->count; i++)
        assert_near(points->totals[i],
                    i % 2 ? 0 : faced_weight(directions, 0, count, points->normals + 3 * i), 0);
    free(directions);
}

TEST(points_on_a_slope_are_exact_in_any_unit) {
    static const double scales[] = {1e-9, 1e-3, 1, 1e3, 1e9};
    for (uint32_t i = 0; i < COUNT_OF(scales); i++) {
        scene s;
        kit k = kit_begin(&s);
        point_list points = {0};
        add_slab(&k, slab_mesh(&k), dvec3_scale((dvec3){21, 5, -17}, scales[i]), scales[i], &points);
        assert_roofs_open_and_floors_dark(&k, &points);
    }
}

// The ball has nearly all the triangles. One slab is merged, and the others are instances.
TEST(parts_that_lie_far_apart_are_each_exact) {
    scene s;
    kit k = kit_begin(&s);
    point_list points = {0};
    shape_sphere(&k.shape, 1, 64, 32);
    kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(1), 1), shape_at(0, 0, 0));
    uint32_t shared = slab_mesh(&k);
    add_slab(&k, shared, (dvec3){451234.5, 80, -5411234.25}, 1, &points);
    add_slab(&k, shared, (dvec3){-3e6, 0, 1e6}, 1, &points);
    add_slab(&k, slab_mesh(&k), (dvec3){2e7, -300, 0}, 1, &points);
    assert_roofs_open_and_floors_dark(&k, &points);
}

// Its rounding is far more than the slab's thickness.
TEST(a_vast_triangle_lifts_only_the_points_on_it) {
    scene s;
    kit k = kit_begin(&s);
    point_list points = {0};
    shape_plane(&k.shape, 1e6, 1e6);
    kit_place(&k, kit_mesh(&k, 0), kit_material(&k, paint_grey(1), 1), shape_at(0, -100, 0));
    add_slab(&k, slab_mesh(&k), (dvec3){0, 0, 0}, 1, &points);
    add_point(&points, (dvec3){9e5, -100, 3e5}, (dvec3){0, 1, 0});
    sum_direction up = {{0, 1, 0}, 1};
    measure(&k, &(direction_sum){&up, &(uint32_t){1}, 1, false}, &points);
    for (uint32_t i = 0; i < points.count; i++)
        assert_near(points.totals[i], i % 2 == 0, 0);
}

TEST(points_far_outside_see_all_but_the_model) {
    scene s;
    kit k = kit_begin(&s);
    point_list points = {0};
    kit_place(&k, slab_mesh(&k), kit_material(&k, paint_grey(1), 1), shape_at(0, 0, 0));
    static const double distances[] = {1e5, 1e17, 1e30, 1e300};
    for (uint32_t i = 0; i < COUNT_OF(distances); i++)
        add_point(&points, (dvec3){distances[i], -1, 0}, (dvec3){0, 1, 0});
    add_point(&points, (dvec3){1, -1e6, 2}, (dvec3){0, 1, 0});
    sum_direction up = {{0, 1, 0}, 1};
    measure(&k, &(direction_sum){&up, &(uint32_t){1}, 1, false}, &points);
    for (uint32_t i = 0; i < points.count; i++)
        assert_near(points.totals[i], i < COUNT_OF(distances), 0);
}

#define FAN 256

// The fan runs from the middle of a distant sheet to its edge, which it crosses in steps of a rounding.
static void aim_at_edge(const affine *sheet, dvec3 from, sum_direction *fan) {
    rng random = {5};
    for (uint32_t i = 0; i < FAN; i++) {
        dvec3 target = {i < 8 ? 0.9 : 1 + rng_between(&random, -1e-5, 2e-6), 0,
                        rng_between(&random, -0.5, 0.5)};
        kit_store(fan[i].toward, dvec3_normalize(dvec3_sub(affine_point(sheet, target), from)));
        fan[i].weight = 1;
    }
}

// A sum of one direction at one point has no earlier blocker to try.
TEST(remembered_blockers_change_no_ray) {
    scene s;
    kit k = kit_begin(&s);
    shape_plane(&k.shape, 1, 1);
    uint32_t mesh = kit_mesh(&k, 0), material = kit_material(&k, paint_grey(1), 1);
    dquat tilt = dquat_from_axis_angle(dvec3_normalize((dvec3){1, 2, 3}), 0.6);
    affine sheet = affine_from_trs((dvec3){3, 27, -9}, tilt, (dvec3){2, 1, 5});
    kit_place(&k, mesh, material, sheet);
    kit_place(&k, mesh, material, shape_at(0, -5, 0));
    scene_place(&s);
    failure why;
    summer *made = summer_create(test_device, &s, GNR_TRACER_AUTO, &why);
    assert_non_null(made);

    point_list p = {0};
    for (int copy = 0; copy < 2; copy++)
        add_point(&p, (dvec3){1.1, 0.3, 2.7}, (dvec3){0, 1, 0});
    sum_direction fan[FAN];
    aim_at_edge(&sheet, dvec3_from_doubles(p.positions), fan);
    sum_job job = {.point_count = 1, .sum_count = 1, .positions = p.positions, .normals = p.normals};
    job.results = &(sum_results){.totals = p.totals};
    uint32_t one = 1, all = FAN;
    float open = 0;
    for (uint32_t i = 0; i < FAN; i++) {
        job.sums = &(direction_sum){fan + i, &one, 1, false};
        assert_true(summer_run(made, &job, &why));
        open += p.totals[0];
    }
    assert_in_range(open, FAN / 16, FAN / 2);
    job.point_count = 2;
    job.sums = &(direction_sum){fan, &all, 1, false};
    assert_true(summer_run(made, &job, &why));
    assert_near(p.totals[0], open, 0);
    assert_near(p.totals[1], open, 0);
    summer_destroy(made);
    scene_free(&s);
}

static int open_cpu_device(void **state) {
    (void)state;
    reopen_cpu_device(1);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_any_length_keep_their_sums),
        cmocka_unit_test(points_on_a_slope_are_exact_in_any_unit),
        cmocka_unit_test(parts_that_lie_far_apart_are_each_exact),
        cmocka_unit_test(a_vast_triangle_lifts_only_the_points_on_it),
        cmocka_unit_test(points_far_outside_see_all_but_the_model),
        cmocka_unit_test(remembered_blockers_change_no_ray),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_cpu_device, close_test_device);
}
