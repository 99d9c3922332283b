// gnr_find_visibility against Embree, against rays in doubles, and in cases whose answers are plain.
#include "base/random.h"
#include "site.h"
#include "support/device.h"
#include "support/embree.h"
#include "support/scenes.h"

#define DIRECTIONS 60
#define HAIR 0.004 // An answer is judged only if turning its direction by this angle leaves it alone.

typedef struct query {
    uint32_t point_count, direction_count;
    dvec3 *points;
    const float *normals, *directions;
    bool were_floats;
} query;

static gnr_tracer tracer = GNR_TRACER_AUTO;

static gnr_study *study_of(gnr_scene *scene) {
    gnr_study_desc desc = gnr_default_study();
    desc.measures = GNR_MEASURE_VISIBILITY;
    desc.tracer = tracer;
    gnr_study *study = gnr_create_study(device, scene, &desc, error);
    assert_works(study);
    return study;
}

static gnr_visibility_desc describe(query q) {
    gnr_visibility_desc desc = gnr_default_visibility();
    desc.point_count = q.point_count;
    desc.direction_count = q.direction_count;
    desc.positions = &q.points->x;
    desc.normals = q.normals;
    desc.directions = q.directions;
    desc.were_floats = q.were_floats;
    return desc;
}

static float *find_shares(gnr_study *study, query q) {
    size_t count = (size_t)q.point_count * q.direction_count;
    gnr_visibility_desc desc = describe(q);
    desc.shares = memset(zeroed(count, sizeof(float)), 0x7f, count * sizeof(float));
    desc.is_visible = memset(zeroed(count, sizeof(bool)), 1, count);
    assert_works(gnr_find_visibility(study, &desc, error));
    for (size_t i = 0; i < count; i++)
        assert_true(desc.shares[i] >= 0 && desc.shares[i] <= 1 && desc.is_visible[i] == (desc.shares[i] > 0));
    free(desc.is_visible);
    return desc.shares;
}

static void store_floats(float *to, dvec3 v) {
    memcpy(to, (float[]){(float)v.x, (float)v.y, (float)v.z}, sizeof(float[3]));
}

// A zero normal is none.
static float share_at(gnr_study *study, dvec3 point, dvec3 normal, dvec3 toward) {
    float vectors[2][3];
    store_floats(vectors[0], normal);
    store_floats(vectors[1], toward);
    float *shares = find_shares(
        study, (query){1, 1, &point, dvec3_length(normal) > 0 ? vectors[0] : NULL, vectors[1], false});
    float share = *shares;
    free(shares);
    return share;
}

static const dvec3 none = {0, 0, 0};

static dvec3 toss_vector(rng *random) {
    dvec3 v = {rng_between(random, -1, 1), 0, 0};
    v.y = rng_between(random, -1, 1);
    v.z = rng_between(random, -1, 1);
    return v;
}

static float *toss_directions(rng *random, uint32_t count) {
    float *directions = zeroed(count, sizeof(float[3]));
    for (size_t i = 0; i < count; i++)
        store_floats(directions + 3 * i, dvec3_scale(toss_vector(random), i % 2 ? 1e-20 : 1e20));
    return directions;
}

// Number 0 is the direction itself, and 1 to 6 lie a hair from it.
static dvec3 nudged(const float *direction, int number) {
    double step[3] = {0, 0, 0};
    if (number > 0)
        step[number % 3] = number > 3 ? HAIR : -HAIR;
    return dvec3_add(dvec3_normalize(dvec3_from_floats(direction)), dvec3_from_doubles(step));
}

typedef double oracle(const void *user, uint32_t point, dvec3 toward);

static void assert_shares(gnr_study *study, query q, oracle *truth, const void *user) {
    float *shares = find_shares(study, q);
    size_t count = (size_t)q.point_count * q.direction_count, open = 0, blocked = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t point = (uint32_t)(i / q.direction_count);
        const float *direction = q.directions + 3 * (i % q.direction_count);
        double wanted = truth(user, point, nudged(direction, 0));
        bool agrees = fabs(shares[i] - wanted) < 1e-3, is_sure = true;
        for (int k = 1; k <= 6 && !agrees; k++)
            is_sure &= truth(user, point, nudged(direction, k)) == wanted;
        if (!agrees && is_sure)
            fail_msg("point %u has %g in direction %zu, and not %g", point, shares[i], i % q.direction_count,
                     wanted);
        open += agrees && wanted > 0;
        blocked += agrees && wanted == 0;
    }
    assert_true(open + blocked > count * 99 / 100 && open > count / 10 && blocked > count / 10);
    free(shares);
}

