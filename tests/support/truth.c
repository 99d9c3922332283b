#include "support/truth.h"

#include "support/disc.h"
#include "support/embree.h"
#include "support/unit.h"

#define HAIR_PIXELS 0.002
#define HAIR_COSINE 0.01
#define HOST_COSINE 0.05 // An application's normal is trusted to within 2 degrees.
#define HAIR_DEPTH 1e-5
#define HAIR_SHARE 0.002
#define LEAST_RISE 0.03 // A ray starts at least this many hairs over its surface.
#define DISC_RAYS 256

typedef struct tracer {
    const scene *scene;
    const shadow_masks *masks;
    const sight *sight; // It is null when tracing from points.
    embree embree;
    uint32_t layer;
} tracer;

typedef struct surface {
    embree_hit hit;
    dvec3 point, normal, smooth_normal, tangent; // The normals are on the camera's side.
    double hair;                                 // This length is well over the point's rounding error.
} surface;

// A light as a surface sees it.
typedef struct source {
    const scene_light *light;
    uint8_t mask;
    dvec3 to_light, unit; // They are equal for a sun.
    double radius;        // It is an angle.
} source;

static bool is_same_triangle(embree_hit a, embree_hit b) {
    return a.instance == b.instance && a.triangle == b.triangle;
}

static bool are_apart(embree_hit a, embree_hit b) {
    return a.instance == SCENE_NONE || fabs(a.depth - b.depth) > a.depth * HAIR_DEPTH;
}

// It is unsure where two faces that matter lie at one depth.
static embree_hit find_layer(const tracer *t, sight_ray ray, bool *is_sure) {
    double near = t->sight->lens.near;
    embree_hit solid = embree_see(&t->embree, ray, near, false, EMBREE_MISS);
    if (t->layer == 0) {
        *is_sure &= are_apart(solid, embree_see(&t->embree, ray, near, false, solid));
        return solid;
    }
    embree_hit pane = EMBREE_MISS, next = embree_see(&t->embree, ray, near, true, pane);
    for (uint32_t layer = 0; layer < t->layer; layer++) {
        pane = next;
        *is_sure &= are_apart(pane, solid);
        if (pane.depth >= solid.depth)
            return EMBREE_MISS;
        next = embree_see(&t->embree, ray, pane.depth, true, pane);
        *is_sure &= are_apart(pane, next);
    }
    return pane;
}

static truth_sample see(const tracer *t, size_t sample) {
    static const double nudges[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    bool is_sure = true, unused = true;
    embree_hit seen = find_layer(t, sight_sample_ray(t->sight, sample, 0, 0), &is_sure);
    for (int i = 0; i < 4; i++) {
        sight_ray ray =
            sight_sample_ray(t->sight, sample, HAIR_PIXELS * nudges[i][0], HAIR_PIXELS * nudges[i][1]);
        is_sure &= is_same_triangle(find_layer(t, ray, &unused), seen);
    }
    return (truth_sample){
        .is_sure = is_sure, .instance = seen.instance, .triangle = seen.triangle, .depth = seen.depth};
}

static surface rebuild(const tracer *t, sight_ray ray, truth_sample seen) {
    const scene_instance *instance = &t->scene->instances[seen.instance];
    const uint32_t *corners = t->scene->meshes[instance->mesh].indices + 3 * (size_t)seen.triangle;
    const posed_vertex *vertices = t->embree.vertices[seen.instance];
    posed_vertex at[3] = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
    dvec3 edge = dvec3_sub(at[1].position, at[0].position);
    dvec3 normal = dvec3_cross(edge, dvec3_sub(at[2].position, at[0].position));
    double slope = dvec3_dot(normal, ray.direction);
    double depth = dvec3_dot(normal, dvec3_sub(at[0].position, ray.origin)) / slope;
    surface s = {.hit = {seen.instance, seen.triangle, depth},
                 .point = dvec3_add(ray.origin, dvec3_scale(ray.direction, depth)),
                 .normal = dvec3_normalize(dvec3_scale(normal, -slope)),
                 .tangent = dvec3_normalize(edge)};
    double farthest = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 opposite = dvec3_cross(dvec3_sub(at[(i + 1) % 3].position, s.point),
                                     dvec3_sub(at[(i + 2) % 3].position, s.point));
        s.smooth_normal = dvec3_add(s.smooth_normal, dvec3_scale(at[i].normal, dvec3_dot(opposite, normal)));
        farthest = fmax(farthest, dvec3_length(at[i].position));
    }
    bool is_back = (slope > 0) != is_mirrored(t->scene, instance);
    s.smooth_normal = dvec3_length(s.smooth_normal) > 0
                          ? dvec3_normalize(dvec3_scale(s.smooth_normal, is_back ? -1 : 1))
                          : s.normal;
    s.hair = 0x1p-15 * dvec3_length(s.point) + 0x1p-18 * farthest;
    return s;
}

