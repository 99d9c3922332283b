// Grids have the cells that an architect would draw, and their sensors lie on the surfaces.
#include "base/random.h"
#include "gltf/expect.h"
#include "scene/shapes.h"
#include "study/sensors/grid/grid.h"

typedef struct survey {
    sensor_grid *grid;
    uint32_t count;
    dvec3 *positions;
    vec3 *normals;
    float *areas;
    uint32_t *surfaces;
    double area;
} survey;

static scene built;
static survey got;
static failure why;

static void forget_survey(void) {
    grid_destroy(got.grid);
    free(got.positions);
    free(got.normals);
    free(got.areas);
    free(got.surfaces);
    got = (survey){0};
}

static int clear(void **state) {
    (void)state;
    forget_survey();
    scene_free(&built);
    return 0;
}

static gnr_grid_desc spaced(double spacing) {
    return (gnr_grid_desc){.spacing = spacing, .plane_height = NAN, .threads = 1};
}

static void take_survey(scene *s, gnr_grid_desc desc) {
    forget_survey();
    got.grid = grid_create(s, &desc, &why);
    if (!got.grid)
        fail_msg("%s", why.message);
    got.count = grid_count(got.grid);
    got.positions = zeroed(got.count, sizeof *got.positions);
    got.normals = zeroed(got.count, sizeof *got.normals);
    got.areas = zeroed(got.count, sizeof *got.areas);
    got.surfaces = zeroed(got.count, sizeof *got.surfaces);
    gnr_sensor_range all = {0,         0,           got.count, (double *)got.positions, (float *)got.normals,
                            got.areas, got.surfaces};
    assert_true(grid_read(got.grid, &all, &why));
    for (uint32_t i = 0; i < got.count; i++)
        got.area += got.areas[i];
}

static void expect_no_grid(scene *s, gnr_grid_desc desc, const char *cause) {
    assert_null(grid_create(s, &desc, &why));
    if (!strstr(why.message, cause))
        fail_msg("wanted '%s', but got '%s'", cause, why.message);
}

static dvec3 normal_at(uint32_t sensor) {
    return (dvec3){got.normals[sensor].x, got.normals[sensor].y, got.normals[sensor].z};
}

static double distance(dvec3 a, dvec3 b) {
    return dvec3_length(dvec3_sub(a, b));
}

static void place_mesh(uint32_t mesh, affine world_from_mesh) {
    assert_true(built.material_count > 0 || scene_add_material(&built));
    assert_non_null(scene_add_node(&built, SCENE_NONE, world_from_mesh));
    assert_non_null(scene_add_instance(&built, mesh, 0, built.node_count - 1));
    scene_place(&built);
}

static void place(shape_builder *b, affine world_from_mesh) {
    place_mesh(shape_finish(b, &built, SHAPE_NORMALS | SHAPE_UVS), world_from_mesh);
}

static affine turned(dvec3 position, double yaw, double pitch, dvec3 scale) {
    affine turn = affine_from_trs(position, dquat_from_axis_angle((dvec3){0, 1, 0}, yaw), (dvec3){1, 1, 1});
    affine tilt = affine_from_trs((dvec3){0, 0, 0}, dquat_from_axis_angle((dvec3){1, 0, 0}, pitch), scale);
    return affine_multiply(&turn, &tilt);
}

// A rectangle that faces up, from (x, z) and in `cuts` by `cuts` quads that share no vertex.
static void add_floor(shape_builder *b, double x, double z, double width, double depth, int cuts) {
    for (int i = 0; i < cuts * cuts; i++) {
        int column = i % cuts, row = i / cuts;
        double x0 = x + width * column / cuts, x1 = x + width * (column + 1) / cuts;
        double z0 = z + depth * row / cuts, z1 = z + depth * (row + 1) / cuts;
        shape_polygon(b, (dvec3[]){{x0, 0, z0}, {x0, 0, z1}, {x1, 0, z1}, {x1, 0, z0}}, 4);
    }
}

