#include "support/truth.h"

#include "scene/reference/kit.h"
#include "support/posed.h"
#include "support/unit.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

#define HAIR_PIXELS 0.002
#define HAIR_COSINE 0.01

// Everything is placed relative to the eye, where floats are at their best.
typedef struct tracer {
    const scene *scene;
    const shadow_masks *masks;
    const sight *sight;
    RTCScene triangles;
    posed_vertex **vertices; // of each instance
} tracer;

typedef struct query {
    struct RTCIntersectContext context;
    const tracer *tracer;
    truth_sample ignored;
    bool is_from_camera;
    uint8_t mask;
} query;

typedef struct surface {
    truth_sample sample;
    dvec3 point, normal, smooth_normal, tangent; // the normals are on the camera's side
    double hair;                                 // a length well over the rounding of the point
} surface;

static const uint32_t *corners_of(const tracer *t, uint32_t instance, size_t triangle) {
    return t->scene->meshes[t->scene->instances[instance].mesh].indices + 3 * triangle;
}

static bool is_cut_away(const tracer *t, const struct RTCHit *hit) {
    const scene_instance *instance = &t->scene->instances[hit->geomID];
    if (!is_cut_by_vertices(t->scene, instance))
        return false;
    const scene_material *material = &t->scene->materials[instance->material];
    const float *alphas = t->scene->meshes[instance->mesh].colors + 3;
    const uint32_t *at = corners_of(t, hit->geomID, hit->primID);
    float alpha =
        (1 - hit->u - hit->v) * alphas[4 * at[0]] + hit->u * alphas[4 * at[1]] + hit->v * alphas[4 * at[2]];
    return alpha * material->base_color[3] < material->alpha_cutoff;
}

static bool is_culled(const tracer *t, const struct RTCRay *ray, const struct RTCHit *hit) {
    const scene_instance *instance = &t->scene->instances[hit->geomID];
    bool is_clockwise = hit->Ng_x * ray->dir_x + hit->Ng_y * ray->dir_y + hit->Ng_z * ray->dir_z > 0;
    return !t->scene->materials[instance->material].double_sided &&
           is_clockwise != is_mirrored(t->scene, instance);
}

// Rays go one at a time, so a packet is a plain ray.
static void filter(const struct RTCFilterFunctionNArguments *arguments) {
    const query *q = (const query *)arguments->context;
    const tracer *t = q->tracer;
    const struct RTCHit *hit = (const struct RTCHit *)arguments->hit;
    bool passes = q->is_from_camera ? is_culled(t, (const struct RTCRay *)arguments->ray, hit)
                                    : t->masks && !(t->masks->instances[hit->geomID] & q->mask);
    bool is_ignored = hit->geomID == q->ignored.instance && hit->primID == q->ignored.triangle;
    if (passes || is_ignored || is_cut_away(t, hit))
        arguments->valid[0] = 0;
}