static dvec3 nudged(const surface *s, dvec3 hairs) {
    affine frame = affine_from_columns(s->tangent, dvec3_cross(s->normal, s->tangent), s->normal, s->point);
    return affine_point(&frame, dvec3_scale(hairs, s->hair));
}

// The result is negative if the rays disagree.
static double hard_share(const tracer *t, const surface *s, const source *from) {
    static const dvec3 nudges[] = {{0, 0, LEAST_RISE}, {2, 0, 1}, {-1, 2, 1}, {-1, -2, 1}, {0, 0, 3}};
    bool is_sun = from->light->kind == SCENE_LIGHT_SUN;
    double least = 1, most = 0;
    for (size_t i = 0; i < sizeof nudges / sizeof *nudges; i++) {
        dvec3 origin = nudged(s, nudges[i]);
        dvec3 direction = is_sun ? from->unit : dvec3_add(from->to_light, dvec3_sub(s->point, origin));
        // A lamp may lie in a surface, so its end of the ray moves too.
        double end = is_sun ? INFINITY : 1 + nudges[i].x * s->hair / dvec3_length(from->to_light);
        double share = embree_light(&t->embree, (sight_ray){origin, direction}, end, from->mask, s->hit);
        least = fmin(least, share);
        most = fmax(most, share);
    }
    return most - least < HAIR_SHARE ? least : -1;
}

// The rays are weighted by the cosine. A lamp's rays end on the disc through its centre, and count only where
// no triangle stands between their end and the centre. The result is negative if so few count that the
// tracer's pattern decides.
static double soft_share(const tracer *t, const surface *s, const source *from, bool has_normal) {
    double sum = 0, total = 0, least = 1, most = 0;
    uint32_t counted = 0;
    dvec3 origin = nudged(s, (dvec3){0, 0, LEAST_RISE}), centre = dvec3_add(origin, from->to_light);
    for (uint32_t i = 0; i < DISC_RAYS; i++) {
        dvec3 direction = disc_direction(from->unit, from->radius, i, DISC_RAYS);
        double end = INFINITY;
        if (from->light->kind != SCENE_LIGHT_SUN) {
            end = dvec3_length(from->to_light) / dvec3_dot(direction, from->unit);
            sight_ray spoke = {centre, dvec3_sub(dvec3_scale(direction, end), from->to_light)};
            if (!embree_is_clear(&t->embree, spoke, 1, from->mask))
                continue;
        }
        double weight = has_normal ? dvec3_dot(direction, s->smooth_normal) : 1;
        double light = embree_light(&t->embree, (sight_ray){origin, direction}, end, from->mask, s->hit);
        sum += weight * light;
        total += weight;
        least = fmin(least, light);
        most = fmax(most, light);
        counted++;
    }
    if (counted >= DISC_RAYS / 4)
        return sum / total;
    double central = hard_share(t, s, from);
    return fmax(most, central) - fmin(least, central) < HAIR_SHARE ? central : -1;
}

// Below zero, the light is out of range or the point outside its cone.
static double reach_margin(const source *from, dvec3 back) {
    double margin = 1;
    if (from->light->kind != SCENE_LIGHT_SUN)
        margin = 10 * (1 - dvec3_length(from->to_light) / from->light->range);
    if (from->light->kind == SCENE_LIGHT_SPOT)
        margin = fmin(margin, 10 * (dvec3_dot(back, from->unit) - cosf(from->light->outer_cone)));
    return margin;
}