// It is 20 by 20 in plan.
static void add_terrain(shape_builder *b, uint32_t cuts, double height) {
    uint32_t first = b->vertex_count;
    for (uint32_t row = 0; row <= cuts; row++) {
        for (uint32_t column = 0; column <= cuts; column++) {
            double x = 20.0 * column / cuts, z = 20.0 * row / cuts;
            shape_add_vertex(
                b, (shape_vertex){{x, height * sin(x / 3 + 1) * cos(z / 4), z}, .normal = {0, 1, 0}});
        }
    }
    shape_add_grid(b, first, cuts + 1, cuts + 1);
}

// Each of the 10 by 10 cells of a floor must have one sensor, at its centre.
static void expect_centres(const affine *world_from_floor, uint32_t count, double tolerance) {
    affine floor_from_world = affine_inverse(world_from_floor);
    bool is_taken[10][10] = {0};
    assert_int_equal(got.count, count);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 p = affine_point(&floor_from_world, got.positions[i]);
        assert_true(p.x > 0 && p.x < 10 && p.z > 0 && p.z < 10 && !is_taken[(int)p.x][(int)p.z]);
        is_taken[(int)p.x][(int)p.z] = true;
        assert_near(distance(p, (dvec3){floor(p.x) + 0.5, 0, floor(p.z) + 0.5}), 0, tolerance);
        assert_near(distance(normal_at(i), affine_column(world_from_floor, 1)), 0, 1e-4);
        assert_near(got.areas[i], 1, 1e-5);
    }
}

TEST(a_square_has_whole_cells_however_it_is_cut_turned_or_placed) {
    const int cuts[] = {1, 7, 100};
    const double pitches[] = {0, 0.6, PI / 2, PI};
    for (int i = 0; i < 12; i++) {
        affine pose = turned((dvec3){3, 1, -2}, i < 3 ? 0 : 0.4 * i, pitches[i / 3], (dvec3){1, 1, 1});
        bool is_baked = i % 2;
        shape_builder b = shape_begin();
        b.mesh_from_shape = is_baked ? pose : affine_identity();
        add_floor(&b, 0, 0, 10, 10, cuts[i % 3]);
        affine map = shape_at(651234.567, 88.25, -5412345.678), whole = affine_multiply(&map, &pose);
        clear(NULL);
        built.origin = (dvec3){1000, 0, 0};
        place(&b, is_baked ? map : whole);
        take_survey(&built, spaced(1));
        expect_centres(&whole, 100, cuts[i % 3] == 1 && !is_baked ? 1e-8 : 1e-5);
    }
}

TEST(a_hole_along_the_cells_leaves_no_sliver_and_any_other_keeps_its_sensors_out) {
    const double holes[][2] = {{2, 7}, {2.3, 2.8}, {2.45, 6.9}};
    for (int i = 0; i < 3; i++) {
        double lo = holes[i][0], hi = holes[i][1], lines[] = {0, lo, hi, 10};
        affine pose = turned((dvec3){30, 5, 70}, 0.7, 0, (dvec3){1, 1, 1});
        shape_builder b = shape_begin();
        b.mesh_from_shape = pose;
        for (int k = 0; k < 9; k++)
            if (k != 4)
                add_floor(&b, lines[k % 3], lines[k / 3], lines[k % 3 + 1] - lines[k % 3],
                          lines[k / 3 + 1] - lines[k / 3], 1);
        clear(NULL);
        place(&b, affine_identity());
        take_survey(&built, spaced(1));
        assert_int_equal(got.count, ((uint32_t[]){75, 100, 91})[i]);
        assert_near(got.area, 100 - (hi - lo) * (hi - lo), 1e-3);
        affine floor_from_world = affine_inverse(&pose);
        for (uint32_t k = 0; k < got.count; k++) {
            dvec3 p = affine_point(&floor_from_world, got.positions[k]);
            assert_false(p.x > lo && p.x < hi && p.z > lo && p.z < hi);
        }
    }
}