typedef struct hovering {
    embree e;
    query q;
} hovering;

static double embree_share(const void *user, uint32_t point, dvec3 toward) {
    const hovering *h = user;
    if (h->q.normals && dvec3_dot(dvec3_from_floats(h->q.normals + 3 * (size_t)point), toward) <= 0)
        return 0;
    return embree_light(&h->e, (sight_ray){.origin = h->q.points[point], .direction = toward}, INFINITY, 1,
                        EMBREE_MISS);
}

// A face of the cube of directions has more than one span of them.
TEST(points_in_the_air_match_embree) {
    gnr_load_desc load = gnr_default_load();
    load.reference = "orrery";
    gnr_scene *loaded = gnr_load_scene(&load, error);
    assert_works(loaded);
    scene plain = reference_named(load.reference);
    rng random = {1};
    dvec3 points[5];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = dvec3_add(toss_vector(&random), (dvec3){0, 1.5, 0});
    float *directions = toss_directions(&random, 7000), *normals = toss_directions(&random, COUNT_OF(points));
    hovering h = {embree_open(&plain, NULL, none), {COUNT_OF(points), 7000, points, NULL, directions, false}};
    gnr_study *study = study_of(loaded);
    assert_shares(study, h.q, embree_share, &h);
    h.q.normals = normals;
    assert_shares(study, h.q, embree_share, &h);
    gnr_destroy_study(study);
    gnr_destroy_scene(loaded);
    embree_close(&h.e);
    scene_free(&plain);
    free(directions);
    free(normals);
}

// A closed ring, with saddles, spikes and sharp grooves.
#define SIDES 10
#define ROUNDS 6
#define CORNERS (SIDES * ROUNDS)

typedef struct ring {
    float corners[CORNERS][3];
    uint32_t indices[2 * CORNERS][3];
    dvec3 points[3 * CORNERS]; // The corners, then the middles of edges, and then those of triangles.
    affine placement;
} ring;

static void make_ring(ring *r) {
    for (uint32_t i = 0; i < CORNERS; i++) {
        uint32_t side = i / ROUNDS, round = i % ROUNDS, next_side = (side + 1) % SIDES * ROUNDS;
        double around = 2 * PI * side / SIDES, within = 2 * PI * round / ROUNDS;
        double thickness = round == 0 && side % 2 ? 6 : 0.4, radius = 1 + thickness * cos(within);
        store_floats(r->corners[i],
                     (dvec3){radius * cos(around), thickness * sin(within), radius * sin(around)});
        uint32_t above = side * ROUNDS + (round + 1) % ROUNDS, beside = next_side + round;
        uint32_t across = next_side + (round + 1) % ROUNDS;
        memcpy(r->indices[2 * (size_t)i], (uint32_t[]){i, above, across, i, across, beside},
               sizeof(uint32_t[6]));
    }
    for (size_t i = 0; i < CORNERS; i++) {
        dvec3 sum = none;
        for (size_t k = 0; k < 3; k++) {
            sum = dvec3_add(sum, dvec3_from_floats(r->corners[r->indices[2 * i][k]]));
            r->points[k * CORNERS + i] = dvec3_scale(sum, 1.0 / (double)(k + 1));
        }
    }
}

// A ray into a closed body meets its far side. This is Moller and Trumbore's test, in the ring's own space.
static double ring_share(const void *user, uint32_t point, dvec3 toward) {
    const ring *r = user;
    affine back = affine_inverse(&r->placement);
    toward = dvec3_normalize(affine_direction(&back, toward));
    for (size_t i = 0; i < COUNT_OF(r->indices); i++) {
        dvec3 first = dvec3_from_floats(r->corners[r->indices[i][0]]);
        dvec3 a = dvec3_sub(dvec3_from_floats(r->corners[r->indices[i][1]]), first);
        dvec3 b = dvec3_sub(dvec3_from_floats(r->corners[r->indices[i][2]]), first);
        dvec3 normal = dvec3_cross(a, b), offset = dvec3_sub(r->points[point], first),
              moment = dvec3_cross(offset, toward);
        double facing = -dvec3_dot(normal, toward), u = dvec3_dot(b, moment) / facing,
               v = -dvec3_dot(a, moment) / facing;
        if (u >= 0 && v >= 0 && u + v <= 1 && dvec3_dot(offset, normal) / facing > 1e-9)
            return 0;
    }
    return 1;
}

