#include "stage/sight/probe.h"

#include "base/flat.h"
#include "stage/sight/deform_bounds.h"
#include "stage/sight/posed.h"

#include <stdlib.h>

#define MOST_STEPS 8192   // One ray gives up after this many steps.
#define POSING_BUDGET 1e8 // It is for one pose, in units of posed_cost.

// The triangles of a rigid mesh, or of one instance that deforms.
typedef struct probe_mesh {
    const float *positions; // It is null until a ray needs it.
    posed_mesh posed;
    dbox box;
    bvh tree;
    bool has_posed_copy; // An instance of the mesh has been deformed in this pose.
    bool is_closure_known;
    closure closure;
} probe_mesh;

struct probe {
    const scene *scene;
    uint32_t mesh_count, instance_count;
    probe_mesh *rigid;     // There is one for each mesh.
    probe_mesh **deformed; // There is one for each instance, or null.
    deform_bounds deform_bounds;
    double posing_cost;
    bvh instances;
    dvec3 origin; // The boxes of `instances` are floats measured from here.
    uint64_t steps;
    bool failed;
};

typedef struct cast {
    probe *probe;
    bvh_ray world, shifted, local; // These are the same ray in three spaces.
    uint32_t steps;
    probe_judge *judge;
    void *user;
    probe_hit *hit;
    bool has_hit;

    // The instance that the ray is in.
    uint32_t instance;
    const probe_mesh *mesh;
    affine mesh_from_world;
} cast;

probe *probe_create(const scene *s) {
    probe *p = malloc(sizeof *p);
    if (!p)
        return NULL;
    *p = (probe){s, s->mesh_count, s->instance_count,
                 .rigid = calloc((size_t)s->mesh_count + 1, sizeof *p->rigid),
                 .deformed = calloc((size_t)s->instance_count + 1, sizeof(probe_mesh *))};
    if (deform_bounds_begin(&p->deform_bounds, s) && p->rigid && p->deformed)
        return p;
    probe_destroy(p);
    return NULL;
}

void probe_forget_pose(probe *p) {
    bvh_free(&p->instances);
    p->posing_cost = 0;
    for (uint32_t i = 0; p->rigid && i < p->mesh_count; i++)
        p->rigid[i].has_posed_copy = false;
    for (uint32_t i = 0; p->deformed && i < p->instance_count; i++) {
        if (p->deformed[i]) {
            bvh_free(&p->deformed[i]->tree);
            free(p->deformed[i]->posed.positions);
            free(p->deformed[i]);
            p->deformed[i] = NULL;
        }
    }
}

void probe_destroy(probe *p) {
    if (!p)
        return;
    probe_forget_pose(p);
    for (uint32_t i = 0; p->rigid && i < p->mesh_count; i++)
        bvh_free(&p->rigid[i].tree);
    deform_bounds_end(&p->deform_bounds);
    free(p->rigid);
    free(p->deformed);
    free(p);
}

static dbox triangle_box(const scene_mesh *mesh, const float *positions, uint32_t triangle) {
    dbox box = dbox_empty();
    for (int corner = 0; corner < 3; corner++)
        box = dbox_with_point(box, posed_corner(mesh, positions, triangle, corner));
    return box;
}