TEST(a_repeated_face_counts_once_and_its_twin_has_sensors_of_its_own) {
    shape_builder b = shape_begin();
    add_floor(&b, 0, 0, 10, 10, 3);
    add_floor(&b, 0, 0, 10, 10, 3);
    b.mesh_from_shape = (affine){{{0, 0, 1, 0}, {0, -1, 0, 0}, {1, 0, 0, 0}}};
    add_floor(&b, 0, 0, 10, 10, 3);
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    assert_int_equal(got.count, 200);
    assert_near(got.area, 200, 1e-4);
}

TEST(fine_triangles_with_map_coordinates_in_their_floats_keep_their_area) {
    shape_builder b = shape_begin();
    add_floor(&b, 5e5, 5e6, 200.5, 0.5, 1);
    for (int i = 0; i < 401; i++)
        add_floor(&b, 5e5 + i / 2.0, 5e6 + 0.5, 0.5, 99.5, 1);
    place(&b, affine_identity());
    take_survey(&built, spaced(100));
    assert_int_equal(got.count, 2);
    assert_near(got.area, 20050, 0.1);
}

TEST(the_cells_are_centred_on_a_face_and_a_small_face_gets_one) {
    shape_builder b = shape_begin();
    add_floor(&b, 0, 0, 3.1, 1, 1);
    for (int i = 0; i < 5; i++)
        add_floor(&b, 1.7 * i, 5, 0.6, 0.6, 1);
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    assert_int_equal(got.count, 9);
    for (int i = 0; i < 4; i++)
        assert_near(got.areas[i], i % 3 ? 1 : 0.55, 1e-6);
    for (int i = 0; i < 5; i++)
        assert_near(distance(got.positions[4 + i], (dvec3){1.7 * i + 0.3, 0, 5.3}), 0, 1e-6);
    take_survey(&built, spaced(1e15));
    assert_int_equal(got.count, 1);
    assert_near(got.area, 4.9, 1e-5);
}

TEST(each_slope_of_a_low_roof_has_its_own_rows) {
    shape_builder b = shape_begin();
    affine slopes[] = {turned((dvec3){0, 0, 0}, 0.5, 0.1, (dvec3){1, 1, 1}),
                       turned((dvec3){10 * cos(0.5), 0, -10 * sin(0.5)}, 0.5 + PI, 0.1, (dvec3){1, 1, 1})};
    for (int i = 0; i < 2; i++) {
        b.mesh_from_shape = slopes[i];
        add_floor(&b, 0, 0, 10, 10, 2);
    }
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    assert_int_equal(got.count, 200);
    got.count = 100;
    expect_centres(&slopes[0], 100, 1e-5);
}

TEST(a_curved_surfaces_count_follows_its_area_and_not_its_triangles) {
    for (uint32_t cuts = 6; cuts < 200; cuts *= 3) {
        shape_builder b = shape_begin();
        add_terrain(&b, cuts, 1.5);
        clear(NULL);
        place(&b, affine_identity());
        take_survey(&built, spaced(1));
        assert_int_equal(got.count, 400);
        for (uint32_t i = 0; i < got.count; i++)
            assert_near(fmod(got.positions[i].x, 1) + fmod(got.positions[i].z, 1), 1, 1e-6);

        shape_sphere(&b, 10, 2 * cuts + 12, cuts + 6);
        clear(NULL);
        place(&b, affine_identity());
        take_survey(&built, spaced(1));
        assert_near(got.count / got.area, 1.1, 0.3);
    }
}

