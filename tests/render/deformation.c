// Compares the shadows of skinned and morphed meshes with Embree's of the posed triangles.
#include "answer.h"
#include "support/baking.h"
#include "support/unit.h"

#define WIDTH 128
#define HEIGHT 96
#define JOINTS 3

enum {
    SKINNED = 1,
    MORPHED = 2,
    BAKED = 4,  // The mesh has map coordinates in its vertices.
    PAIRED = 8, // Another node morphs the same mesh the other way.
};

// Each joint sits a metre above the last.
static void add_skin(kit *k, scene_instance *instance, scene_mesh *mesh) {
    scene_skin *skin = k->scene->skins = zeroed(1, sizeof *skin);
    *skin = (scene_skin){JOINTS, zeroed(JOINTS, sizeof(uint32_t)), zeroed(JOINTS, sizeof(affine))};
    k->scene->skin_count = 1;
    instance->skin = 0;
    for (uint32_t i = 0; i < JOINTS; i++) {
        skin->joints[i] = kit_moving_node(k, i ? skin->joints[i - 1] : SCENE_NONE);
        skin->joint_from_mesh[i] = shape_at(0, -(double)i, 0);
    }
    mesh->influence_count = 4;
    mesh->joints = zeroed(mesh->vertex_count, 4 * sizeof(uint16_t));
    mesh->weights = zeroed(mesh->vertex_count, 4 * sizeof(float));
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        float height = fminf(mesh->positions[3 * v + 1], JOINTS - 1);
        for (uint16_t i = 0; i < JOINTS; i++) {
            mesh->joints[4 * v + i] = i;
            mesh->weights[4 * v + i] = fmaxf(0, 1 - fabsf(height - (float)i));
        }
    }
}

// One target swells the column, and the other leans it far out of its bounds at rest.
static void add_targets(scene_node *node, scene_mesh *mesh) {
    assert_true(scene_add_weights(node, 2));
    mesh->target_count = 2;
    mesh->targets = zeroed(2, sizeof *mesh->targets);
    float *swell = mesh->targets[0].positions = zeroed(mesh->vertex_count, 3 * sizeof(float));
    float *lean = mesh->targets[1].positions = zeroed(mesh->vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < 3 * (size_t)mesh->vertex_count; i += 3) {
        dvec3 p = dvec3_from_floats(mesh->positions + i);
        kit_store(swell + i, dvec3_scale((dvec3){p.x, 0, p.z}, 1.5 * sin(p.y)));
        kit_store(lean + i, (dvec3){0.2 * p.y * p.y, 0, -0.3 * p.y});
    }
}

static scene make_column(unsigned kinds, bool is_smooth) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 12, paint_grey(0.8));
    shape_knot path[13];
    for (uint32_t i = 0; i < COUNT_OF(path); i++)
        path[i] = (shape_knot){{0, 0.25 * i, 0}, 0.3};
    shape_tube(&k.shape, path, COUNT_OF(path), 12);
    uint32_t mesh = kit_mesh(&k, is_smooth ? SHAPE_NORMALS : 0);
    if (kinds & PAIRED) {
        uint32_t other = kit_place(&k, mesh, 0, shape_at(1.2, 0.1, -1));
        assert_true(scene_add_weights(&s.nodes[other], 2));
    }
    uint32_t node = kit_place(&k, mesh, 0, shape_placed((dvec3){-0.6, 0.1, 0.4}, 0.5, 0.9));
    if (kinds & MORPHED)
        add_targets(&s.nodes[node], &s.meshes[mesh]);
    if (kinds & SKINNED)
        add_skin(&k, &s.instances[s.instance_count - 1], &s.meshes[mesh]);
    kit_sun(&k, (dvec3){0.7, -1, 0.3}, paint_grey(1), 100000);
    finish_with_camera(&k, (dvec3){1.5, 6, 5}, (dvec3){0.8, 0.6, 0.3});
    if (kinds & BAKED)
        bake_coordinates(&s, MAP_SITE, 1);
    return s;
}

static void pose(scene *s, double time) {
    for (uint32_t i = 0; s->skin_count && i < JOINTS; i++) {
        dquat bend = dquat_from_axis_angle((dvec3){0.6, 0, 0.8}, 0.4 * (i + 0.5) * sin(time));
        s->nodes[s->skins->joints[i]].parent_from_node =
            affine_from_trs((dvec3){i ? 0 : 0.2 * time, i ? 1 : 0.1, 0}, bend, (dvec3){1, 1, 1});
    }
    scene_pose(s, SCENE_NONE, 0);
    scene_node *node = &s->nodes[s->instances[s->instance_count - 1].node];
    for (uint32_t i = 0; i < node->weight_count; i++)
        node->weights[i] = (float)(i ? sin(2 * time) : 0.5 - 0.5 * cos(time));
    if (s->instance_count > 2)
        s->nodes[s->instances[1].node].weights[1] = -node->weights[1];
}

static void assert_shadow_follows(const char *name, unsigned kinds, bool is_smooth) {
    static const double times[] = {0.8, 2.3, 4.4, 0};
    scene s = make_column(kinds, is_smooth);
    gnr_renderer_desc paths[MAX_PATHS];
    renderer *renderers[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(WIDTH, HEIGHT, 1), paths);
    for (uint32_t i = 0; i < count; i++)
        renderers[i] = start_renderer(&s, &paths[i]);
    bool is_right = true;
    for (uint32_t step = 0; step < COUNT_OF(times); step++) {
        pose(&s, times[step]);
        scene_image answer = trace_answer(&s, WIDTH, HEIGHT);
        for (uint32_t i = 0; i < count; i++)
            is_right &= meets_answer(name, renderers[i], &s, &answer);
        free(answer.pixels);
    }
    for (uint32_t i = 0; i < count; i++)
        render_destroy(renderers[i]);
    scene_free(&s);
    assert_true(is_right);
}

TEST(a_skinned_mesh_casts_its_pose) {
    assert_shadow_follows("skinned", SKINNED, true);
}

TEST(a_morphed_mesh_casts_its_pose) {
    assert_shadow_follows("morphed", MORPHED, false);
}

TEST(a_mesh_is_morphed_and_then_skinned) {
    assert_shadow_follows("morphed-and-skinned", MORPHED | SKINNED, false);
}

TEST(two_nodes_give_one_mesh_poses_of_their_own) {
    assert_shadow_follows("paired", SKINNED | MORPHED | PAIRED, false);
}

TEST(its_vertices_may_hold_map_coordinates) {
    assert_shadow_follows("baked-and-morphed", BAKED | MORPHED, false);
    assert_shadow_follows("baked-and-skinned", BAKED | MORPHED | SKINNED, false);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skinned_mesh_casts_its_pose),
        cmocka_unit_test(a_morphed_mesh_casts_its_pose),
        cmocka_unit_test(a_mesh_is_morphed_and_then_skinned),
        cmocka_unit_test(two_nodes_give_one_mesh_poses_of_their_own),
        cmocka_unit_test(its_vertices_may_hold_map_coordinates),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
