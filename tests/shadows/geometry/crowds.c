// Crowds of deformable meshes, which are copies of one.
#include "suite.h"
#include "support/built.h"
#include "world/world.h"

#define FIGURES 6
#define CROWD 200

// A ground, and then a ball for each figure. The first is round, and the others are sheared and moved.
static scene make_crowd(void) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 9, paint_grey(0.5));
    for (int i = 0; i < FIGURES; i++) {
        k.shape.mesh_from_shape = shape_placed((dvec3){0, 0.2 * i, 0.3 * i}, i, 1);
        k.shape.mesh_from_shape.m[0][1] = 0.2 * i;
        shape_sphere(&k.shape, 0.6, 16, 8);
        kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), 0, shape_at(1.5 * (i % 3 - 1), 1, i < 3 ? -1.5 : -0.5));
    }
    kit_sun(&k, (dvec3){0.3, -1, 0.6}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 5, 5}, (dvec3){0, 0, 0.5});
    return s;
}

static gn_mesh_desc figure(const scene *s, uint32_t index) {
    const scene_mesh *mesh = &s->meshes[1 + index];
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = mesh->vertex_count;
    desc.triangle_count = mesh->triangle_count;
    desc.indices = mesh->indices;
    desc.positions = mesh->positions;
    desc.normals = mesh->normals;
    desc.deformable = true;
    return desc;
}

static gn_mesh copy_of(gn_world *world, gn_mesh source) {
    gn_mesh copy;
    assert_ok(gn_copy_mesh(world, source, &copy));
    return copy;
}

// ---- Commands ----

static struct counts { uint32_t dispatches, builds, refitted; } counted;

static PFN_vkCmdBuildAccelerationStructuresKHR drivers_build;

static void count_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    counted.dispatches++;
    vkCmdDispatch(commands, x, y, z);
}

static void count_build(VkCommandBuffer commands, uint32_t count,
                        const VkAccelerationStructureBuildGeometryInfoKHR *infos,
                        const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    counted.builds++;
    counted.refitted += infos->mode == VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR ? count : 0;
    drivers_build(commands, count, infos, ranges);
}

static PFN_vkVoidFunction find_device_function(VkDevice device, const char *name) {
    PFN_vkVoidFunction function = vkGetDeviceProcAddr(device, name);
    if (strcmp(name, "vkCmdBuildAccelerationStructuresKHR") == 0) {
        drivers_build = (PFN_vkCmdBuildAccelerationStructuresKHR)function;
        return (PFN_vkVoidFunction)count_build;
    }
    return strcmp(name, "vkCmdDispatch") == 0 ? (PFN_vkVoidFunction)count_dispatch : function;
}

static PFN_vkVoidFunction find_instance_function(VkInstance instance, const char *name) {
    bool is_loader = strcmp(name, "vkGetDeviceProcAddr") == 0;
    return is_loader ? (PFN_vkVoidFunction)find_device_function : vkGetInstanceProcAddr(instance, name);
}

// The commands are only counted, because lavapipe takes long over so many builds.
static struct counts count_frame(gn_world *world) {
    gn_update_desc update = gn_default_update();
    counted = (struct counts){0};
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(gn_record_world(world, commands, &update));
    assert_vulkan(vkEndCommandBuffer(commands));
    return counted;
}

static void count_commands(gn_tracer tracer) {
    scene s = make_crowd();
    gn_world *world = open_world(tracer);
    gn_mesh_desc rest = figure(&s, 0), pose = figure(&s, 1);
    gn_mesh meshes[CROWD];
    assert_ok(gn_add_mesh(world, &rest, meshes));
    for (uint32_t i = 1; i < CROWD; i++)
        if (i % 20 == 0)
            assert_ok(gn_add_mesh(world, &rest, &meshes[i]));
        else
            meshes[i] = copy_of(world, meshes[i - 1]);
    count_frame(world);

    assert_ok(deform_into(world, meshes[0], &pose));
    struct counts one = count_frame(world);
    for (uint32_t i = 0; i < CROWD; i++)
        assert_ok(deform_into(world, meshes[i], &pose));
    struct counts all = count_frame(world), none = count_frame(world);
    print_message("%s: %u dispatches and %u builds\n", tracer_name(tracer), all.dispatches, all.builds);
    assert_in_range(all.dispatches, 1, 8);
    assert_int_equal(all.dispatches, one.dispatches);
    assert_int_equal(all.builds, tracer != GN_TRACER_BEAM);
    assert_int_equal(all.refitted, all.builds * CROWD);
    assert_int_equal(none.dispatches + none.builds, 0);
    gn_destroy_world(world);
    release_device_arrays();
    scene_free(&s);
}

GEOMETRY_TEST(a_crowd_takes_the_commands_of_one_figure) {
    gn_context *usual = test_host.context;
    gn_context_desc desc = host_context_desc();
    desc.get_instance_proc_addr = find_instance_function;
    assert_ok(gn_create_context(&desc, &test_host.context));
    for_each_tracer(count_commands);
    gn_destroy_context(test_host.context);
    test_host.context = usual;
}

// ---- Poses ----

static void verify_crowd(const mirror *m, const sight *v, const truth *t) {
    tally sum = {0};
    answers a = answers_draw(&test_host, m, v);
    verify_answers(&a, m, t, &sum);
    assert_mostly_judged(&sum, 0.9);
    answers_free(&test_host, &a);
}

typedef enum parting {
    BEFORE_RECORDING,
    WHILE_UPLOADING,
    AFTER_DRAWING,
} parting;

