// Meshes that are built apart from a world, and uploaded over many frames.
#include "jumble.h"
#include "support/baking.h"
#include "verify.h"
#include "world/uploads/shipment.h"

#include <pthread.h>

#define INSTANCES 16
#define SMALL_BUDGET 5000 // Uploads then stop inside every array.

// Returns the bytes that the frame staged.
static uint64_t record(gn_world *world, uint64_t budget) {
    gn_update_desc update = gn_default_update();
    update.upload_budget = budget;
    assert_ok(gn_record_world(world, host_begin(&test_host), &update));
    host_submit(&test_host);
    return world->g->staging_bytes;
}

static uint32_t count_ready(const gn_world *world, const gn_mesh *meshes, uint32_t count) {
    uint32_t ready = 0;
    for (uint32_t i = 0; i < count; i++)
        ready += gn_is_mesh_ready(world, meshes[i]);
    return ready;
}

static bool has_all_arrived(const gn_world *world) {
    return world->waiting_meshes.count == 0;
}

static bool is_inside_a_map(const gn_world *world) {
    const world_alpha_map *map = alpha_map_at(world, 1);
    return map->built && map->texels_sent > 0;
}

static bool is_inside_a_blas(const gn_world *world) {
    const world_mesh *mesh = mesh_at(world, world->waiting_meshes.handles->index);
    return mesh->bvh_sent > 0 && mesh->bvh_sent < mesh->built->blas.size / 2;
}

// A jumble's map is too small for an upload to stop inside it.
static void enlarge_map(scene_image *image, rng *random) {
    image->width = image->height = 24;
    free(image->pixels);
    image->pixels = zeroed((size_t)image->width * image->height, 4);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        image->pixels[4 * i + 3] = (uint8_t)rng_below(random, 256);
}

// Uploads within a budget until it `stops`, and then places and draws every mesh.
static void stream_jumble(gn_tracer tracer, dvec3 site, uint64_t budget, bool (*stops)(const gn_world *)) {
    jumble j = jumble_make(2, INSTANCES, 2);
    bake_coordinates(&j.scene, site, 1);
    enlarge_map(j.scene.images, &j.random);
    mirror m;
    gn_mesh meshes[INSTANCES];
    assert_ok(mirror_open(&m, test_host.context, tracer, &j.scene, &j.masks));
    m.streams = m.pauses_uploads = true;
    for (uint32_t i = 0; i < INSTANCES; i++)
        assert_ok(mirror_put_mesh(&m, i, &meshes[i]));
    assert_true(m.world->alpha_maps.count > 1);
    assert_int_equal(record(m.world, 0), 0);
    while (!stops(m.world)) {
        assert_in_range(record(m.world, budget), 0, budget + CARGO_GRAIN);
        assert_true(stops == has_all_arrived || !has_all_arrived(m.world));
    }

    assert_ok(mirror_put_all(&m));
    sight v = sight_of(&j.scene, 48, 32, 1);
    answers a = answers_draw(&test_host, &m, &v);
    truth t = truth_trace(&j.scene, &j.masks, &v);
    tally sum = {0};
    verify_answers(&a, &m, &t, &sum);
    assert_mostly_judged(&sum, 0.9);
    assert_int_equal(count_ready(m.world, meshes, INSTANCES), INSTANCES);
    truth_free(&t);
    answers_free(&test_host, &a);
    mirror_close(&m);
    scene_free(&j.scene);
}

static void stream_whole(gn_tracer tracer) {
    stream_jumble(tracer, (dvec3){0, 0, 0}, SMALL_BUDGET, has_all_arrived);
    stream_jumble(tracer, MAP_SITE, SMALL_BUDGET, has_all_arrived);
}

TEST(meshes_arrive_within_the_budget_and_match_embree) {
    for_each_tracer(stream_whole);
}