static uint32_t add_material(gnr_scene *scene, bool is_double_sided, float alpha) {
    gnr_material_desc desc = gnr_default_material();
    desc.double_sided = is_double_sided;
    desc.base_color[3] = alpha;
    desc.alpha_mode = alpha < 1 ? GNR_ALPHA_BLEND : GNR_ALPHA_OPAQUE;
    uint32_t index;
    assert_works(gnr_add_material(scene, &desc, &index, error));
    return index;
}

static gnr_scene *ring_scene(const ring *r, bool is_double_sided) {
    gnr_scene *scene = box_scene(0, affine_identity());
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = CORNERS;
    mesh.triangle_count = 2 * CORNERS;
    mesh.positions = (const float *)r->corners;
    mesh.indices = (const uint32_t *)r->indices;
    gnr_instance_desc instance = gnr_default_instance();
    instance.material = add_material(scene, is_double_sided, 1);
    memcpy(instance.world_from_object, r->placement.m, sizeof r->placement.m);
    uint32_t index;
    assert_works(gnr_add_mesh(scene, &mesh, &instance.mesh, error) &&
                 gnr_add_instance(scene, &instance, &index, error));
    return scene;
}

TEST(points_on_a_body_neither_shadow_themselves_nor_see_through_it) {
    const struct {
        dvec3 place;
        double scale, noise; // A negative scale mirrors it.
        bool is_double_sided, are_floats;
    } cases[] = {{{0, 0, 0}, 1, 0, false, false},
                 {{0, 0, 0}, -0.001, 0, true, true},
                 {{512345.678, 321.9, -5412345.678}, -30, 0, false, false},
                 {{700, 0, -300}, 10, 0, true, true},
                 {{0, 0, 0}, 1, 1e-6, false, true}};
    rng random = {2};
    float *directions = toss_directions(&random, DIRECTIONS);
    ring r;
    make_ring(&r);
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        double scale = cases[c].scale;
        r.placement = affine_from_trs(cases[c].place,
                                      dquat_from_axis_angle(dvec3_normalize((dvec3){1, 2, 3}), (double)c),
                                      (dvec3){scale, scale, scale});
        dvec3 points[COUNT_OF(r.points)];
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            dvec3 p = dvec3_add(affine_point(&r.placement, r.points[i]),
                                dvec3_scale(toss_vector(&random), cases[c].noise));
            points[i] = cases[c].are_floats ? (dvec3){(float)p.x, (float)p.y, (float)p.z} : p;
        }
        gnr_scene *scene = ring_scene(&r, cases[c].is_double_sided);
        gnr_study *study = study_of(scene);
        assert_shares(study,
                      (query){COUNT_OF(points), DIRECTIONS, points, NULL, directions, cases[c].are_floats},
                      ring_share, &r);
        gnr_destroy_study(study);
        gnr_destroy_scene(scene);
    }
    free(directions);
}

