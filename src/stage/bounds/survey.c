#include "stage/bounds/survey.h"

#include "base/integers.h"
#include "base/threads.h"
#include "stage/sight/posed.h"
#include "stage/sight/probe.h"

#include <stdlib.h>
#include <string.h>

#define MOST_FRAGMENTS 200000
#define LEAST_POSES 8
#define TRIANGLES_A_THREAD 4096 // Fewer are not worth starting one.

// Both budgets count work, in units of about a nanosecond.
#define POSE_BUDGET 3e8
#define POINT_BUDGET 2e8

typedef struct mesh_use {
    uint32_t mesh, material, instance; // The material is SCENE_NONE unless its alpha counts.
    uint32_t triangle_count;
    bool is_clustered;
} mesh_use;

static int compare_mesh_uses(const void *first, const void *second) {
    const mesh_use *a = first, *b = second;
    if (a->mesh != b->mesh)
        return a->mesh < b->mesh ? -1 : 1;
    return (a->material > b->material) - (a->material < b->material);
}

static bool make_clusters(survey *v, const scene_instance *instance, const float *positions,
                          mesh_clusters *out) {
    return v->scope == SURVEY_ALL
               ? cluster_all(out, &v->scene->meshes[instance->mesh], positions)
               : cluster_visible(out, v->scene, instance, positions, &v->pyramids, v->most_fragments);
}

// Those with alpha come first, and then the largest, so that no thread starts a long task late.
static int compare_efforts(const void *first, const void *second) {
    const mesh_use *a = first, *b = second;
    if ((a->material == SCENE_NONE) != (b->material == SCENE_NONE))
        return a->material == SCENE_NONE ? 1 : -1;
    return (a->triangle_count < b->triangle_count) - (a->triangle_count > b->triangle_count);
}

typedef struct clustering {
    survey *survey;
    mesh_use *uses;
    uint32_t alpha_count;
} clustering;

// Task 0 takes all the meshes with alpha, because they build the pyramids that they share as they go.
static void run_clustering(void *data, uint32_t task) {
    const clustering *c = data;
    survey *v = c->survey;
    uint32_t end = c->alpha_count + task;
    for (mesh_use *use = c->uses + (task ? end - 1 : 0); use < c->uses + end; use++)
        use->is_clustered =
            make_clusters(v, &v->scene->instances[use->instance], v->scene->meshes[use->mesh].positions,
                          &v->rigid[v->rigid_of[use->instance]]);
}

// Instances of one mesh share its clusters, unless they differ in a material that has alpha.
static bool cluster_rigid_meshes(survey *v, mesh_use *uses, uint32_t threads) {
    const scene *s = v->scene;
    uint32_t count = 0, rigid_count = 0, alpha_count = 0;
    for (uint32_t i = 0; i < v->instance_count; i++) {
        const scene_instance *instance = &s->instances[i];
        bool has_alpha = v->scope == SURVEY_SEEN && is_framed_by_alpha(s, instance);
        v->rigid_of[i] = SCENE_NONE;
        if (instance->skin == SCENE_NONE)
            uses[count++] = (mesh_use){instance->mesh, has_alpha ? instance->material : SCENE_NONE, i,
                                       s->meshes[instance->mesh].triangle_count, false};
    }
    qsort(uses, count, sizeof *uses, compare_mesh_uses);
    uint64_t triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (rigid_count == 0 || compare_mesh_uses(&uses[rigid_count - 1], &uses[i]) != 0) {
            uses[rigid_count++] = uses[i];
            alpha_count += uses[i].material != SCENE_NONE;
            triangle_count += uses[i].triangle_count;
        }
        v->rigid_of[uses[i].instance] = rigid_count - 1;
    }
    v->rigid = calloc((size_t)rigid_count + 1, sizeof *v->rigid);
    if (!v->rigid)
        return false;
    v->rigid_count = rigid_count;
    v->most_fragments = (double)MOST_FRAGMENTS / (alpha_count + 1);
    qsort(uses, rigid_count, sizeof *uses, compare_efforts);
    threads = (uint32_t)min_u64(gn_thread_count(threads), 1 + triangle_count / TRIANGLES_A_THREAD);
    gn_parallel_for(threads, 1 + rigid_count - alpha_count, run_clustering,
                    &(clustering){v, uses, alpha_count});
    bool ok = true;
    for (uint32_t i = 0; i < rigid_count; i++)
        ok &= uses[i].is_clustered;
    // What deforms is measured anew in each pose, so its triangles stay whole.
    v->most_fragments = 0;
    return ok;
}

