// The tests of sums and of the sky. They are one program, so that they share the pipelines, which a CPU
// driver is slow to compile. The slow cases are mostly those that need pipelines of their own.
#ifndef GNOMON_TESTS_SUMS_SUITE_H
#define GNOMON_TESTS_SUMS_SUITE_H

#include "shadows/jumble.h"
#include "shadows/survey.h"
#include "support/embree.h"

#define SUM_TESTS(X)                                               \
    X(the_sky_has_its_analytic_share)                              \
    X(a_lone_sphere_is_open_and_a_sealed_room_is_not)              \
    X(the_filter_alone_crosses_a_wall_that_the_camera_cuts)        \
    X(slow_points_have_the_same_sky)                               \
    X(a_reach_gives_ambient_occlusion)                             \
    X(a_bright_texel_lies_where_the_header_says)                   \
    X(brightness_weighs_the_sky)                                   \
    X(every_normal_faces_some_of_the_sky)                          \
    X(the_noise_of_seeds_averages_out)                             \
    X(a_black_sky_is_an_even_one)                                  \
    X(slow_sites_hold_from_every_buffer_at_four_samples)           \
    X(sums_match_embree)                                           \
    X(sums_at_points_match_embree)                                 \
    X(thousands_of_directions_sum_as_a_few_do)                     \
    X(slow_each_of_many_points_has_its_own_sum)                    \
    X(slow_sums_match_embree_with_any_alpha_and_samples)           \
    X(slow_sums_on_layers_of_glass_match_embree)                   \
    X(slow_sums_at_points_match_embree_through_glass)              \
    X(slow_the_most_directions_keep_their_mean)                    \
    X(sums_in_one_frame_and_in_flight_have_the_bytes_of_lone_ones) \
    X(regions_have_the_whole_sky_within_their_estimates)           \
    X(slow_frames_regions_and_images_hold_at_four_samples)         \
    X(the_image_is_the_mean_of_the_covered_samples)                \
    X(statistics_count_the_last_sum)                               \
    X(hlsl_reads_a_sky_as_glsl_does)                               \
    X(sensors_match_embree)                                        \
    X(slow_sensors_match_embree_through_glass_and_far_away)        \
    X(broken_sensors_are_skipped)                                  \
    X(an_empty_world_is_open)

#define SUM_TEST(name) void name(__attribute__((unused)) void **state)
#define DECLARE(name) void name(void **state);
SUM_TESTS(DECLARE)
#undef DECLARE

#define NO_SURFACE 0xffffu
#define HAIR_COSINE 0.01
#define HAIR_SHARE 0.002

// The result is negative if rays that start a hair apart disagree.
double light_along(const embree *e, const truth_sample *from, dvec3 direction, double reach, uint8_t mask);

// It has no lights. With an even seed it has cut-outs too, since not all of its leaves are glazed.
jumble glazed_jumble(uint64_t seed);

#endif
