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

passage passages[RAYS];
uint detoured; // the rays to this light that start from their surface's other origin

// A subgroup keeps its surfaces out of the registers, which the walk needs. No private array here may have a variable
// index: NVIDIA's compiler then moves most of the others to memory too.
#ifdef GNOMON_SHADOWS_LANES_GLSL
shared uvec4 kept_origins[RAYS * LANES];
shared uvec2 kept_normals[RAYS * LANES];
shared float kept_detours[3 * RAYS * LANES];

surface surface_of(uint k) {
    uint i = RAY_NUMBER(k);
    uvec4 origin = kept_origins[i];
    return surface(uintBitsToFloat(origin.xyz), vec3(kept_detours[3 * i], kept_detours[3 * i + 1], kept_detours[3 * i + 2]),
                   uvec3(origin.w, kept_normals[i]));
}

void set_surface(uint k, surface s) {
    uint i = RAY_NUMBER(k);
    kept_origins[i] = uvec4(floatBitsToUint(s.origin), s.normals.x);
    kept_normals[i] = s.normals.yz;
    [[unroll]] for (uint axis = 0; axis < 3; axis++)
        kept_detours[3 * i + axis] = s.detour[axis];
}
#else
surface own_surface;

surface surface_of(uint k) {
    return own_surface;
}

void set_surface(uint k, surface s) {
    own_surface = s;
}
#endif

vec3 origin_of(uint k) {
    surface s = surface_of(k);
    return s.origin + (HAS_RAY(detoured, k) ? s.detour : vec3(0));
}

#endif
