// The cases of lobes.c, which run in the program of photometry.c.
#ifndef GNOMON_TESTS_LOBES_H
#define GNOMON_TESTS_LOBES_H

void lobes_match_their_specifications(void **state);
void lobes_reflect_no_more_than_they_receive(void **state);
void lobes_of_white_vanish_in_a_uniform_sky(void **state);
void lobes_gather_the_sky_from_where_they_face(void **state);
void lobes_of_sheen_have_their_albedo_at_any_roughness(void **state);
void lobes_over_glass_pass_what_they_do_not_reflect(void **state);
void lobes_dim_the_emission_beneath_a_coat(void **state);
void lobes_at_their_limits_stay_finite(void **state);

#endif