static bool begin(survey *v, scene *s, survey_scope scope, uint32_t threads, double faintest) {
    size_t room = (size_t)s->instance_count + 1;
    *v = (survey){s, scope, s->instance_count, .rigid_of = malloc(room * sizeof *v->rigid_of)};
    mesh_use *uses = malloc(room * sizeof *uses);
    bool ok = alpha_pyramids_begin(&v->pyramids, s, faintest) && deform_bounds_begin(&v->deform_bounds, s) &&
              v->rigid_of && uses && cluster_rigid_meshes(v, uses, threads);
    free(uses);
    return ok;
}

// The stage's ground is there when a staged scene is framed again.
static bool is_ground(const scene *s, uint32_t instance) {
    return s->materials[s->instances[instance].material].catches_shadows;
}

static bool has_any_body(const survey *v) {
    bool has_body = false;
    for (uint32_t i = 0; i < v->scene->instance_count; i++)
        has_body |= survey_body(v, i) && !is_ground(v->scene, i);
    return has_body;
}

// Faint layers add up, so they are the model if there is nothing else.
bool survey_begin(survey *v, scene *s, survey_scope scope, uint32_t threads, failure *why) {
    const double faint = 0.02, all_but_clear = 1e-6;
    bool ok = begin(v, s, scope, threads, faint);
    if (ok && !has_any_body(v)) {
        survey_end(v);
        ok = begin(v, s, scope, threads, all_but_clear);
    }
    return ok || FAIL(why, "out of memory");
}

void survey_end(survey *v) {
    for (uint32_t i = 0; i < v->rigid_count; i++)
        mesh_clusters_free(&v->rigid[i]);
    free(v->rigid);
    free(v->rigid_of);
    alpha_pyramids_end(&v->pyramids);
    deform_bounds_end(&v->deform_bounds);
}

const cluster *survey_body(const survey *v, uint32_t instance) {
    const cluster *body =
        v->rigid_of[instance] == SCENE_NONE ? NULL : &v->rigid[v->rigid_of[instance]].clusters[PIECE_BODY];
    return body && body->point_count > 0 ? body : NULL;
}

void reach_toward(reach *r, dvec3 direction) {
    r->directions[r->count] = direction;
    r->farthest[r->count++] = -INFINITY;
}

// This is one cluster of one instance, in the current pose.
typedef struct placed {
    const cluster *cluster;
    const affine *world_from_mesh;
    uint32_t instance;
} placed;

typedef struct deformed {
    mesh_clusters clustered;
    affine world_from_mesh;
} deformed;

typedef struct measuring {
    survey *survey;
    reach *reach;
    placed *placed;
    uint8_t *kinds;
    uint32_t count;
    deformed *deformed;
    uint32_t deformed_count;
    piece still;    // The sum of all that does not move, which only the first pose lists.
    bool *is_posed; // For each mesh, whether one of its instances was deformed in this pose.
    double total_cost;
    double posing_cost, point_cost; // Both count the current pose alone.
} measuring;

static bool may_deform(const scene *s, uint32_t instance) {
    return s->instances[instance].skin != SCENE_NONE ||
           s->meshes[s->instances[instance].mesh].target_count > 0;
}

static bool is_still(const measuring *m, uint32_t instance) {
    const scene *s = m->survey->scene;
    return !may_deform(s, instance) && !s->nodes[s->instances[instance].node].moving;
}

static piece placed_piece(const void *user, uint32_t index) {
    const measuring *m = user;
    return index == m->count ? m->still
                             : cluster_mapped(m->placed[index].cluster, m->placed[index].world_from_mesh);
}

