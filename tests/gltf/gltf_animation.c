#include "gltf/expect.h"

static void animate(int node, const char *path, const char *interpolation, int times, int values) {
    append("animations",
           "{'samplers': [{'input': %d, 'output': %d, 'interpolation': '%s'}],"
           " 'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}]}",
           times, values, interpolation, node, path);
}

// Where the point (1, 0, 0) of a node is.
static dvec3 posed(scene *s, uint32_t animation, double time, uint32_t node) {
    scene_pose(s, animation, time);
    return node_point(s, node, 1, 0, 0);
}

TEST(linear_and_step_hold_their_ends) {
    int times = FLOATS("SCALAR", 1, 2, 4), places = FLOATS("VEC3", 0, 1, 0, 0, 3, 0, 0, 3, 8);
    animate(0, "translation", "LINEAR", times, places);
    animate(0, "translation", "STEP", times, places);
    scene *s = load();
    assert_near(s->animations[0].duration, 4, 0);
    assert_point(posed(s, 0, 0, 0), 1, 1, 0);
    assert_point(posed(s, 0, 1.25, 0), 1, 1.5, 0);
    assert_point(posed(s, 0, 3.5, 0), 1, 3, 6);
    assert_point(posed(s, 0, 9, 0), 1, 3, 8);
    assert_point(posed(s, 1, 1.999, 0), 1, 1, 0);
    assert_point(posed(s, 1, 2, 0), 1, 3, 0);
    assert_point(posed(s, 1, 4, 0), 1, 3, 8);
}

TEST(two_keys_at_one_time_are_a_jump) {
    animate(0, "scale", "LINEAR", FLOATS("SCALAR", 0, 1, 1, 2),
            FLOATS("VEC3", 1, 1, 1, 2, 1, 1, 5, 1, 1, 7, 1, 1));
    scene *s = load();
    assert_point(posed(s, 0, 0.5, 0), 1.5, 0, 0);
    assert_point(posed(s, 0, 1, 0), 5, 0, 0);
}

// The second key is 120 degrees about Z, written the long way round and twice as long as it should be.
TEST(rotations_turn_at_a_constant_rate_the_shorter_way) {
    animate(0, "rotation", "LINEAR", FLOATS("SCALAR", 0, 1, 2),
            FLOATS("VEC4", 0, 0, 0, 1, 0, 0, -sqrtf(3), -1, 0, 0, -sqrtf(3), -1));
    scene *s = load();
    assert_point(posed(s, 0, 0.25, 0), sqrt(0.75), 0.5, 0);
    assert_point(posed(s, 0, 1.5, 0), -0.5, sqrt(0.75), 0);
}

// A cubic with the values and slopes of y = t^3 at t = 1 and 3 is that curve.
TEST(cubic_keys_follow_their_tangents) {
    animate(0, "translation", "CUBICSPLINE", FLOATS("SCALAR", 1, 3),
            FLOATS("VEC3", 9, 9, 9, 0, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 9, 9, 9));
    scene *s = load();
    assert_point(posed(s, 0, 0, 0), 1, 1, 0);
    assert_point(posed(s, 0, 1.5, 0), 1, 3.375, 0);
    assert_point(posed(s, 0, 5, 0), 1, 27, 0);
}

TEST(a_cubic_rotation_does_not_scale) {
    animate(0, "rotation", "CUBICSPLINE", FLOATS("SCALAR", 0, 1),
            FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0));
    assert_point(posed(load(), 0, 0.5, 0), 0, 1, 0);
}

TEST(children_move_and_no_earlier_pose_shows_through) {
    set("nodes", "[{'children': [1], 'translation': [0, 0, 5]}, {'mesh': 0, 'translation': [1, 0, 0]}, {}]");
    int times = FLOATS("SCALAR", 0), vector = FLOATS("VEC3", 3, 3, 3);
    animate(0, "translation", "LINEAR", times, vector);
    animate(1, "translation", "LINEAR", times, vector);
    append("animations/1/channels", "{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}");
    append("animations/1/channels", "{'sampler': 0, 'target': {'path': 'pointer'}}");
    scene *s = load();
    assert_true(s->nodes[0].moving && s->nodes[1].moving && !s->nodes[2].moving);
    assert_point(posed(s, 1, 0, 1), 12, 9, 14);
    assert_point(posed(s, 0, 0, 1), 5, 3, 3);
    assert_point(posed(s, SCENE_NONE, 0, 1), 2, 0, 5);
}