// Returns null when memory runs out, or for a skinned instance that is past the posing budget.
static probe_mesh *probe_mesh_of(probe *p, uint32_t index, affine *world_from_mesh) {
    const scene_instance *instance = &p->scene->instances[index];
    const scene_mesh *mesh = &p->scene->meshes[instance->mesh];
    bool deforms =
        p->deformed[index] || ((!probe_is_crowded(p) || !p->rigid[instance->mesh].has_posed_copy) &&
                               posed_deforms(p->scene, instance));
    if (!deforms && instance->skin != SCENE_NONE)
        return NULL;
    if (deforms && !p->deformed[index] && (p->deformed[index] = calloc(1, sizeof(probe_mesh)))) {
        p->deformed[index]->posed = posed_create(p->scene, instance);
        p->posing_cost += posed_cost(p->scene, instance);
        p->rigid[instance->mesh].has_posed_copy = true;
    }
    probe_mesh *g = deforms ? p->deformed[index] : &p->rigid[instance->mesh];
    if (!g || (deforms && !g->posed.positions)) {
        p->failed = true;
        return NULL;
    }
    if (!g->positions) {
        g->positions = deforms ? g->posed.positions : mesh->positions;
        g->box = dbox_empty();
        for (uint32_t t = 0; t < mesh->triangle_count; t++)
            g->box = dbox_union(g->box, triangle_box(mesh, g->positions, t));
    }
    *world_from_mesh = deforms ? g->posed.world_from_mesh : p->scene->nodes[instance->node].world_from_node;
    return g;
}

static bool build_mesh_bvh(probe *p, const scene_mesh *mesh, probe_mesh *g) {
    if (g->tree.nodes || p->failed)
        return !p->failed;
    bvh_item *items = malloc(mesh->triangle_count * sizeof *items);
    for (uint32_t t = 0; items && t < mesh->triangle_count; t++)
        items[t] = bvh_item_of(triangle_box(mesh, g->positions, t), t);
    p->failed = !bvh_create(&g->tree, items, mesh->triangle_count);
    return !p->failed;
}

dbox probe_box(probe *p, uint32_t instance) {
    if (scene_hides_instance(p->scene, &p->scene->instances[instance]))
        return dbox_empty();
    if (posed_deforms(p->scene, &p->scene->instances[instance])) {
        dbox box = dbox_empty();
        p->failed |= !deform_bounds_box(&p->deform_bounds, &p->scene->instances[instance], &box);
        return box;
    }
    affine world_from_mesh = affine_identity();
    const probe_mesh *g = probe_mesh_of(p, instance, &world_from_mesh);
    return g && !dbox_is_empty(g->box) ? dbox_mapped(g->box, &world_from_mesh) : dbox_empty();
}

static bool build_instance_bvh(probe *p, dvec3 origin) {
    if (p->instances.nodes || p->failed)
        return !p->failed;
    p->origin = origin;
    bvh_item *items = malloc(((size_t)p->instance_count + 1) * sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0; items && i < p->instance_count; i++) {
        dbox box = probe_box(p, i);
        if (dvec3_is_finite(dvec3_sub(box.hi, box.lo)))
            items[count++] = bvh_item_of((dbox){dvec3_sub(box.lo, origin), dvec3_sub(box.hi, origin)}, i);
    }
    p->failed |= !bvh_create(&p->instances, items, count);
    return !p->failed;
}

// This is Moller and Trumbore's test, widened a little so that no ray slips between two triangles.
static bool intersect_triangle(void *user, uint32_t triangle) {
    cast *c = user;
    const scene *s = c->probe->scene;
    const scene_mesh *mesh = &s->meshes[s->instances[c->instance].mesh];
    dvec3 first = posed_corner(mesh, c->mesh->positions, triangle, 0);
    dvec3 along_u = dvec3_sub(posed_corner(mesh, c->mesh->positions, triangle, 1), first);
    dvec3 along_v = dvec3_sub(posed_corner(mesh, c->mesh->positions, triangle, 2), first);
    dvec3 normal = dvec3_cross(along_u, along_v), offset = dvec3_sub(c->local.origin, first);
    dvec3 moment = dvec3_cross(offset, c->local.direction);
    double facing = -dvec3_dot(normal, c->local.direction);
    probe_hit hit = {c->instance,
                     {triangle, dvec3_dot(along_v, moment) / facing, -dvec3_dot(along_u, moment) / facing},
                     dvec3_dot(offset, normal) / facing,
                     .is_front = facing > 0};
    const double hair = 1e-9;
    if (!(hit.point.u >= -hair && hit.point.v >= -hair && hit.point.u + hit.point.v <= 1 + hair &&
          hit.distance > c->local.near && hit.distance < c->local.far))
        return true;

    normal = dvec3_scale(normal, hit.is_front ? 1 : -1);
    hit.normal = dvec3_normalize((dvec3){dvec3_dot(affine_column(&c->mesh_from_world, 0), normal),
                                         dvec3_dot(affine_column(&c->mesh_from_world, 1), normal),
                                         dvec3_dot(affine_column(&c->mesh_from_world, 2), normal)});
    probe_verdict verdict = c->judge ? c->judge(c->user, &hit) : PROBE_KEEP;
    if (verdict != PROBE_PASS) {
        *c->hit = hit;
        c->has_hit = true;
        c->shifted.far = c->local.far = hit.distance;
    }
    return verdict != PROBE_STOP;
}