TEST(leaves_that_share_a_cell_and_face_alike_share_a_sensor) {
    rng random = {5};
    shape_builder b = shape_begin();
    for (int i = 0; i < 3000; i++) {
        dvec3 at = {rng_between(&random, 0, 5), rng_between(&random, 0, 5), rng_between(&random, 0, 5)};
        affine pose = turned(at, rng_between(&random, 0, 7), rng_between(&random, 0, 7), (dvec3){1, 1, 1});
        affine spin = shape_placed((dvec3){0, 0, 0}, i, 1);
        b.mesh_from_shape = affine_multiply(&pose, &spin);
        shape_plane(&b, 0.4, 0.25);
    }
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    assert_near(got.area, 1200, 0.01);
    assert_in_range(got.count, 6 * 25 * 2, 1200); // Each side has 25 columns of two layers or more.
}

TEST(curved_floors_above_one_another_keep_their_own_sensors) {
    shape_builder b = shape_begin();
    for (int i = 0; i < 3; i++) {
        b.mesh_from_shape = shape_at(0, 2 * i, 0);
        add_terrain(&b, 30, 1);
    }
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    assert_int_equal(got.count, 1200);
}

static void build_jumble(rng *random) {
    shape_builder b = shape_begin();
    for (uint32_t mesh = 0; mesh < 4; mesh++) {
        b.mesh_from_shape =
            turned((dvec3){0, 0, 0}, rng_between(random, 0, 6), rng_below(random, 2), (dvec3){1, 1, 1});
        if (mesh == 0)
            shape_box(&b, (dvec3){0, 0, 0},
                      (dvec3){rng_between(random, 0.1, 9), 2, rng_between(random, 1, 9)});
        if (mesh == 1)
            shape_sphere(&b, rng_between(random, 0.2, 3), 12, 7);
        if (mesh == 2)
            shape_cylinder(&b, rng_between(random, 0.2, 3), 4, 3 + rng_below(random, 30));
        for (int i = 0; mesh == 3 && i < 60; i++) {
            dvec3 corners[3];
            double size = pow(10, rng_between(random, -1.5, 0.5));
            for (int k = 0; k < 3; k++)
                corners[k] = (dvec3){i % 4 + rng_between(random, 0, size),
                                     i % 3 + rng_between(random, 0, size), rng_between(random, 0, size)};
            shape_polygon(&b, corners, 3);
        }
        dvec3 scale = {rng_below(random, 2) ? 1 : -1.3, rng_between(random, 0.5, 2), 1};
        double pitch = rng_below(random, 2) * rng_between(random, 0, 6);
        assert_int_equal(shape_finish(&b, &built, SHAPE_NORMALS), mesh);
        for (int copy = 0; copy < 2; copy++)
            place_mesh(mesh, turned((dvec3){4e5 + 30 * copy, 0, 5e6 + 30 * mesh}, rng_between(random, 0, 6),
                                    pitch, scale));
    }
}

static dvec3 area_vector(const dvec3 *corners, uint32_t count) {
    dvec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++)
        sum = dvec3_add(
            sum, dvec3_cross(dvec3_sub(corners[i - 1], corners[0]), dvec3_sub(corners[i], corners[0])));
    return dvec3_scale(sum, 0.5);
}

static bool polygon_holds(const dvec3 *corners, uint32_t count, dvec3 normal, dvec3 point) {
    bool holds = fabs(dvec3_dot(normal, dvec3_sub(point, corners[0]))) < 1e-6;
    for (uint32_t i = 0; i < count && holds; i++) {
        dvec3 edge = dvec3_sub(corners[(i + 1) % count], corners[i]);
        holds = dvec3_dot(dvec3_cross(edge, dvec3_sub(point, corners[i])), normal) > -1e-7;
    }
    return holds;
}

// Gives the corners in the world, counter-clockwise from the front.
static void world_triangle(const scene_instance *instance, uint32_t triangle, dvec3 corners[3]) {
    const affine *a = &built.nodes[instance->node].world_from_node;
    const scene_mesh *mesh = &built.meshes[instance->mesh];
    for (uint32_t k = 0; k < 3; k++) {
        size_t vertex = mesh->indices[3 * triangle + (affine_determinant(a) < 0 ? 2 - k : k)];
        corners[k] = affine_point(a, dvec3_from_floats(mesh->positions + 3 * vertex));
    }
}