TEST(a_pose_leaves_still_nodes_alone) {
    set("nodes", "[{}, {'children': [2]}, {}, {}]");
    animate(1, "translation", "LINEAR", FLOATS("SCALAR", 0), FLOATS("VEC3", 0, 3, 0));
    scene *s = load();
    assert_int_equal(s->posed_count, 2);
    s->nodes[3].parent_from_node.m[1][3] = 7;
    assert_point(posed(s, 0, 0, 3), 1, 0, 0);
    assert_point(posed(s, 0, 0, 2), 1, 3, 0);
}

TEST(an_animated_matrix_keeps_its_other_parts) {
    set("nodes/0/matrix", "[0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4, 0, 10, 20, 30, 1]");
    animate(0, "translation", "LINEAR", FLOATS("SCALAR", 0), FLOATS("VEC3", 0, 0, 1));
    scene *s = load();
    scene_pose(s, 0, 0);
    assert_point(node_point(s, 0, 1, 1, 1), 3, 2, 5);
}

TEST(morph_weights_play_and_reach_gpu_instances) {
    set(PRIMITIVE "/targets", "[{'POSITION': 0}, {'POSITION': 0}]");
    set("nodes/0/weights", "[0.125, 0]");
    set("nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", "0");
    animate(0, "weights", "LINEAR", FLOATS("SCALAR", 0, 2), FLOATS("SCALAR", 0, 1, 1, 0));
    scene *s = load();
    const scene_node *node = &s->nodes[s->instances[2].node];
    assert_false(node->moving);
    scene_pose(s, 0, 0.5);
    assert_floats(node->weights, 0.25f, 0.75f);
    scene_pose(s, SCENE_NONE, 0.5);
    assert_floats(node->weights, 0.125f, 0);
}

TEST(a_stride_on_animation_data_is_followed_where_it_fits) {
    int times = FLOATS("SCALAR", 0, 1);
    animate(0, "translation", "LINEAR", times, FLOATS("VEC4", 0, 1, 0, 99, 0, 3, 0, 99));
    set("bufferViews/1/byteStride", "16");
    set("bufferViews/2/byteStride", "16");
    set("accessors/2/type", "'VEC3'");
    assert_point(posed(load(), 0, 0.5, 0), 1, 2, 0);
}

TEST(broken_samplers_are_refused) {
    int times = FLOATS("SCALAR", 1, 0);
    animate(0, "translation", "LINEAR", times, 0);
    expect_refusal("animations[0].samplers[0].input: time 1 is earlier than the one before it");
    set("accessors/1/count", "1");
    expect_refusal("animations[0].samplers[0].output: has 3 values, but its 1 keys need 1");
    set("animations/0/channels/0/sampler", "1");
    expect_refusal("animations[0].channels[0].sampler: there is no samplers[1]; the animation has 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DOCUMENT_TEST(linear_and_step_hold_their_ends),
        DOCUMENT_TEST(two_keys_at_one_time_are_a_jump),
        DOCUMENT_TEST(rotations_turn_at_a_constant_rate_the_shorter_way),
        DOCUMENT_TEST(cubic_keys_follow_their_tangents),
        DOCUMENT_TEST(a_cubic_rotation_does_not_scale),
        DOCUMENT_TEST(children_move_and_no_earlier_pose_shows_through),
        DOCUMENT_TEST(a_pose_leaves_still_nodes_alone),
        DOCUMENT_TEST(an_animated_matrix_keeps_its_other_parts),
        DOCUMENT_TEST(morph_weights_play_and_reach_gpu_instances),
        DOCUMENT_TEST(a_stride_on_animation_data_is_followed_where_it_fits),
        DOCUMENT_TEST(broken_samplers_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
