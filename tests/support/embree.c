#include "support/embree.h"

#include "scene/reference/kit.h"
#include "support/coverage.h"
#include "support/unit.h"

typedef struct query {
    embree_context context;
    const embree *embree;
    embree_hit ignored;
    bool is_from_camera, is_translucent, ignores_alpha;
    uint8_t mask;
    double light;
} query;

static bool is_seen(const query *q, const struct RTCRay *ray, const struct RTCHit *hit, double coverage) {
    const scene *s = q->embree->scene;
    const scene_instance *instance = &s->instances[hit->geomID];
    const scene_material *material = &s->materials[instance->material];
    bool is_clockwise = hit->Ng_x * ray->dir_x + hit->Ng_y * ray->dir_y + hit->Ng_z * ray->dir_z > 0;
    return (material->double_sided || is_clockwise == is_mirrored(s, instance)) &&
           (material->alpha == SCENE_ALPHA_BLEND) == q->is_translucent && (q->is_translucent || coverage > 0);
}

static bool ends_ray(query *q, const struct RTCRay *ray, const struct RTCHit *hit) {
    const embree *e = q->embree;
    if (hit->geomID == q->ignored.instance && hit->primID == q->ignored.triangle)
        return false;
    double coverage = coverage_at(e->scene, &e->scene->instances[hit->geomID], hit->primID, hit->u, hit->v);
    if (q->is_from_camera)
        return is_seen(q, ray, hit, coverage);
    if (!e->instance_masks || (e->instance_masks[hit->geomID] & q->mask))
        q->light *= q->ignores_alpha ? 0 : 1 - coverage;
    return q->light == 0;
}

// Rays go one at a time, so a packet is a plain ray.
static void filter(const struct RTCFilterFunctionNArguments *arguments) {
    if (!ends_ray((query *)arguments->context, (const struct RTCRay *)arguments->ray,
                  (const struct RTCHit *)arguments->hit))
        arguments->valid[0] = 0;
}

static struct RTCRay prepare(sight_ray ray, double near, double far) {
    return (struct RTCRay){.org_x = (float)ray.origin.x,
                           .org_y = (float)ray.origin.y,
                           .org_z = (float)ray.origin.z,
                           .dir_x = (float)ray.direction.x,
                           .dir_y = (float)ray.direction.y,
                           .dir_z = (float)ray.direction.z,
                           .tnear = (float)near,
                           .tfar = (float)far,
                           .mask = UINT32_MAX};
}

embree_hit embree_see(const embree *e, sight_ray ray, double near, bool is_translucent, embree_hit ignored) {
    query q = {.embree = e, .ignored = ignored, .is_from_camera = true, .is_translucent = is_translucent};
    struct RTCRayHit found = {prepare(ray, near, INFINITY), {.geomID = SCENE_NONE, .primID = SCENE_NONE}};
    embree_intersect(e->triangles, &q.context, &found);
    return (embree_hit){found.hit.geomID, found.hit.primID, found.ray.tfar};
}

static double light_left(query q, sight_ray ray, double far) {
    q.light = 1;
    struct RTCRay traced = prepare(ray, 0, far);
    embree_occlude(q.embree->triangles, &q.context, &traced);
    return q.light;
}

double embree_light(const embree *e, sight_ray ray, double far, uint8_t mask, embree_hit ignored) {
    return light_left((query){.embree = e, .ignored = ignored, .mask = mask}, ray, far);
}

bool embree_is_clear(const embree *e, sight_ray ray, double far, uint8_t mask) {
    return light_left((query){.embree = e, .ignored = EMBREE_MISS, .ignores_alpha = true, .mask = mask}, ray,
                      far) > 0;
}

static void add_instance(embree *e, RTCDevice device, uint32_t index) {
    const scene_instance *instance = &e->scene->instances[index];
    const scene_mesh *mesh = &e->scene->meshes[instance->mesh];
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                               3 * sizeof(float), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof(uint32_t), mesh->triangle_count);
    posed_vertex *vertices = e->vertices[index] = zeroed(mesh->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = pose_vertex(e->scene, instance, i);
        vertices[i].position = dvec3_sub(vertices[i].position, e->origin);
        kit_store(positions + 3 * i, vertices[i].position);
    }
    rtcSetGeometryIntersectFilterFunction(geometry, filter);
    rtcSetGeometryOccludedFilterFunction(geometry, filter);
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(e->triangles, geometry, index);
    rtcReleaseGeometry(geometry);
}

embree embree_open(const scene *s, const uint8_t *instance_masks, dvec3 origin) {
    RTCDevice device = rtcNewDevice("threads=1");
    embree e = {s, instance_masks, origin, rtcNewScene(device),
                zeroed(s->instance_count, sizeof(posed_vertex *))};
    rtcSetSceneFlags(e.triangles, RTC_SCENE_FLAG_ROBUST);
    for (uint32_t i = 0; i < s->instance_count; i++)
        add_instance(&e, device, i);
    rtcCommitScene(e.triangles);
    assert_int_equal(rtcGetDeviceError(device), RTC_ERROR_NONE);
    // Embree's scene keeps a reference to it.
    rtcReleaseDevice(device);
    return e;
}

void embree_close(embree *e) {
    for (uint32_t i = 0; i < e->scene->instance_count; i++)
        free(e->vertices[i]);
    free(e->vertices);
    rtcReleaseScene(e->triangles);
}