static double true_area(void) {
    double area = 0;
    dvec3 corners[3];
    for (const scene_instance *i = built.instances; i < built.instances + built.instance_count; i++) {
        for (uint32_t t = 0; t < built.meshes[i->mesh].triangle_count; t++) {
            world_triangle(i, t, corners);
            area += dvec3_length(area_vector(corners, 3));
        }
    }
    return area;
}

static bool is_on_a_front(uint32_t sensor, const scene_instance *instance) {
    dvec3 corners[3];
    for (uint32_t t = 0; t < built.meshes[instance->mesh].triangle_count; t++) {
        world_triangle(instance, t, corners);
        dvec3 normal = dvec3_normalize(area_vector(corners, 3));
        if (distance(normal, normal_at(sensor)) < 1e-5 &&
            polygon_holds(corners, 3, normal, got.positions[sensor]))
            return true;
    }
    return false;
}

typedef struct tally {
    double area;
    uint32_t instance;
    bool holds_sensor;
} tally;

static bool tally_piece(void *user, const sensor_piece *p) {
    tally *t = (tally *)user + p->sensor;
    t->area += dvec3_dot(area_vector(p->corners, p->corner_count), p->normal);
    t->instance = p->instance;
    t->holds_sensor |= polygon_holds(p->corners, p->corner_count, p->normal, got.positions[p->sensor]);
    return true;
}

static void expect_sound_grid(uint32_t stride) {
    assert_near(got.area / true_area(), 1, 1e-5);
    tally *tallies = zeroed(got.count, sizeof *tallies);
    assert_true(grid_walk_pieces(got.grid, 0, got.count, tally_piece, tallies, &why));
    for (uint32_t i = 0; i < got.count; i += stride) {
        assert_near(tallies[i].area, got.areas[i], 1e-5 * got.areas[i] + 1e-8);
        assert_true(tallies[i].holds_sensor && grid_covers_instance(got.grid, &built, tallies[i].instance));
        assert_true(is_on_a_front(i, &built.instances[tallies[i].instance]));
    }
    free(tallies);
}

TEST(any_sensor_is_on_its_cell_and_on_a_front_and_the_areas_add_up) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        rng random = {seed};
        clear(NULL);
        build_jumble(&random);
        take_survey(&built, spaced(pow(10, rng_between(&random, -0.4, 0.7))));
        expect_sound_grid(1);
    }
}

TEST(a_crowd_shares_its_cells_and_keeps_each_copys_own_place_and_area) {
    rng random = {1};
    shape_builder b = shape_begin();
    shape_sphere(&b, 1, 16, 10);
    uint32_t mesh = shape_finish(&b, &built, 0);
    for (int i = 0; i < 100; i++) {
        double size = rng_between(&random, 1, 1.2);
        place_mesh(mesh,
                   turned((dvec3){3 * i, 0, 0}, i, rng_between(&random, 0, 0.01), (dvec3){size, size, size}));
    }
    take_survey(&built, spaced(0.7));
    assert_true(got.grid->layouts.count <= 6);
    expect_sound_grid(7);
}

TEST(any_range_on_any_threads_is_a_part_of_the_whole) {
    rng random = {3};
    build_jumble(&random);
    shape_builder b = shape_begin();
    add_terrain(&b, 40, 6);
    add_floor(&b, 0, 30, 50, 10, 1);
    place(&b, affine_identity());
    gnr_grid_desc desc = spaced(0.12);
    take_survey(&built, desc);
    assert_true(got.count > 70000);
    assert_near(got.area / true_area(), 1, 1e-5);
    desc.threads = 3;
    sensor_grid *other = grid_create(&built, &desc, &why);
    assert_int_equal(grid_count(other), got.count);
    dvec3 *positions = zeroed(got.count, sizeof *positions);
    for (uint32_t first = 0, count = 40000; first < got.count;
         first += count, count = rng_below(&random, 3000)) {
        count = count < got.count - first ? count : got.count - first;
        gnr_sensor_range range = {.first = first, .count = count, .positions = (double *)(positions + first)};
        assert_true(grid_read(other, &range, &why));
    }
    assert_memory_equal(positions, got.positions, got.count * sizeof *positions);
    free(positions);
    grid_destroy(other);
}

