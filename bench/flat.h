// A posed scene as one mesh, which is the form that Embree traces fastest.
#ifndef GNOMON_BENCH_FLAT_H
#define GNOMON_BENCH_FLAT_H

#include "base/failure.h"
#include "scene/scene.h"
#include "support/embree_calls.h"

typedef struct flat_mesh {
    const scene *scene;
    uint32_t vertex_count, triangle_count;
    float *positions; // In world space.
    uint32_t *indices;
    struct flat_source {
        uint32_t instance, triangle;
    } * sources;
    bool has_cutouts;
} flat_mesh;

// Leaves out blended surfaces, which stop no ray, and takes no notice of skins. Free it even if this fails.
bool flat_create(const scene *s, flat_mesh *flat, failure *why);
void flat_free(flat_mesh *flat);

// A committed scene that reads `flat`. Cut-outs are filtered by their texture's nearest texel.
RTCScene flat_to_embree(flat_mesh *flat, RTCDevice device, enum RTCBuildQuality quality,
                        enum RTCSceneFlags flags);

// The blend of a vertex attribute of 2 or 3 floats at a hit.
dvec3 flat_blend(const scene_mesh *mesh, const float *values, uint32_t components, uint32_t triangle,
                 double u, double v);

#endif