// One instance of each mesh is always posed. Once a pose has spent its budget, the other copies are boxes.
static bool deform(measuring *m, const scene_instance *instance, deformed *out) {
    survey *v = m->survey;
    *out = (deformed){.world_from_mesh = affine_identity()};
    if (m->is_posed[instance->mesh] && m->posing_cost > POSE_BUDGET / LEAST_POSES) {
        dbox box;
        m->total_cost += 1000;
        return deform_bounds_box(&v->deform_bounds, instance, &box) &&
               cluster_box(&out->clustered, box, &out->world_from_mesh);
    }
    m->is_posed[instance->mesh] = true;
    m->posing_cost += posed_cost(v->scene, instance);
    posed_mesh posed = posed_create(v->scene, instance);
    out->world_from_mesh = posed.world_from_mesh;
    bool ok = posed.positions && make_clusters(v, instance, posed.positions, &out->clustered);
    free(posed.positions);
    return ok;
}

static bool place_instance(measuring *m, uint32_t index) {
    survey *v = m->survey;
    const scene_instance *instance = &v->scene->instances[index];
    const affine *world_from_mesh = &v->scene->nodes[instance->node].world_from_node;
    const mesh_clusters *seen;
    if (posed_deforms(v->scene, instance)) {
        deformed *own = &m->deformed[m->deformed_count++];
        if (!deform(m, instance, own))
            return false;
        seen = &own->clustered;
        world_from_mesh = &own->world_from_mesh;
    } else {
        seen = &v->rigid[v->rigid_of[index]];
    }
    for (const cluster *c = seen->clusters; c <= &seen->clusters[PIECE_STRAY]; c++) {
        if (c->point_count > 0) {
            m->kinds[m->count] = PIECE_BODY;
            m->placed[m->count++] = (placed){c, world_from_mesh, index};
        }
    }
    m->total_cost += 200 + 10 * m->reach->count;
    return true;
}

static inline double farther(double farthest, dvec3 direction, const float *point) {
    double distance = dvec3_dot(direction, dvec3_from_floats(point));
    return distance > farthest ? distance : farthest;
}

// With two running maxima, each comparison need not wait for the one before.
static double farthest_point(const cluster *c, dvec3 direction) {
    const float *p = c->points + 3 * (size_t)(c->point_count % 2),
                *end = c->points + 3 * (size_t)c->point_count;
    double even = farther(-INFINITY, direction, c->points), odd = -INFINITY;
    for (; p < end; p += 6) {
        even = farther(even, direction, p);
        odd = farther(odd, direction, p + 3);
    }
    return fmax(even, odd);
}

// The points are read only along the directions in which their box passes what has been found.
static void reach_cluster(measuring *m, const placed *p) {
    reach *r = m->reach;
    for (int i = 0; i < r->count; i++) {
        dvec3 local = {dvec3_dot(r->directions[i], affine_column(p->world_from_mesh, 0)),
                       dvec3_dot(r->directions[i], affine_column(p->world_from_mesh, 1)),
                       dvec3_dot(r->directions[i], affine_column(p->world_from_mesh, 2))};
        double offset = dvec3_dot(r->directions[i], affine_column(p->world_from_mesh, 3));
        double farthest = dvec3_dot(local, dbox_corner_toward(p->cluster->piece.box, local));
        if (!(offset + farthest > r->farthest[i]))
            continue;
        if (m->point_cost < POINT_BUDGET) {
            farthest = farthest_point(p->cluster, local);
            m->total_cost += p->cluster->point_count;
        }
        r->farthest[i] = fmax(r->farthest[i], offset + farthest);
        m->point_cost += p->cluster->point_count;
    }
}

static void reach_pose(measuring *m) {
    m->kinds[m->count] = PIECE_BODY;
    if (m->survey->scope == SURVEY_SEEN)
        strays_find((piece_list){m->count + 1, placed_piece, m}, m->kinds);
    // In a scattered order few instances pass those before them, where along a row each one would. The prime
    // is above any count, so each instance comes once.
    m->point_cost = 0;
    for (uint64_t k = 0; k < m->count; k++) {
        uint32_t i = (uint32_t)(k * 2654435761u % m->count);
        if (m->kinds[i] == PIECE_STRAY && m->reach->stray == SCENE_NONE)
            m->reach->stray = m->placed[i].instance;
        if (m->kinds[i] != PIECE_BODY)
            continue;
        reach_cluster(m, &m->placed[i]);
        if (m->survey->scope == SURVEY_SEEN && is_still(m, m->placed[i].instance)) {
            piece p = placed_piece(m, i);
            piece_add(&m->still, &p);
        }
    }
}