TEST(sensors_face_as_the_normals_do_where_the_winding_disagrees) {
    shape_builder b = shape_begin();
    add_floor(&b, 0, 0, 10, 10, 2);
    for (int i = 0; i < 3; i++) {
        uint32_t *corners = b.indices + 6 * (size_t)i, first = corners[0];
        corners[0] = corners[1];
        corners[1] = first;
    }
    place(&b, affine_identity());
    take_survey(&built, spaced(1));
    affine level = affine_identity();
    expect_centres(&level, 100, 1e-9);
}

TEST(the_clear_part_of_a_cut_out_has_no_sensors) {
    shape_builder b = shape_begin();
    shape_plane(&b, 5, 5);
    place(&b, affine_identity());
    scene_image *image = scene_add_image(&built);
    *image = (scene_image){4, 1, zeroed(4, 4)};
    image->pixels[3] = 255;
    built.materials->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    built.materials->alpha = SCENE_ALPHA_MASK;
    take_survey(&built, spaced(1));
    assert_int_equal(got.count, 30);
    assert_near(got.area, 25, 0.5);
    for (uint32_t i = 0; i < got.count; i++)
        assert_true(got.positions[i].x < -2.5);
    built.materials->base_color[3] = 0;
    expect_no_grid(&built, spaced(1), "no surface");
}

TEST(a_level_plane_spans_the_surfaces) {
    shape_builder b = shape_begin();
    shape_box(&b, (dvec3){0, 0, 0}, (dvec3){1, 9, 1});
    place(&b, shape_at(5e5, 0, 4e6));
    place_mesh(0, shape_at(5e5 + 9, 0, 4e6 + 9));
    gnr_grid_desc desc = spaced(1);
    desc.plane_height = 1.5;
    take_survey(&built, desc);
    affine level = shape_at(5e5, 1.5, 4e6);
    expect_centres(&level, 100, 1e-9);
    assert_false(grid_covers_instance(got.grid, &built, 0));
}

TEST(too_fine_a_spacing_is_refused_from_the_area) {
    shape_builder b = shape_begin();
    add_floor(&b, 0, 0, 1e5, 1e5, 1);
    place(&b, affine_identity());
    expect_no_grid(&built, spaced(0.5), "about 4e+10 sensors");
    expect_no_grid(&built, spaced(1e-300), "millimetres");
}

// Lists each sensor's surface, and expects this text.
static void expect_surfaces(scene *s, const char *first, const char *second, const char *expected) {
    gnr_grid_desc desc = spaced(2);
    desc.names = (const char *[]){first, second};
    desc.name_count = (uint32_t)(first != NULL) + (second != NULL);
    take_survey(s, desc);
    char text[200] = "";
    for (uint32_t i = 0; i < got.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s%u:%s", i ? " " : "", got.surfaces[i],
                 got.grid->surface_names.at[got.surfaces[i]]);
    assert_string_equal(text, expected);
}