// Each figure is a copy of the one before it, and the first is never deformed.
static void part_from_source(gn_tracer tracer, mesh_adder *add, parting when, const scene *s, const sight *v,
                             const truth *t) {
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, tracer, s, NULL));
    gn_mesh source, *figures = m.meshes + 1;
    gn_mesh_desc rest = figure(s, 0);
    assert_ok(add(m.world, &rest, &source));
    for (uint32_t i = 0; i < FIGURES; i++)
        figures[i] = copy_of(m.world, i == 0 ? source : figures[i - 1]);
    if (when == WHILE_UPLOADING) {
        record_world(m.world, 1);
        record_world(m.world, 1000);
        assert_false(gn_is_mesh_ready(m.world, source));
    }
    if (when != AFTER_DRAWING)
        assert_ok(gn_remove_mesh(m.world, source));
    for (uint32_t i = 1; i < FIGURES; i++) {
        gn_mesh_desc pose = figure(s, i);
        assert_ok(deform_into(m.world, figures[i], &pose));
    }
    assert_ok(mirror_put_all(&m));
    verify_crowd(&m, v, t);
    if (when == AFTER_DRAWING) {
        // Another mesh of the same size takes any memory that the source has wrongly given up.
        assert_ok(gn_remove_mesh(m.world, source));
        record_world(m.world, 0);
        rest.indices = (const uint32_t *)rest.indices + 3;
        rest.triangle_count--;
        assert_ok(gn_add_mesh(m.world, &rest, &source));
        gn_mesh_desc pose = figure(s, 2);
        assert_ok(deform_into(m.world, figures[2], &pose));
        verify_crowd(&m, v, t);
    }
    mirror_close(&m);
}

static void pose_copies(gn_tracer tracer) {
    scene s = make_crowd();
    sight v = sight_of(&s, 40, 30, 1);
    truth t = truth_trace(&s, NULL, &v);
    part_from_source(tracer, gn_add_mesh, AFTER_DRAWING, &s, &v, &t);
    part_from_source(tracer, add_built, WHILE_UPLOADING, &s, &v, &t);
    part_from_source(tracer, add_from_device, BEFORE_RECORDING, &s, &v, &t);
    if (tracer == GN_TRACER_BEAM) {
        part_from_source(tracer, gn_add_mesh, BEFORE_RECORDING, &s, &v, &t);
        part_from_source(tracer, add_built, AFTER_DRAWING, &s, &v, &t);
        part_from_source(tracer, add_from_device, AFTER_DRAWING, &s, &v, &t);
    }
    truth_free(&t);
    scene_free(&s);
}

GEOMETRY_TEST(copies_take_their_own_poses_and_outlive_their_source) {
    for_each_tracer(pose_copies);
}

static uint64_t bytes_of(const gn_world *world) {
    return world->geometry_bytes + world->tree_bytes;
}

// One mesh takes each pose in turn, and leaves a copy in it.
static void copy_poses(gn_tracer tracer) {
    scene s = make_crowd();
    sight v = sight_of(&s, 40, 30, 1);
    truth t = truth_trace(&s, NULL, &v);
    mirror m;
    assert_ok(mirror_open(&m, test_host.context, tracer, &s, NULL));
    gn_mesh source, model;
    gn_mesh_desc rest = figure(&s, 0);
    assert_ok(gn_add_mesh(m.world, &rest, &source));
    record_world(m.world, 0);
    uint64_t whole = bytes_of(m.world);
    model = copy_of(m.world, source);
    record_world(m.world, 0);
    assert_in_range(bytes_of(m.world) - whole, 1, whole - rest.triangle_count * sizeof(uint32_t[3]));
    for (uint32_t i = 0; i + 1 < FIGURES; i++) {
        gn_mesh_desc next = figure(&s, i + 1);
        assert_ok(deform_into(m.world, model, &next));
        m.meshes[1 + i] = copy_of(m.world, model);
        record_world(m.world, 0);
    }
    m.meshes[FIGURES] = copy_of(m.world, model);
    assert_ok(gn_remove_mesh(m.world, model));
    assert_ok(mirror_put_all(&m));
    verify_crowd(&m, &v, &t);

    // The last of the family to go frees what they shared.
    assert_ok(gn_remove_mesh(m.world, source));
    for (uint32_t i = 1; i < FIGURES; i++)
        assert_ok(mirror_drop_instance(&m, i));
    uint64_t with_last = bytes_of(m.world);
    assert_ok(mirror_drop_instance(&m, FIGURES));
    assert_true(with_last - bytes_of(m.world) > whole);
    mirror_close(&m);
    truth_free(&t);
    scene_free(&s);
}

GEOMETRY_TEST(a_copy_starts_in_the_last_pose_and_keeps_only_its_own_part) {
    for_each_tracer(copy_poses);
}

GEOMETRY_TEST(a_copy_is_ready_when_its_source_is) {
    scene s = make_crowd();
    gn_world *world = open_world(GN_TRACER_BEAM);
    gn_mesh_desc rest = figure(&s, 0);
    gn_mesh source = {0};
    assert_ok(add_built(world, &rest, &source));
    gn_mesh copy = copy_of(world, source);
    uint32_t frames = 0;
    for (; !gn_is_mesh_ready(world, source) && frames < 100; frames++) {
        assert_false(gn_is_mesh_ready(world, copy));
        record_world(world, 8192);
    }
    assert_in_range(frames, 2, 99);
    assert_true(gn_is_mesh_ready(world, copy));
    gn_destroy_world(world);
    scene_free(&s);
}
