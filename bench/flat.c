#include "flat.h"

#include "scene/reference/kit.h"

#include <stdlib.h>

static void append_instance(flat_mesh *flat, uint32_t index) {
    const scene *s = flat->scene;
    const scene_instance *instance = &s->instances[index];
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (s->materials[instance->material].alpha == SCENE_ALPHA_BLEND)
        return;
    flat->has_cutouts |= s->materials[instance->material].alpha == SCENE_ALPHA_MASK;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        size_t triangle = flat->triangle_count++;
        flat->sources[triangle] = (struct flat_source){index, (uint32_t)i};
        for (size_t corner = 0; corner < 3; corner++)
            flat->indices[3 * triangle + corner] = flat->vertex_count + mesh->indices[3 * i + corner];
    }
    const affine *world_from_mesh = &s->nodes[instance->node].world_from_node;
    for (size_t i = 0; i < mesh->vertex_count; i++)
        kit_store(flat->positions + (size_t)3 * flat->vertex_count++,
                  affine_point(world_from_mesh, dvec3_from_floats(mesh->positions + 3 * i)));
}

bool flat_create(const scene *s, flat_mesh *flat, failure *why) {
    size_t vertices = 1, triangles = 1; // Embree reads a little past the end
    for (uint32_t i = 0; i < s->instance_count; i++) {
        vertices += s->meshes[s->instances[i].mesh].vertex_count;
        triangles += s->meshes[s->instances[i].mesh].triangle_count;
    }
    *flat = (flat_mesh){.scene = s,
                        .positions = calloc(vertices, 3 * sizeof *flat->positions),
                        .indices = calloc(triangles, 3 * sizeof *flat->indices),
                        .sources = calloc(triangles, sizeof *flat->sources)};
    if (!flat->positions || !flat->indices || !flat->sources)
        return FAIL(why, "out of memory");
    for (uint32_t i = 0; i < s->instance_count; i++)
        append_instance(flat, i);
    return true;
}

void flat_free(flat_mesh *flat) {
    free(flat->positions);
    free(flat->indices);
    free(flat->sources);
}

dvec3 flat_blend(const scene_mesh *mesh, const float *values, uint32_t components, uint32_t triangle,
                 double u, double v) {
    const double weights[3] = {1 - u - v, u, v};
    dvec3 sum = {0, 0, 0};
    for (size_t i = 0; values && i < 3; i++) {
        const float *value = values + (size_t)components * mesh->indices[3 * (size_t)triangle + i];
        sum = dvec3_add(sum,
                        dvec3_scale((dvec3){value[0], value[1], components > 2 ? value[2] : 0}, weights[i]));
    }
    return sum;
}

static size_t wrapped_texel(double place, uint32_t size) {
    return (size_t)((place - floor(place)) * size) % size;
}

static bool is_cut_away(const flat_mesh *flat, struct flat_source source, double u, double v) {
    const scene *s = flat->scene;
    const scene_material *material = &s->materials[s->instances[source.instance].material];
    const scene_texture *texture = &material->textures[SCENE_SLOT_BASE_COLOR];
    if (material->alpha != SCENE_ALPHA_MASK || texture->image == SCENE_NONE)
        return false;
    const scene_mesh *mesh = &s->meshes[s->instances[source.instance].mesh];
    const scene_image *image = &s->images[texture->image];
    dvec3 uv = flat_blend(mesh, mesh->uvs[texture->uv_set], 2, source.triangle, u, v);
    size_t texel = wrapped_texel(uv.y, image->height) * image->width + wrapped_texel(uv.x, image->width);
    return material->base_color[3] * (float)image->pixels[4 * texel + 3] < 255 * material->alpha_cutoff;
}

// N hits are laid out as an RTCHit with an array of N in place of each field.
static const void *field_of(const struct RTCFilterFunctionNArguments *a, size_t offset) {
    return (const char *)a->hit + offset * a->N;
}

static void filter(const struct RTCFilterFunctionNArguments *a) {
    const flat_mesh *flat = a->geometryUserPtr;
    const uint32_t *triangles = field_of(a, offsetof(struct RTCHit, primID));
    const float *u = field_of(a, offsetof(struct RTCHit, u)), *v = field_of(a, offsetof(struct RTCHit, v));
    for (unsigned i = 0; i < a->N; i++)
        if (a->valid[i] && is_cut_away(flat, flat->sources[triangles[i]], u[i], v[i]))
            a->valid[i] = 0;
}

RTCScene flat_to_embree(flat_mesh *flat, RTCDevice device, enum RTCBuildQuality quality,
                        enum RTCSceneFlags flags) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, flat->positions, 0,
                               3 * sizeof *flat->positions, flat->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, flat->indices, 0,
                               3 * sizeof *flat->indices, flat->triangle_count);
    rtcSetGeometryUserData(geometry, flat);
    rtcSetGeometryIntersectFilterFunction(geometry, flat->has_cutouts ? filter : NULL);
    rtcSetGeometryOccludedFilterFunction(geometry, flat->has_cutouts ? filter : NULL);
    rtcCommitGeometry(geometry);
    RTCScene triangles = rtcNewScene(device);
    rtcSetSceneBuildQuality(triangles, quality);
    rtcSetSceneFlags(triangles, flags);
    rtcAttachGeometry(triangles, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(triangles);
    return triangles;
}