TEST(names_choose_nodes_meshes_and_materials_and_name_the_surfaces) {
    start_test(NULL);
    set("materials", "[{'name':'Slate'},{}]");
    set("meshes", "[{'primitives':[{'attributes':{'POSITION':0}}]},"
                  "{'name':'Pane','primitives':[{'attributes':{'POSITION':0},'material':0},"
                  "{'attributes':{'POSITION':0},'material':1}]},"
                  "{'name':'Wire','primitives':[{'attributes':{'POSITION':0},'mode':2}]}]");
    set("nodes", "[{'name':'House','children':[1,2,3]},{'name':'Roof 1','mesh':0},{'mesh':1},{'mesh':0},"
                 "{'mesh':0},{'name':'Roof 2','mesh':0},{'mesh':2},{'name':'Roof 1','mesh':0},"
                 "{'name':'Gone','mesh':0,'scale':[0,0,0]}]");
    set("scenes", "[{'nodes':[0,4,5,6,7,8]}]");
    scene *s = load();
    expect_surfaces(s, NULL, NULL, "0:Roof 1 1:Pane 1:Pane 2:House 3:unnamed 4:Roof 2 0:Roof 1");
    expect_surfaces(s, "House", "slate", "0:House 1:Slate 0:House 0:House");
    expect_surfaces(s, "roof*", "materials[1]", "0:Roof 1 1:materials[1] 2:Roof 2 0:Roof 1");
    gnr_grid_desc desc = spaced(1);
    desc.name_count = 1;
    desc.names = (const char *[]){"Huose"};
    expect_no_grid(s, desc, "did you mean 'House'?");
    desc.names = (const char *[]){"Wire"};
    expect_no_grid(s, desc, "has no faces");
    s->nodes[s->instances[0].node].is_hidden = true;
    expect_surfaces(s, "roof*", NULL, "0:Roof 2 1:Roof 1");
}

TEST(a_grid_follows_morphs_and_skins) {
    start_test(NULL);
    set(PRIMITIVE "/targets", "[{'POSITION':%d}]", FLOATS("VEC3", 0, 0, 0, 4, 0, 0, 0, 0, 0));
    set(PRIMITIVE "/attributes/JOINTS_0", "%d", BYTES("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    set(PRIMITIVE "/attributes/WEIGHTS_0", "%d", FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0));
    set(PRIMITIVE "/attributes/NORMAL", "%d", FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1));
    set("nodes", "[{'mesh':0,'skin':0,'weights':[0.5]},{'translation':[0,0,7],'scale':[-1,3,1]}]");
    set("skins", "[{'joints':[1]}]");
    take_survey(load(), spaced(5));
    assert_int_equal(got.count, 1);
    assert_near(got.area, 4.5, 1e-6);
    assert_near(distance(got.positions[0], (dvec3){-1, 1, 7}) + distance(normal_at(0), (dvec3){0, 0, 1}), 0,
                1e-6);
}

#define GRID_TEST(name) cmocka_unit_test_teardown(name, clear)

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        GRID_TEST(a_square_has_whole_cells_however_it_is_cut_turned_or_placed),
        GRID_TEST(a_hole_along_the_cells_leaves_no_sliver_and_any_other_keeps_its_sensors_out),
        GRID_TEST(a_repeated_face_counts_once_and_its_twin_has_sensors_of_its_own),
        GRID_TEST(fine_triangles_with_map_coordinates_in_their_floats_keep_their_area),
        GRID_TEST(the_cells_are_centred_on_a_face_and_a_small_face_gets_one),
        GRID_TEST(each_slope_of_a_low_roof_has_its_own_rows),
        GRID_TEST(a_curved_surfaces_count_follows_its_area_and_not_its_triangles),
        GRID_TEST(leaves_that_share_a_cell_and_face_alike_share_a_sensor),
        GRID_TEST(curved_floors_above_one_another_keep_their_own_sensors),
        GRID_TEST(any_sensor_is_on_its_cell_and_on_a_front_and_the_areas_add_up),
        GRID_TEST(a_crowd_shares_its_cells_and_keeps_each_copys_own_place_and_area),
        GRID_TEST(any_range_on_any_threads_is_a_part_of_the_whole),
        GRID_TEST(sensors_face_as_the_normals_do_where_the_winding_disagrees),
        GRID_TEST(the_clear_part_of_a_cut_out_has_no_sensors),
        GRID_TEST(a_level_plane_spans_the_surfaces),
        GRID_TEST(too_fine_a_spacing_is_refused_from_the_area),
        GRID_TEST(names_choose_nodes_meshes_and_materials_and_name_the_surfaces),
        GRID_TEST(a_grid_follows_morphs_and_skins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