static bool intersect_instance(void *user, uint32_t instance) {
    cast *c = user;
    const scene *s = c->probe->scene;
    affine world_from_mesh = affine_identity();
    probe_mesh *g = probe_mesh_of(c->probe, instance, &world_from_mesh);
    if (!g)
        return !c->probe->failed;
    if (!affine_make_invertible(&world_from_mesh))
        return true;
    c->mesh_from_world = affine_inverse(&world_from_mesh);
    c->instance = instance;
    c->mesh = g;
    c->local.origin =
        affine_direction(&c->mesh_from_world, dvec3_sub(c->world.origin, affine_column(&world_from_mesh, 3)));
    c->local.direction = affine_direction(&c->mesh_from_world, c->world.direction);
    return build_mesh_bvh(c->probe, &s->meshes[s->instances[instance].mesh], g) &&
           bvh_walk(&g->tree, &c->local, &c->steps, intersect_triangle, c);
}

bool probe_cast(probe *p, bvh_ray ray, uint32_t only, probe_judge *judge, void *user, probe_hit *hit) {
    if (!dvec3_is_finite(ray.origin) || !dvec3_is_finite(ray.direction))
        return false;
    cast c = {p, ray, ray, ray, MOST_STEPS, judge, user, .hit = hit};
    if (only != SCENE_NONE) {
        intersect_instance(&c, only);
    } else if (build_instance_bvh(p, ray.origin)) {
        c.shifted.origin = dvec3_sub(ray.origin, p->origin);
        bvh_walk(&p->instances, &c.shifted, &c.steps, intersect_instance, &c);
    }
    p->steps += MOST_STEPS - c.steps;
    return c.has_hit;
}

void probe_triangle(probe *p, uint32_t instance, uint32_t triangle, dvec3 corners[3]) {
    const scene_mesh *mesh = &p->scene->meshes[p->scene->instances[instance].mesh];
    affine world_from_mesh = affine_identity();
    const probe_mesh *g = probe_mesh_of(p, instance, &world_from_mesh);
    bool is_mirrored = g && affine_determinant(&world_from_mesh) < 0;
    for (int i = 0; i < 3; i++)
        corners[is_mirrored ? 2 - i : i] =
            g ? affine_point(&world_from_mesh, posed_corner(mesh, g->positions, triangle, i))
              : (dvec3){0, 0, 0};
}

closure probe_closure(probe *p, uint32_t mesh) {
    probe_mesh *own = &p->rigid[mesh];
    if (!own->is_closure_known)
        own->closure = mesh_closure(&p->scene->meshes[mesh]);
    own->is_closure_known = true;
    return own->closure;
}

uint64_t probe_steps(const probe *p) {
    return p->steps;
}

bool probe_is_crowded(const probe *p) {
    return p->posing_cost > POSING_BUDGET;
}

bool probe_failed(const probe *p) {
    return p->failed;
}

dvec3 probe_upward(uint32_t k, uint32_t count) {
    double height = (k + 0.5) / count, radius = sqrt(1 - height * height);
    return (dvec3){radius * cos(k * GOLDEN_ANGLE), height, radius * sin(k * GOLDEN_ANGLE)};
}