static void stream_in_part(gn_tracer tracer) {
    stream_jumble(tracer, MAP_SITE, 1, is_inside_a_map);
    stream_jumble(tracer, MAP_SITE, SMALL_BUDGET, is_inside_a_blas);
}

TEST(a_mesh_that_is_placed_early_casts_its_shadow_at_once) {
    for_each_tracer(stream_in_part);
}

// A strip of triangles along X, two for each pair of vertices after the first. Its vertices lie about `step`
// apart in their buffer, from `first` on, and the buffer's others are not finite.
typedef struct strip {
    gn_mesh_desc desc;
    vec3 *positions;
    uint32_t *indices;
} strip;

// The places are uneven, so that some of their hashes collide.
static uint32_t place_of(uint32_t vertex, uint32_t first, uint32_t step) {
    return first + vertex * step + vertex * vertex % step;
}

static strip strip_make(uint32_t triangles, uint32_t first, uint32_t step, vec3 start) {
    strip s = {.desc = gn_default_mesh()};
    s.desc.triangle_count = triangles;
    s.desc.vertex_count = 2 * first + (triangles + 2) * step;
    s.desc.indices = s.indices = zeroed(triangles, 3 * sizeof *s.indices);
    s.positions = zeroed(s.desc.vertex_count, sizeof *s.positions);
    s.desc.positions = s.desc.normals = s.desc.uvs = &s.positions->x;
    s.desc.uv_stride = sizeof(vec3);
    memset(s.positions, 0xff, s.desc.vertex_count * sizeof *s.positions);
    for (uint32_t i = 0; i < triangles + 2; i++)
        s.positions[place_of(i, first, step)] =
            (vec3){start.x + (float)(i >> 1), start.y + (float)(i % 7), start.z + (float)(i % 2)};
    for (uint32_t i = 0; i < 3 * triangles; i++)
        s.indices[i] = place_of(i / 3 + 2 - i % 3, first, step);
    return s;
}

static void strip_free(strip *s) {
    free(s->positions);
    free(s->indices);
}

static gn_world *new_world(gn_context *context, gn_tracer tracer, gn_build_desc *build) {
    gn_world_desc desc = gn_default_world();
    desc.tracer = tracer;
    gn_world *world;
    assert_ok(gn_create_world(context, &desc, &world));
    *build = gn_default_build();
    assert_ok(gn_get_build_desc(world, build));
    return world;
}

static gn_built_mesh *build_strip(const gn_build_desc *build, uint32_t triangles, vec3 start) {
    strip s = strip_make(triangles, 0, 1, start);
    gn_built_mesh *built;
    assert_ok(gn_build_mesh(build, &s.desc, NULL, &built));
    strip_free(&s);
    return built;
}

static gn_mesh add_built(gn_world *world, gn_built_mesh *built) {
    gn_mesh mesh;
    assert_ok(gn_add_built_mesh(world, built, (gn_alpha_map){0}, &mesh));
    return mesh;
}

// The second takes the index of one that was removed half way.
static void keep_order(gn_tracer tracer) {
    gn_build_desc build;
    gn_world *world = new_world(test_host.context, tracer, &build);
    assert_int_equal(build.bvh_width > 0, tracer == GN_TRACER_BEAM);
    gn_built_mesh *built = build_strip(&build, 1000, (vec3){0, 0, 0});
    gn_mesh removed = add_built(world, built), meshes[3] = {add_built(world, built)};
    while (record(world, SMALL_BUDGET) == 0)
        continue;
    assert_ok(gn_remove_mesh(world, removed));
    meshes[1] = add_built(world, built);
    meshes[2] = add_built(world, built);
    for (uint32_t i = 0; i < 2; i++) {
        while (!gn_is_mesh_ready(world, meshes[i]))
            record(world, SMALL_BUDGET);
        assert_int_equal(count_ready(world, meshes, 3), i + 1);
    }
    record(world, UINT64_MAX);
    assert_true(gn_is_mesh_ready(world, meshes[2]) && !gn_is_mesh_ready(world, removed));
    // The world has let go, so it is the host that frees.
    assert_int_equal(built->held.holders, 1);
    gn_release_built_mesh(built);
    gn_destroy_world(world);
}

