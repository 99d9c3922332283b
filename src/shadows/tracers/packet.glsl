// The rays that one invocation holds. A set of them is a bit for each.
#ifndef GNOMON_SHADOWS_TRACERS_PACKET_GLSL
#define GNOMON_SHADOWS_TRACERS_PACKET_GLSL

#include "shadows/tracers/passage.glsl"
#include "shadows/surfaces/surface.glsl"

layout(constant_id = CONSTANT_RAYS) const uint RAYS = 1;
#define EACH_RAY [[unroll]] for (uint k = 0; k < RAYS; k++)
#define RAY_NUMBER(k) ((k)*LANES + LANE) // in its job
#define HAS_RAY(rays, k) (((rays) >> (k)&1u) != 0)

#ifdef SOFT
const bool IS_SOFT = true;
#else
const bool IS_SOFT = false;
#endif

passage passages[RAYS];
uint detoured; // the rays to this light that start from their surface's other origin

// No private array here may have a variable index: NVIDIA's compiler then moves most of the others to memory too.
surface surfaces[RAYS];

surface surface_of(uint ray) {
    surface s = surfaces[0];
    EACH_RAY if (k == ray) s = surfaces[k];
    return s;
}

void set_surface(uint ray, surface s) {
    EACH_RAY if (k == ray || RAYS == 1) surfaces[k] = s;
}

vec3 origin_of(uint k) {
    surface s = surface_of(k);
    return s.origin + (HAS_RAY(detoured, k) ? s.detour : vec3(0));
}

#endif
