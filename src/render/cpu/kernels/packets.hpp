// What camera rays and shadow rays share: the calls of Embree 3 and 4, and the tests of a filter function.
#pragma once

#include "render/cpu/kernels/rays.hpp"

namespace glsl {

#if GNOMON_EMBREE >= 4

using embree_context = RTCRayQueryContext;

template <typename Arguments>
Arguments arguments_for(embree_context &context, bool is_coherent, void (*start)(Arguments *)) {
    Arguments arguments;
    start(&arguments);
    rtcInitRayQueryContext(&context);
    arguments.context = &context;
    arguments.flags = is_coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    return arguments;
}

#define INTERSECT(width, packet)                                              \
    auto arguments = arguments_for(context, true, rtcInitIntersectArguments); \
    rtcIntersect##width(valid, scene, &(packet), &arguments)
#define OCCLUDE(width, packet)                                                      \
    auto arguments = arguments_for(context, is_coherent, rtcInitOccludedArguments); \
    rtcOccluded##width(valid, scene, &(packet), &arguments)

#else

using embree_context = RTCIntersectContext;

inline embree_context *started(embree_context &context, bool is_coherent) {
    rtcInitIntersectContext(&context);
    context.flags = is_coherent ? RTC_INTERSECT_CONTEXT_FLAG_COHERENT : RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT;
    return &context;
}

#define INTERSECT(width, packet) rtcIntersect##width(valid, scene, started(context, true), &(packet))
#define OCCLUDE(width, packet) rtcOccluded##width(valid, scene, started(context, is_coherent), &(packet))

#endif

#define PACKETS_OF(width)                                                                            \
    inline void intersect(const int *valid, RTCScene scene, embree_context &context,                 \
                          RTCRayHit##width &packet) {                                                \
        INTERSECT(width, packet);                                                                    \
    }                                                                                                \
    inline void occlude(const int *valid, RTCScene scene, embree_context &context, bool is_coherent, \
                        RTCRay##width &packet) {                                                     \
        OCCLUDE(width, packet);                                                                      \
    }
PACKETS_OF(4)
PACKETS_OF(8)

inline RTCScene scene_at(const_words pointer) {
    return reinterpret_cast<RTCScene>(const_cast<u32 *>(pointer.at));
}

// Embree requires this of a ray, and does not check it.
FORMULA bool is_valid_ray(vec3 origin, vec3 direction, float near, float far) {
    return all(bvec2(dot(abs(origin) + abs(direction), vec3(1)) < 1e18f, near <= far));
}

template <uint WIDTH> FORMULA bool has_valid_ray(const int *valid) {
    int any = 0;
    for (uint lane = 0; lane < WIDTH; lane++)
        any |= valid[lane];
    return any != 0;
}

template <typename Packet>
FORMULA void set_ray(Packet &packet, std::size_t lane, uint id, vec3 origin, vec3 direction, float near,
                     float far, uint mask) {
    packet.org_x[lane] = origin.x;
    packet.org_y[lane] = origin.y;
    packet.org_z[lane] = origin.z;
    packet.dir_x[lane] = direction.x;
    packet.dir_y[lane] = direction.y;
    packet.dir_z[lane] = direction.z;
    packet.tnear[lane] = near;
    packet.tfar[lane] = far;
    packet.time[lane] = 0;
    packet.mask[lane] = mask;
    packet.id[lane] = id;
    packet.flags[lane] = 0;
}

// All the hits that a filter function gets at once are on one triangle.
inline uvec2 filtered_triangle(const cpu_world &world, const RTCFilterFunctionNArguments &arguments) {
    uint lane = 0;
    while (arguments.valid[lane] == 0 && lane + 1 < arguments.N)
        lane++;
    uint first = world.first_members.at[RTCHitN_instID(arguments.hit, arguments.N, lane, 0)];
    return {world.members.at[first + RTCHitN_geomID(arguments.hit, arguments.N, lane)],
            RTCHitN_primID(arguments.hit, arguments.N, lane)};
}

inline uint queried_instance(const cpu_world &world, const RTCPointQueryFunctionArguments &arguments) {
    return world.members.at[world.first_members.at[arguments.context->instID[0]] + arguments.geomID];
}

inline vec3 weights_of_hit(const RTCFilterFunctionNArguments &arguments, uint lane) {
    float u = RTCHitN_u(arguments.hit, arguments.N, lane), v = RTCHitN_v(arguments.hit, arguments.N, lane);
    return {1 - u - v, u, v};
}

// These are in the space of the BLAS.
struct crossing {
    vec3 normal, direction;
};

FORMULA crossing crossing_of(const RTCFilterFunctionNArguments &a, uint lane) {
    return {
        {RTCHitN_Ng_x(a.hit, a.N, lane), RTCHitN_Ng_y(a.hit, a.N, lane), RTCHitN_Ng_z(a.hit, a.N, lane)},
        {RTCRayN_dir_x(a.ray, a.N, lane), RTCRayN_dir_y(a.ray, a.N, lane), RTCRayN_dir_z(a.ray, a.N, lane)}};
}

inline alpha_corners alpha_corners_of(const cpu_world &world, uvec2 id) {
    const alpha_source &source = *world.casters.at[id.x].alpha.at;
    uvec3 corners = world.instances.at[id.x].triangles.at[id.y];
    alpha_corners found = {mat3x2(0), vec3(1)};
    for (int i = 0; i < 3; i++) {
        vec3 uv = vec3(IS_NULL(source.uvs) ? vec2(0) : source.uvs.at[corners[i]], 1);
        found.uvs[i] = vec2(dot(source.u_row, uv), dot(source.v_row, uv));
        if ((source.record.flags & ALPHA_AT_VERTICES) != 0)
            found.alphas[i] = source.colors.at[corners[i]].a;
    }
    return found;
}

} // namespace glsl