TEST(meshes_become_ready_in_their_order) {
    for_each_tracer(keep_order);
}

// The second tile is built before the first is added, and is added while the first is still on its way.
TEST(built_meshes_that_touch_share_a_local_origin) {
    gn_build_desc build;
    gn_world *world = new_world(test_host.context, GN_TRACER_BEAM, &build);
    gn_built_mesh *tiles[2];
    vec3 origins[2];
    for (int i = 0; i < 2; i++)
        tiles[i] = build_strip(&build, 200, (vec3){452649.0f + 100.0f * (float)i, 0, 5399975});
    for (int i = 0; i < 2; i++) {
        gn_mesh mesh = add_built(world, tiles[i]);
        gn_release_built_mesh(tiles[i]);
        record(world, SMALL_BUDGET);
        origins[i] = mesh_at(world, mesh.index)->origin;
    }
    assert_false(is_zero_origin(origins[0]));
    assert_memory_equal(&origins[0], &origins[1], sizeof(vec3));
    gn_destroy_world(world);
}

static gn_built_alpha_map *build_opaque_map(const gn_build_desc *build) {
    gn_alpha_map_desc desc = gn_default_alpha_map();
    desc.width = desc.height = 1;
    desc.alphas = &(uint8_t){255};
    gn_built_alpha_map *map;
    assert_ok(gn_build_alpha_map(build, &desc, &map));
    return map;
}

static void assert_has_the_strips_corners(const gn_built_mesh *built, const strip *s) {
    const world_mesh *mesh = &built->mesh;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        const vec3 *given = &s->positions[s->indices[i]];
        size_t vertex = built_indices(built)[i];
        assert_memory_equal(&built_positions(built)[vertex], given, sizeof(vec3));
        assert_memory_equal(built->geometry + mesh->normals_at + vertex * sizeof(vec3), given, sizeof(vec3));
        assert_memory_equal(built->geometry + mesh->corners_at + i * sizeof(vec2), given, sizeof(vec2));
        if (mesh->deformable)
            assert_int_equal(mesh->sources_at ? ((uint32_t *)(built->geometry + mesh->sources_at))[vertex]
                                              : vertex,
                             s->indices[i]);
    }
}

// The vertices fill their buffer, or a run of it, or lie apart in it, or so far apart that they are hashed.
TEST(a_mesh_keeps_only_the_vertices_that_it_uses) {
    const uint32_t places[][2] = {{0, 1}, {30000, 1}, {0, 3}, {7, 233}};
    gn_build_desc build = gn_default_build();
    gn_built_alpha_map *map = build_opaque_map(&build);
    VkDeviceSize separate = 0;
    for (uint32_t i = 0; i < 2 * COUNT_OF(places); i++) {
        strip s = strip_make(300, places[i / 2][0], places[i / 2][1], (vec3){1, 2, 3});
        s.desc.opacity = GN_OPACITY_CUTOUT;
        s.desc.deformable = i % 2;
        gn_built_mesh *built;
        assert_ok(gn_build_mesh(&build, &s.desc, map, &built));
        assert_has_the_strips_corners(built, &s);
        separate = i == 0 ? built->mesh.geometry_size : separate;
        assert_in_range(built->mesh.geometry_size, separate, separate + (i % 2 ? 304 * sizeof(uint32_t) : 0));
        assert_true(built->mesh.widest_triangle == 1 + 6 + 1);
        gn_release_built_mesh(built);
        strip_free(&s);
    }
    gn_release_built_alpha_map(map);
}

typedef struct job_system {
    uint32_t loops, depth, deepest;
} job_system;

