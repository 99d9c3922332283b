// The rays that one invocation holds. A set of them is a bit for each.
#ifndef GNOMON_SHADOWS_RAYS_GLSL
#define GNOMON_SHADOWS_RAYS_GLSL

#include "shadows/passage.glsl"
#include "shadows/surface.glsl"

layout(constant_id = CONSTANT_RAYS) const uint RAYS = 1;
#define EACH_RAY [[unroll]] for (uint k = 0; k < RAYS; k++)
#define RAY_NUMBER(k) ((k)*LANES + LANE) // in its job
#define HAS_RAY(rays, k) (((rays) >> (k)&1u) != 0)

#ifdef SOFT
const bool IS_SOFT = true;
#else
const bool IS_SOFT = false;
#endif

surface surfaces[RAYS]; // indexed by variables, so that they stay in memory and leave the registers to the walk
passage passages[RAYS];
uint detoured; // the rays to this light that start from their surface's other origin

vec3 origin_of(uint ray) {
    return surfaces[ray].origin + (HAS_RAY(detoured, ray) ? surfaces[ray].detour : vec3(0));
}

#endif