// The box's faces look inward, and its corners are 3 apart, so a point may stray by about 1e-5.
TEST(a_point_lies_on_the_side_that_its_normal_or_a_camera_would_choose) {
    gnr_scene *scene = box_scene(BOX_COURTYARD, sized(1, 1, 1));
    gnr_study *study = study_of(scene);
    const dvec3 corner = {1, 0, 1}, out_of_corner = {-1, 2, -1};
    assert_true(share_at(study, corner, none, out_of_corner) == 1 &&
                share_at(study, corner, none, EAST) == 0);
    for (int i = -1; i <= 1; i++) {
        dvec3 p = {0.1, 6e-6 * i, 0.2};
        assert_true(share_at(study, p, none, UP) == 1 && share_at(study, p, none, DOWN) == 0);
        assert_true(share_at(study, p, UP, UP) == 1 && share_at(study, p, UP, DOWN) == 0);
        assert_true(share_at(study, p, DOWN, UP) == 0 && share_at(study, p, DOWN, DOWN) == 1);
    }
    const dvec3 bent = {1, -0.2, 0};
    assert_true(share_at(study, none, bent, (dvec3){1, 2, 0}) == 1 && share_at(study, none, bent, UP) == 0);
    const dvec3 beneath = {0.1, -3e-5, 0.2};
    assert_true(share_at(study, beneath, none, UP) == 0 && share_at(study, beneath, none, DOWN) == 1);

    // The study follows its scene. A double-sided roof has both sides.
    assert_true(share_at(study, none, none, UP) == 1);
    add_box(scene, BOX_ROOF, add_material(scene, true, 1), sized(9, 2, 9));
    const dvec3 on_roof = {5, 2, 5};
    assert_true(share_at(study, none, none, UP) == 0);
    assert_true(share_at(study, on_roof, none, UP) == 1 && share_at(study, on_roof, none, DOWN) == 1);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(the_foot_of_a_box_sees_past_the_ground_that_it_stands_on) {
    for (int is_double_sided = 0; is_double_sided < 2; is_double_sided++) {
        gnr_scene *scene = box_scene(BOX_FLOOR, sized(9, 1, 9));
        // Its walls look inward, and its floor lies back to back with the ground.
        affine upturned = sized(1, -1, 1);
        upturned.m[1][3] = 1;
        add_box(scene, BOX_LONG_WALLS | BOX_END_WALLS, add_material(scene, is_double_sided, 1), upturned);
        add_box(scene, BOX_ROOF, GNR_NONE, sized(1, 1e-30, 1));
        gnr_study *study = study_of(scene);
        const dvec3 foot = {1, 0, 1};
        assert_true(share_at(study, foot, none, (dvec3){-1, 2, -1}) == 1);
        assert_true(share_at(study, foot, none, (dvec3){-2, 0.1, -1}) == 0);
        assert_true(share_at(study, foot, none, (dvec3){1, 0.1, -1}) == (is_double_sided ? 1 : 0));
        gnr_destroy_study(study);
        gnr_destroy_scene(scene);
    }
}

// The slab is far thinner than a point may stray on it, and far thicker than its own rounding.
TEST(a_thin_slab_keeps_its_sides_and_a_vast_ground_does_not_blur_a_small_box) {
    gnr_scene *scene = box_scene(BOX_FLOOR, sized(2000, 1, 2000));
    uint32_t material = add_material(scene, true, 1);
    affine slab = sized(1, 1e-4, 1), small = sized(0.01, 0.01, 0.01);
    slab.m[1][3] = 1;
    small.m[1][3] = 2;
    add_box(scene, BOX_SEALED, material, slab);
    add_box(scene, BOX_SEALED, material, small);
    gnr_study *study = study_of(scene);
    const dvec3 under = {0.5, 1 - 1e-5, 0.5}, over = {0.5, 1 + 1.1e-4, 0.5}, within = {0, 2.009, 0};
    assert_true(share_at(study, under, none, UP) == 0 && share_at(study, over, none, UP) == 1);
    assert_true(share_at(study, within, none, UP) == 0);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

// The sliver is rounded far more than the small triangle, which lies in its box and its plane. The direction
// leaves the plane's front, though the axis that is nearest to it does not.
TEST(a_sliver_beside_a_point_does_not_push_it_through_its_own_triangle) {
    const float corners[][3] = {{0, 0, 0},   {0.1f, 0, 0}, {0, 0, -0.1f},
                                {-9, 0, -8}, {9, 0, 10},   {9, 0, 9.9f}};
    gnr_scene *scene = box_scene(0, affine_identity());
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = 6;
    mesh.triangle_count = 2;
    mesh.positions = (const float *)corners;
    mesh.indices = (uint32_t[]){0, 1, 2, 3, 4, 5};
    gnr_instance_desc instance = gnr_default_instance();
    affine tilt = affine_from_trs(none, dquat_from_axis_angle(EAST, -0.2), (dvec3){1, 1, 1});
    memcpy(instance.world_from_object, tilt.m, sizeof tilt.m);
    assert_works(gnr_add_mesh(scene, &mesh, &instance.mesh, error) &&
                 gnr_add_instance(scene, &instance, NULL, error));
    gnr_study *study = study_of(scene);
    dvec3 p = affine_point(&tilt, (dvec3){0.03, 0, -0.03});
    assert_true(share_at(study, p, none, (dvec3){0, 0.9, 1}) == 1);
    assert_true(share_at(study, p, none, DOWN) == 0);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(glass_passes_its_share_but_does_not_dim_its_own_points) {
    gnr_scene *scene = box_scene(0, affine_identity());
    uint32_t glass = add_material(scene, true, 0.25f);
    add_box(scene, BOX_ROOF, glass, sized(1, 1, 1));
    add_box(scene, BOX_ROOF, glass, sized(1, 2, 1));
    gnr_study *study = study_of(scene);
    for (int y = 0; y <= 2; y++)
        assert_near(share_at(study, (dvec3){0.1, y, 0.3}, none, UP), pow(0.75, 2 - y), 0.005);
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

TEST(every_tracer_gives_those_answers) {
    gnr_device_info info = gnr_default_device_info();
    assert_works(gnr_get_device_info(device, &info, error));
    for (tracer = GNR_TRACER_QUERY; tracer <= GNR_TRACER_PIPELINE; tracer++)
        if (tracer == GNR_TRACER_QUERY ? info.has_query : info.has_pipeline)
            points_on_a_body_neither_shadow_themselves_nor_see_through_it(state);
    tracer = GNR_TRACER_BEAM;
    points_on_a_body_neither_shadow_themselves_nor_see_through_it(state);
    tracer = GNR_TRACER_AUTO;
}

typedef struct watcher {
    double done, limit;
} watcher;

static bool watch(void *user, double done) {
    watcher *w = user;
    assert_true(done >= w->done - 1e-9 && done <= 1);
    w->done = done;
    return done < w->limit;
}

// The first has more than one slice of points, and the second more than one block of a face's directions.
TEST(long_lists_keep_their_order_and_can_be_stopped) {
    gnr_scene *scene = box_scene(0, affine_identity());
    add_box(scene, BOX_ROOF, add_material(scene, true, 1), sized(1, 1, 1));
    gnr_study *study = study_of(scene);
    const uint32_t counts[][2] = {{140000, 2}, {3, 40000}};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        float *directions = zeroed(counts[c][1], sizeof(float[3]));
        query q = {counts[c][0], counts[c][1], zeroed(counts[c][0], sizeof(dvec3)), NULL, directions, false};
        for (uint32_t i = 0; i < q.point_count; i++)
            q.points[i] = (dvec3){0, i % 13 == 1, 0};
        for (size_t i = 0; i < q.direction_count; i++)
            store_floats(directions + 3 * i, (dvec3){0.3 + 1e-5 * (double)i, i % 11 == 1 ? -1 : 1, 0});
        float *shares = find_shares(study, q);
        for (size_t i = 0; i < (size_t)q.point_count * q.direction_count; i++)
            assert_true(shares[i] ==
                        (i / q.direction_count % 13 == 1 || i % q.direction_count % 11 == 1 ? 1 : 0));
        gnr_visibility_desc desc = describe(q);
        desc.shares = shares;
        desc.progress = watch;
        desc.user = &(watcher){0, 0.4};
        assert_false(gnr_find_visibility(study, &desc, error));
        assert_non_null(strstr(error, "cancelled"));
        free(shares);
        free(directions);
        free(q.points);
    }
    gnr_destroy_study(study);
    gnr_destroy_scene(scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_in_the_air_match_embree),
        cmocka_unit_test(points_on_a_body_neither_shadow_themselves_nor_see_through_it),
        cmocka_unit_test(a_point_lies_on_the_side_that_its_normal_or_a_camera_would_choose),
        cmocka_unit_test(the_foot_of_a_box_sees_past_the_ground_that_it_stands_on),
        cmocka_unit_test(a_thin_slab_keeps_its_sides_and_a_vast_ground_does_not_blur_a_small_box),
        cmocka_unit_test(a_sliver_beside_a_point_does_not_push_it_through_its_own_triangle),
        cmocka_unit_test(glass_passes_its_share_but_does_not_dim_its_own_points),
        cmocka_unit_test(long_lists_keep_their_order_and_can_be_stopped),
    };
    const struct CMUnitTest vulkan_tests[] = {cmocka_unit_test(every_tracer_gives_those_answers)};
    return cmocka_run_group_tests(tests, site_open_device, site_close_device) +
           run_unless_cpu(vulkan_tests, site_open_device, site_close_device);
}