static void run_backward(void *user, uint32_t count, void (*task)(void *data, uint32_t index), void *data) {
    job_system *jobs = user;
    jobs->loops++;
    jobs->deepest = max_u32(jobs->deepest, ++jobs->depth);
    while (count > 0)
        task(data, --count);
    jobs->depth--;
}

typedef struct loader {
    gn_build_desc build;
    const gn_mesh_desc *desc;
    const gn_built_alpha_map *map;
    gn_built_mesh *built;
    gn_result result;
} loader;

static void *load(void *data) {
    loader *l = data;
    l->result = gn_build_mesh(&l->build, l->desc, l->map, &l->built);
    return NULL;
}

// One loader builds alone, one on the library's threads, and one on a job system. There is no context.
TEST(loaders_build_the_same_mesh_at_once_on_any_threads) {
    strip s = strip_make(70000, 0, 1, (vec3){0, 0, 0});
    s.desc.opacity = GN_OPACITY_CUTOUT;
    gn_build_desc build = gn_default_build();
    build.bvh_width = 32;
    job_system jobs = {0};
    gn_built_alpha_map *map = build_opaque_map(&build);
    loader loaders[3];
    pthread_t threads[3];
    for (uint32_t i = 0; i < 3; i++) {
        build.build_threads = 1 + 2 * i;
        build.user = &jobs;
        build.parallel_loop = i == 2 ? run_backward : NULL;
        loaders[i] = (loader){.build = build, .desc = &s.desc, .map = map};
        assert_int_equal(pthread_create(&threads[i], NULL, load, &loaders[i]), 0);
    }
    for (uint32_t i = 0; i < 3; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_ok(loaders[i].result);
        const built_blas *blas = &loaders[i].built->blas, *first = &loaders[0].built->blas;
        assert_int_equal(blas->size, first->size);
        assert_memory_equal(blas->bytes, first->bytes, blas->tree.child_count * sizeof(bvh_child));
        assert_memory_equal(blas->bytes + blas->ids_at, first->bytes + blas->ids_at,
                            70000 * sizeof(uint32_t));
    }
    assert_true(jobs.loops >= 3 && jobs.deepest == 1);
    gn_release_built_alpha_map(map);
    for (uint32_t i = 0; i < 3; i++)
        gn_release_built_mesh(loaders[i].built);
    strip_free(&s);
}

TEST(a_context_builds_small_meshes_side_by_side_on_the_hosts_jobs) {
    job_system jobs = {0};
    gn_context_desc desc = host_context_desc();
    desc.user = &jobs;
    desc.parallel_loop = run_backward;
    desc.build_threads = 4;
    gn_context *own = test_host.context;
    assert_ok(gn_create_context(&desc, &test_host.context));
    gn_build_desc build;
    gn_world *world = new_world(test_host.context, GN_TRACER_BEAM, &build);
    strip s = strip_make(20000, 0, 1, (vec3){0, 0, 0});
    gn_mesh meshes[3];
    for (int i = 0; i < 3; i++)
        assert_ok(gn_add_mesh(world, &s.desc, &meshes[i]));
    record(world, 0);
    uint32_t ready = count_ready(world, meshes, 3);
    host_finish(&test_host);
    gn_destroy_context(test_host.context);
    test_host.context = own;
    strip_free(&s);
    assert_int_equal(ready, 3);
    assert_true(jobs.loops == 1 && build.parallel_loop == run_backward && build.user == &jobs);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_arrive_within_the_budget_and_match_embree),
        cmocka_unit_test(a_mesh_that_is_placed_early_casts_its_shadow_at_once),
        cmocka_unit_test(meshes_become_ready_in_their_order),
        cmocka_unit_test(built_meshes_that_touch_share_a_local_origin),
        cmocka_unit_test(a_mesh_keeps_only_the_vertices_that_it_uses),
        cmocka_unit_test(loaders_build_the_same_mesh_at_once_on_any_threads),
        cmocka_unit_test(a_context_builds_small_meshes_side_by_side_on_the_hosts_jobs),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
