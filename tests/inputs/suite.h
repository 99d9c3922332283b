// The tests of the image inputs. They are one program, so that they share the pipelines, which a CPU driver
// is slow to compile.
#ifndef GNOMON_TESTS_INPUTS_SUITE_H
#define GNOMON_TESTS_INPUTS_SUITE_H

#include "take.h"

#define INPUT_TESTS(X)                                      \
    X(oracle_holds_for_every_input)                         \
    X(oracle_holds_at_four_samples)                         \
    X(oracle_holds_on_every_tracer)                         \
    X(normals_come_in_any_encoding_and_frame)               \
    X(a_black_surface_at_the_origin_is_covered)             \
    X(cases_have_at_most_ten_wrong_pixels)                  \
    X(depth_of_any_convention_gives_its_points)             \
    X(four_samples_lie_at_the_standard_places)              \
    X(positions_of_either_precision_cast_true_shadows)      \
    X(a_viewport_may_start_anywhere)                        \
    X(a_gap_lets_drawn_and_traced_meshes_differ)            \
    X(gaps_vary_by_pixel_and_grow_with_distance)            \
    X(glass_shades_the_rays_that_a_gap_has_moved)           \
    X(thin_sheets_are_lit_from_either_side)                 \
    X(thin_sheets_have_penumbrae_from_behind)               \
    X(thin_sheets_let_no_light_into_a_room)                 \
    X(a_mesh_may_be_wound_the_other_way)                    \
    X(traced_meshes_may_hold_map_coordinates)               \
    X(mirrored_instances_keep_their_fronts_and_backs)       \
    X(a_wall_that_barely_turns_from_the_sun_stays_dark)     \
    X(a_compute_queue_can_fill_the_mask)                    \
    X(reference_scenes_agree_with_their_visibility_buffers) \
    X(soft_shadows_agree_with_their_visibility_buffer)      \
    X(antialiased_edges_agree_with_their_visibility_buffer) \
    X(antialiasing_leaves_a_soft_light_as_it_was)           \
    X(no_input_lets_a_soft_lamp_through_a_wall)             \
    X(the_sky_is_right_from_every_input)                    \
    X(the_sky_is_right_from_every_input_at_four_samples)    \
    X(bad_images_are_named)

#define INPUT_TEST(name) void name(__attribute__((unused)) void **state)
#define DECLARE(name) void name(void **state);
INPUT_TESTS(DECLARE)
#undef DECLARE

#endif