static struct RTCRay prepare(query *q, sight_ray ray, double near, double far) {
    rtcInitIntersectContext(&q->context);
    q->context.filter = filter;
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

static truth_sample nearest_hit(const tracer *t, sight_ray ray, truth_sample ignored) {
    query q = {.tracer = t, .ignored = ignored, .is_from_camera = true};
    struct RTCRayHit found = {prepare(&q, ray, t->sight->lens.near, INFINITY),
                              {.geomID = SCENE_NONE, .primID = SCENE_NONE}};
    rtcIntersect1(t->triangles, &q.context, &found);
    return (truth_sample){true, found.hit.geomID, found.hit.primID, found.ray.tfar};
}

static truth_sample see(const tracer *t, size_t sample) {
    static const double nudges[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    truth_sample nothing = {.instance = SCENE_NONE};
    sight_ray ray = sight_sample_ray(t->sight, sample, 0, 0);
    truth_sample seen = nearest_hit(t, ray, nothing);
    if (seen.instance != SCENE_NONE)
        seen.is_sure = nearest_hit(t, ray, seen).depth > seen.depth * (1 + 1e-5);
    for (int i = 0; i < 4; i++) {
        ray = sight_sample_ray(t->sight, sample, HAIR_PIXELS * nudges[i][0], HAIR_PIXELS * nudges[i][1]);
        truth_sample beside = nearest_hit(t, ray, nothing);
        seen.is_sure &= beside.instance == seen.instance && beside.triangle == seen.triangle;
    }
    return seen;
}

static surface rebuild(const tracer *t, sight_ray ray, truth_sample seen) {
    const uint32_t *corners = corners_of(t, seen.instance, seen.triangle);
    const posed_vertex *vertices = t->vertices[seen.instance];
    posed_vertex at[3] = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
    dvec3 edge = dvec3_sub(at[1].position, at[0].position);
    dvec3 normal = dvec3_cross(edge, dvec3_sub(at[2].position, at[0].position));
    double slope = dvec3_dot(normal, ray.direction);
    seen.depth = dvec3_dot(normal, dvec3_sub(at[0].position, ray.origin)) / slope;
    surface s = {.sample = seen,
                 .point = dvec3_add(ray.origin, dvec3_scale(ray.direction, seen.depth)),
                 .normal = dvec3_normalize(dvec3_scale(normal, -slope)),
                 .tangent = dvec3_normalize(edge)};
    double farthest = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 opposite = dvec3_cross(dvec3_sub(at[(i + 1) % 3].position, s.point),
                                     dvec3_sub(at[(i + 2) % 3].position, s.point));
        s.smooth_normal = dvec3_add(s.smooth_normal, dvec3_scale(at[i].normal, dvec3_dot(opposite, normal)));
        farthest = fmax(farthest, dvec3_length(at[i].position));
    }
    bool is_back = (slope > 0) != is_mirrored(t->scene, &t->scene->instances[seen.instance]);
    s.smooth_normal = dvec3_length(s.smooth_normal) > 0
                          ? dvec3_normalize(dvec3_scale(s.smooth_normal, is_back ? -1 : 1))
                          : s.normal;
    s.hair = 0x1p-15 * dvec3_length(s.point) + 0x1p-18 * farthest;
    return s;
}

static verdict trace_shadow(const tracer *t, const surface *s, uint32_t light, dvec3 to_light) {
    static const dvec3 nudges[] = {{0, 0, 0.03}, {2, 0, 1}, {-1, 2, 1}, {-1, -2, 1}, {0, 0, 3}};
    bool is_sun = t->scene->lights[light].kind == SCENE_LIGHT_SUN;
    affine frame = affine_from_columns(s->tangent, dvec3_cross(s->normal, s->tangent), s->normal, s->point);
    size_t blocked = 0, count = sizeof nudges / sizeof *nudges;
    for (size_t i = 0; i < count; i++) {
        dvec3 origin = affine_point(&frame, dvec3_scale(nudges[i], s->hair));
        dvec3 direction = is_sun ? to_light : dvec3_add(to_light, dvec3_sub(s->point, origin));
        query q = {.tracer = t, .ignored = s->sample, .mask = t->masks ? t->masks->lights[light] : 0xff};
        // A lamp may lie in a surface, so its end of the ray moves too.
        double end = is_sun ? INFINITY : 1 + nudges[i].x * s->hair / dvec3_length(to_light);
        struct RTCRay ray = prepare(&q, (sight_ray){origin, direction}, 0, end);
        rtcOccluded1(t->triangles, &q.context, &ray);
        blocked += ray.tfar < 0;
    }
    if (blocked == 0)
        return VERDICT_LIT;
    return blocked == count ? VERDICT_BLOCKED : VERDICT_UNSURE;
}

static verdict judge_light(const tracer *t, const surface *s, uint32_t index) {
    const scene_light *light = &t->scene->lights[index];
    const affine *frame = &t->scene->nodes[light->node].world_from_node;
    dvec3 back = dvec3_normalize(affine_column(frame, 2));
    dvec3 to_light = light->kind == SCENE_LIGHT_SUN
                         ? back
                         : dvec3_sub(dvec3_sub(affine_column(frame, 3), sight_eye(t->sight)), s->point);
    dvec3 unit = dvec3_normalize(to_light);

    // Below zero, the light adds nothing.
    double margin = dvec3_dot(s->smooth_normal, unit);
    if (light->kind != SCENE_LIGHT_SUN)
        margin = fmin(margin, 10 * (1 - dvec3_length(to_light) / light->range));
    if (light->kind == SCENE_LIGHT_SPOT)
        margin = fmin(margin, 10 * (dvec3_dot(back, unit) - cosf(light->outer_cone)));

    if (dvec3_dot(s->smooth_normal, s->normal) <= 0)
        return VERDICT_UNSURE;
    if (margin < -HAIR_COSINE)
        return VERDICT_UNREACHED;
    if (margin < HAIR_COSINE || dvec3_dot(s->normal, unit) < HAIR_COSINE)
        return VERDICT_UNSURE;
    return light->casts_shadow ? trace_shadow(t, s, index, to_light) : VERDICT_LIT;
}

static void add_instance(tracer *t, RTCDevice device, uint32_t index) {
    const scene_instance *instance = &t->scene->instances[index];
    const scene_mesh *mesh = &t->scene->meshes[instance->mesh];
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    float *positions = rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                               3 * sizeof(float), mesh->vertex_count);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, mesh->indices, 0,
                               3 * sizeof(uint32_t), mesh->triangle_count);
    posed_vertex *vertices = t->vertices[index] = zeroed(mesh->vertex_count, sizeof *vertices);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        vertices[i] = pose_vertex(t->scene, instance, i);
        vertices[i].position = dvec3_sub(vertices[i].position, sight_eye(t->sight));
        kit_store(positions + 3 * i, vertices[i].position);
    }
    rtcCommitGeometry(geometry);
    rtcAttachGeometryByID(t->triangles, geometry, index);
    rtcReleaseGeometry(geometry);
}

