// The ways in which geometry reaches a world. They are one program, so that they compile their kernels once.
#ifndef GNOMON_TESTS_GEOMETRY_SUITE_H
#define GNOMON_TESTS_GEOMETRY_SUITE_H

#include "shadows/device_arrays.h"
#include "shadows/verify.h"

#define GEOMETRY_TESTS(X)                                         \
    X(nodes_may_cancel_or_scale_the_coordinates)                  \
    X(unused_and_stray_vertices_do_no_harm)                       \
    X(deformed_vertices_may_hold_map_coordinates)                 \
    X(device_meshes_may_hold_map_coordinates)                     \
    X(a_second_deformation_keeps_the_first_ones_normals)          \
    X(a_crowd_takes_the_commands_of_one_figure)                   \
    X(copies_take_their_own_poses_and_outlive_their_source)       \
    X(a_copy_starts_in_the_last_pose_and_keeps_only_its_own_part) \
    X(a_copy_is_ready_when_its_source_is)                         \
    X(every_format_is_read_as_vulkan_defines_it)                  \
    X(a_position_that_is_not_finite_goes_to_the_centre)           \
    X(a_device_mesh_may_index_a_shared_buffer)                    \
    X(a_device_mesh_may_be_thin_and_wound_in_reverse)             \
    X(a_device_tree_holds_each_triangle_once)                     \
    X(a_device_tree_follows_a_hilbert_curve)

#define GEOMETRY_TEST(name) void name(__attribute__((unused)) void **state)
#define DECLARE(name) void name(void **state);
GEOMETRY_TESTS(DECLARE)
#undef DECLARE

// Opens a world on the test host's context, with only the builder that the tracer needs.
gn_world *open_world(gn_tracer tracer);

// Records a world in a frame of its own, and waits for it.
void record_world(gn_world *world, uint64_t upload_budget);

#endif