static verdict judge_light(const tracer *t, surface s, uint32_t index, float *share) {
    const scene_light *light = &t->scene->lights[index];
    const affine *frame = &t->scene->nodes[light->node].world_from_node;
    dvec3 back = dvec3_normalize(affine_column(frame, 2));
    source from = {.light = light, .mask = t->masks ? t->masks->lights[index] : 0xff, .to_light = back};
    if (light->kind != SCENE_LIGHT_SUN)
        from.to_light = dvec3_sub(dvec3_sub(affine_column(frame, 3), t->embree.origin), s.point);
    from.unit = dvec3_normalize(from.to_light);
    from.radius = disc_radius(light, dvec3_length(from.to_light));
    bool has_normal = dvec3_length(s.normal) > 0;
    if (!has_normal) {
        affine facing = affine_look_at(from.unit, (dvec3){0, 0, 0});
        s.normal = s.smooth_normal = from.unit;
        s.tangent = affine_column(&facing, 0);
    }

    // A disc is judged only where all of it is on one side of the horizon.
    double rim = sin(from.radius), reach = reach_margin(&from, back);
    double cosine = dvec3_dot(s.smooth_normal, from.unit);
    if (dvec3_dot(s.smooth_normal, s.normal) <= 0)
        return VERDICT_UNSURE;
    if (reach < -HAIR_COSINE || cosine + rim < -(t->sight ? HAIR_COSINE : HOST_COSINE))
        return VERDICT_UNREACHED;
    if (fmin(reach, fmin(cosine, dvec3_dot(s.normal, from.unit)) - rim) < HAIR_COSINE)
        return VERDICT_UNSURE;
    *share = 1;
    if (light->casts_shadow)
        *share = (float)(light->size > 0 ? soft_share(t, &s, &from, has_normal) : hard_share(t, &s, &from));
    if (*share == 0)
        return VERDICT_BLOCKED;
    return *share > 0 ? VERDICT_LIT : VERDICT_UNSURE;
}

static void judge_surface(const tracer *t, const surface *s, truth *result, size_t index) {
    truth_sample *sample = &result->samples[index];
    sample->point = s->point;
    sample->normal = s->normal;
    sample->smooth_normal = s->smooth_normal;
    sample->hair = s->hair;
    for (uint32_t light = 0; light < t->scene->light_count; light++) {
        size_t at = index * t->scene->light_count + light;
        result->verdicts[at] = (uint8_t)judge_light(t, *s, light, &result->shares[at]);
    }
}

// Aims through the centroid of the pixel's samples that show the same triangle. Returns false if it is unsure
// which they are.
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

static void judge_sample(const tracer *t, truth *result, size_t index) {
    truth_sample *sample = &result->samples[index];
    if (sample->instance == SCENE_NONE) {
        memset(result->verdicts + index * t->scene->light_count,
               sample->is_sure ? VERDICT_UNREACHED : VERDICT_UNSURE, t->scene->light_count);
        return;
    }
    sample->depth = rebuild(t, sight_sample_ray(t->sight, index, 0, 0), *sample).hit.depth;
    sight_ray middle;
    if (find_middle(t, result->samples, index, &middle)) {
        surface s = rebuild(t, middle, *sample);
        judge_surface(t, &s, result, index);
    }
}

// Every verdict starts unsure.
static truth truth_new(const scene *s, size_t count) {
    return (truth){zeroed(count, sizeof(truth_sample)), zeroed(count, s->light_count),
                   zeroed(count, s->light_count * sizeof(float))};
}

static tracer open_tracer(const scene *s, const shadow_masks *masks, const sight *v, dvec3 origin) {
    return (tracer){s, masks, v, embree_open(s, masks ? masks->instances : NULL, origin), 0};
}

truth truth_trace(const scene *s, const shadow_masks *masks, const sight *v) {
    return truth_of_layer(s, masks, v, 0);
}

truth truth_of_layer(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer) {
    tracer t = open_tracer(s, masks, v, sight_eye(v));
    t.layer = layer;
    size_t count = sight_sample_count(v);
    truth result = truth_new(s, count);
    for (size_t i = 0; i < count; i++)
        result.samples[i] = see(&t, i);
    for (size_t i = 0; i < count; i++)
        judge_sample(&t, &result, i);
    embree_close(&t.embree);
    return result;
}

truth truth_at_points(const scene *s, const shadow_masks *masks, dvec3 origin, const truth_point *points,
                      size_t count) {
    tracer t = open_tracer(s, masks, NULL, origin);
    truth result = truth_new(s, count);
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = points[i].normal;
        surface at = {.hit = EMBREE_MISS,
                      .point = points[i].position,
                      .normal = normal,
                      .smooth_normal = normal,
                      .hair = 0x1p-14 * (dvec3_length(points[i].position) + 1)};
        if (dvec3_length(normal) > 0) {
            affine facing = affine_look_at(normal, (dvec3){0, 0, 0});
            at.tangent = affine_column(&facing, 0);
        }
        result.samples[i] = (truth_sample){.is_sure = true, .instance = SCENE_NONE, .triangle = SCENE_NONE};
        judge_surface(&t, &at, &result, i);
    }
    embree_close(&t.embree);
    return result;
}

void truth_free(truth *t) {
    free(t->samples);
    free(t->verdicts);
    free(t->shares);
}
