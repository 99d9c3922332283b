// The beam tracer, in which a subgroup walks gnomon's own BVHs once for all of a packet's rays to a light.
#ifndef GNOMON_SHADOWS_BEAM_BEAM_H
#define GNOMON_SHADOWS_BEAM_BEAM_H

#include "shadows/tracers/tracers.h"

#define MOST_RAYS_OF_A_LANE 4

team_shape gn_beam_shape(const gpu *g);
gpu_kernel gn_beam_kernel(const recording *r, kernel_kind kind);

// Makes a kernel of any shader that uses walk.glsl.
gpu_kernel gn_walking_kernel(const recording *r, gpu_shader shader);

// Does the same for one that uses bundle.glsl.
gpu_kernel gn_bundle_kernel(const recording *r, gpu_shader shader, bool is_widened);

// Runs a shader in which each of `count` subgroups searches the BVHs around one place.
gn_result gn_run_searches(const recording *r, gpu_shader shader, uint32_t count);

// Finds the soft lamps that have no triangle near them. It serves every tracer, if the world has gnomon's
// BVHs.
gn_result gn_find_clearances(const recording *r);

#endif