static bool is_left_out(const survey *v, uint32_t instance) {
    if (scene_hides_instance(v->scene, &v->scene->instances[instance]))
        return true;
    return v->scope == SURVEY_SEEN &&
           (v->scene->instances[instance].is_backdrop || is_ground(v->scene, instance));
}

static bool measure_pose(measuring *m, bool is_first) {
    const survey *v = m->survey;
    bool ok = true;
    m->count = m->deformed_count = 0;
    m->posing_cost = 0;
    memset(m->is_posed, 0, v->scene->mesh_count * sizeof *m->is_posed);
    for (uint32_t i = 0; ok && i < v->instance_count; i++)
        if ((is_first || !is_still(m, i)) && !is_left_out(v, i))
            ok = place_instance(m, i);
    if (ok)
        reach_pose(m);
    for (uint32_t i = 0; i < m->deformed_count; i++)
        mesh_clusters_free(&m->deformed[i].clustered);
    m->total_cost += m->posing_cost + 10.0 * v->instance_count + 100.0 * v->scene->posed_count;
    return ok;
}

bool survey_measure(survey *v, uint32_t animation, reach *r, failure *why) {
    scene *s = v->scene;
    size_t room = 2 * (size_t)v->instance_count + 1, deforming = 1;
    for (uint32_t i = 0; i < v->instance_count; i++)
        deforming += may_deform(s, i);
    measuring m = {v,
                   r,
                   malloc(room * sizeof *m.placed),
                   malloc(room),
                   .deformed = malloc(deforming * sizeof *m.deformed),
                   .still = piece_empty(),
                   .is_posed = malloc((size_t)s->mesh_count + 1)};
    r->stray = SCENE_NONE;
    bool ok = m.placed && m.kinds && m.deformed && m.is_posed;
    uint32_t poses = animation == SCENE_NONE ? 1 : POSED_MOMENTS;
    for (uint32_t k = 0; ok && k < poses && (k < LEAST_POSES || m.total_cost < POSE_BUDGET); k++) {
        scene_pose(s, animation, k ? posed_moment(k) * s->animations[animation].duration : 0);
        ok = measure_pose(&m, k == 0);
    }
    scene_pose(s, SCENE_NONE, 0);
    free(m.placed);
    free(m.kinds);
    free(m.deformed);
    free(m.is_posed);
    return ok || FAIL(why, "out of memory");
}

static void reach_along_axes(reach *r) {
    affine axes = affine_identity();
    for (int i = 0; i < 6; i++)
        reach_toward(r, dvec3_scale(affine_column(&axes, i % 3), i < 3 ? -1 : 1));
}

static dbox box_of_reach(const reach *r) {
    return (dbox){{-r->farthest[0], -r->farthest[1], -r->farthest[2]},
                  {r->farthest[3], r->farthest[4], r->farthest[5]}};
}

bool survey_ball(survey *v, dbox *bounds, double *radius, failure *why) {
    reach r = {0};
    reach_along_axes(&r);
    const uint32_t pairs = (REACH_MAX_DIRECTIONS - 6) / 2;
    for (uint32_t i = 0; i < 2 * pairs; i++)
        reach_toward(&r, dvec3_scale(probe_upward(i / 2, pairs), i % 2 ? -1 : 1));
    if (!survey_measure(v, SCENE_NONE, &r, why))
        return false;
    *bounds = box_of_reach(&r);
    *radius = 0;
    for (int i = 0; i < r.count; i++)
        *radius = fmax(*radius, r.farthest[i] - dvec3_dot(r.directions[i], dbox_centre(*bounds)));
    return true;
}

bool survey_bounds(survey *v, uint32_t animation, dbox *bounds, uint32_t *stray, failure *why) {
    reach r = {0};
    reach_along_axes(&r);
    if (!survey_measure(v, animation, &r, why))
        return false;
    *bounds = box_of_reach(&r);
    if (stray)
        *stray = r.stray;
    return dbox_diagonal(*bounds) < 2e30 || FAIL(why, "the scene is over 1e30 units across");
}