// Through the middle of the pixel's samples that show the same triangle. False if it is unsure which they
// are.
static bool find_middle(const tracer *t, const truth_sample *samples, size_t index, sight_ray *middle) {
    size_t first = index - index % t->sight->samples;
    sight_ray sum = {0};
    double count = 0;
    for (size_t i = first; i < first + t->sight->samples; i++) {
        if (!samples[i].is_sure)
            return false;
        if (samples[i].instance != samples[index].instance || samples[i].triangle != samples[index].triangle)
            continue;
        sight_ray ray = sight_sample_ray(t->sight, i, 0, 0);
        sum = (sight_ray){dvec3_add(sum.origin, ray.origin), dvec3_add(sum.direction, ray.direction)};
        count++;
    }
    *middle = (sight_ray){dvec3_scale(sum.origin, 1 / count), dvec3_scale(sum.direction, 1 / count)};
    return true;
}

static void judge_sample(const tracer *t, truth_sample *samples, size_t index, uint8_t *verdicts) {
    truth_sample *sample = &samples[index];
    bool is_sky = sample->instance == SCENE_NONE;
    sight_ray middle;
    memset(verdicts, sample->is_sure && is_sky ? VERDICT_UNREACHED : VERDICT_UNSURE, t->scene->light_count);
    if (is_sky)
        return;
    sample->depth = rebuild(t, sight_sample_ray(t->sight, index, 0, 0), *sample).sample.depth;
    if (!find_middle(t, samples, index, &middle))
        return;
    surface s = rebuild(t, middle, *sample);
    for (uint32_t light = 0; light < t->scene->light_count; light++)
        verdicts[light] = (uint8_t)judge_light(t, &s, light);
}

truth truth_trace(const scene *s, const shadow_masks *masks, const sight *v) {
    RTCDevice device = rtcNewDevice("threads=1");
    tracer t = {s, masks, v, rtcNewScene(device), zeroed(s->instance_count, sizeof(posed_vertex *))};
    rtcSetSceneFlags(t.triangles, RTC_SCENE_FLAG_ROBUST | RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
    for (uint32_t i = 0; i < s->instance_count; i++)
        add_instance(&t, device, i);
    rtcCommitScene(t.triangles);
    assert_int_equal(rtcGetDeviceError(device), RTC_ERROR_NONE);

    size_t count = sight_sample_count(v);
    truth result = {zeroed(count, sizeof(truth_sample)), zeroed(count, s->light_count)};
    for (size_t i = 0; i < count; i++)
        result.samples[i] = see(&t, i);
    for (size_t i = 0; i < count; i++)
        judge_sample(&t, result.samples, i, result.verdicts + i * s->light_count);

    for (uint32_t i = 0; i < s->instance_count; i++)
        free(t.vertices[i]);
    free(t.vertices);
    rtcReleaseScene(t.triangles);
    rtcReleaseDevice(device);
    return result;
}

void truth_free(truth *t) {
    free(t->samples);
    free(t->verdicts);
}
