// Every tracer defines these functions, and own_lane() of packet.glsl. All the lanes of a team call them together.
#ifndef GNOMON_SHADOWS_TRACERS_TRACER_GLSL
#define GNOMON_SHADOWS_TRACERS_TRACER_GLSL

#include "shadows/tracers/packet.glsl"

// Returns whether a condition holds in any lane of the team.
bool in_any_lane(bool condition);

// Joins the lanes' sets of rays into one set with a bit for each ray_number(). Lane n gets its word n, or 0.
uint gather_rays(uint rays);

// Returns the share of a short step that is clear of geometry.
float trace_lift(bool is_wanted, vec3 origin, vec3 step);

// Finds the share of a light that reaches each of `rays`, and gives the others 0. It may drop from the set the rays
// that need no answer. Returns how many rays it spent.
uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]);

#endif
