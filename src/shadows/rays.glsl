// The rays that one invocation holds. A set of them is a bit for each.
#ifndef GNOMON_SHADOWS_RAYS_GLSL
#define GNOMON_SHADOWS_RAYS_GLSL

#include "shadows/passage.glsl"
#include "shadows/surface.glsl"

layout(constant_id = CONSTANT_RAYS) const uint RAYS = 1;
#define EACH_RAY [[unroll]] for (uint k = 0; k < RAYS; k++)
#define HAS_RAY(rays, k) (((rays) >> (k)&1u) != 0)

surface surfaces[RAYS];
vec3 ray_origins[RAYS];
passage passages[RAYS];

// An index that is not a constant would move the array out of registers.
surface surface_of(uint ray) {
    surface s = surfaces[0];
    EACH_RAY s = k == ray ? surfaces[k] : s;
    return s;
}

#endif
