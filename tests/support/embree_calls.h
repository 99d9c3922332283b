// The calls that differ between Embree 3 and 4, for the tests and benchmarks that trace rays themselves.
#ifndef GNOMON_TESTS_EMBREE_CALLS_H
#define GNOMON_TESTS_EMBREE_CALLS_H

#include "render/cpu/embree.h"

#if GNOMON_EMBREE >= 4

typedef struct RTCRayQueryContext embree_context;

static inline void embree_intersect(RTCScene in, embree_context *context, struct RTCRayHit *ray) {
    struct RTCIntersectArguments arguments;
    rtcInitIntersectArguments(&arguments);
    rtcInitRayQueryContext(context);
    arguments.context = context;
    rtcIntersect1(in, ray, &arguments);
}

static inline void embree_occlude(RTCScene in, embree_context *context, struct RTCRay *ray) {
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    rtcInitRayQueryContext(context);
    arguments.context = context;
    rtcOccluded1(in, ray, &arguments);
}

static inline void embree_occlude_coherent(const int *valid, RTCScene in, struct RTCRay8 *rays) {
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded8(valid, in, rays, &arguments);
}

static inline void embree_occlude_coherent_16(const int *valid, RTCScene in, struct RTCRay16 *rays) {
    struct RTCOccludedArguments arguments;
    rtcInitOccludedArguments(&arguments);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcOccluded16(valid, in, rays, &arguments);
}

#else

typedef struct RTCIntersectContext embree_context;

static inline void embree_intersect(RTCScene in, embree_context *context, struct RTCRayHit *ray) {
    rtcInitIntersectContext(context);
    rtcIntersect1(in, context, ray);
}

static inline void embree_occlude(RTCScene in, embree_context *context, struct RTCRay *ray) {
    rtcInitIntersectContext(context);
    rtcOccluded1(in, context, ray);
}

static inline void embree_occlude_coherent(const int *valid, RTCScene in, struct RTCRay8 *rays) {
    embree_context context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded8(valid, in, &context, rays);
}

static inline void embree_occlude_coherent_16(const int *valid, RTCScene in, struct RTCRay16 *rays) {
    embree_context context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded16(valid, in, &context, rays);
}

#endif

#endif
