#include "stage/guesses/candidates.h"

#include "stage/sight/posed.h"

#define RAYS 64
#define LEAST_COVER 0.85 // A dome covers at least this share of the sky.
#define LEAST_BAND 0.2   // A cap or a panorama covers at least this share.
#define MOST_LEAN 0.3    // Either may lean this far to one side. Half a panorama has about 0.6.

// These are distances from a model's centre to a shell, in the model's radii. A shell that is nearer may be a
// room.
#define CLEAR_OF_GROUND 1.4 // It applies to a model with a ground of its own, which ends in the air.
#define CLEAR_OF_MODEL 2.5
#define FAR_FROM_MODEL 10
#define FAR_FROM_PROPS 20 // It is in radii of what stands on the ground.

static triangle_point spread_point(const scene_mesh *mesh, uint64_t k) {
    return (triangle_point){(uint32_t)(k * mesh->triangle_count / RAYS), 1.0 / 3, 1.0 / 3};
}

// A night sky is mostly black, but it reflects nothing either.
static bool is_self_lit(const survey *v, uint32_t index) {
    const scene_instance *instance = &v->scene->instances[index];
    int count = 0;
    for (uint32_t k = 0; k < RAYS; k++)
        count += sample_is_self_lit(v->scene, instance, spread_point(&v->scene->meshes[instance->mesh], k));
    return count > RAYS / 2;
}

// What has lost its shadow already is an outline.
static bool may_be_sky(const survey *v, uint32_t index) {
    const scene_instance *instance = &v->scene->instances[index];
    return (instance->casts_shadow || instance->is_shadow_stated) && is_self_lit(v, index);
}

// Returns whether the mesh lies on the ellipsoid that its box holds, or on half of one that starts at a side
// of the box.
static bool is_round(const survey *v, uint32_t instance) {
    const scene_mesh *mesh = &v->scene->meshes[v->scene->instances[instance].mesh];
    dbox box = survey_body(v, instance)->piece.box;
    affine axes = affine_identity();
    for (int side = 0; side <= 6; side++) {
        dvec3 size = dvec3_sub(box.hi, box.lo), axis = affine_column(&axes, side % 3);
        dvec3 step = dvec3_scale(axis, side < 6 ? dvec3_dot(axis, size) / 2 : 0);
        dvec3 centre = dvec3_add(dbox_centre(box), dvec3_scale(step, side < 3 ? 1 : -1));
        dvec3 radii = dvec3_add(dvec3_scale(size, 0.5), step);
        int count = 0;
        for (uint32_t k = 0; k < RAYS; k++) {
            dvec3 p = dvec3_sub(
                posed_corner(mesh, mesh->positions, spread_point(mesh, k).triangle, (int)k % 3), centre);
            count += fabs(dvec3_length((dvec3){p.x / radii.x, p.y / radii.y, p.z / radii.z}) - 1) < 0.08;
        }
        if (count >= LEAST_COVER * RAYS)
            return true;
    }
    return false;
}

// A level sheet is the ground or the sea.
static bool is_ground(const survey *v, uint32_t instance) {
    dbox box = instance_box(v, instance);
    return instance_is_sheet(v, instance) && box.hi.y - box.lo.y < 0.2 * dbox_diagonal(box);
}

// An enclosure counts what the rays from one point hit of the candidates.
typedef struct enclosure {
    // These count the first hits: all of them, those on a front face, those that are drawn, and those on a
    // round mesh.
    int hits, fronts, shown, round;
    int layered; // This counts the hits with more of the same mesh behind them.
    dvec3 lean;  // The sum of the directions of the rays that hit.
    double nearest;
    double nearest_of[MOST_CANDIDATES];
} enclosure;

static enclosure scan_enclosure(const survey *v, probe *p, const candidates *c, dvec3 from, double up) {
    enclosure e = {.nearest = INFINITY};
    bool are_round[MOST_CANDIDATES];
    for (uint32_t i = 0; i < c->count; i++) {
        e.nearest_of[i] = INFINITY;
        are_round[i] = is_round(v, c->instances[i]);
    }
    for (uint32_t k = 0; k < RAYS; k++) {
        bvh_ray ray = {from, dvec3_scale(probe_upward(k, RAYS), up), 0, INFINITY};
        probe_hit first = {.distance = INFINITY}, hit;
        bool is_on_round = false;
        for (uint32_t i = 0; i < c->count; i++) {
            if (!probe_cast(p, ray, c->instances[i], NULL, NULL, &hit))
                continue;
            e.nearest_of[i] = fmin(e.nearest_of[i], hit.distance);
            if (hit.distance < first.distance) {
                first = hit;
                is_on_round = are_round[i];
            }
        }
        if (isinf(first.distance))
            continue;
        e.hits++;
        e.fronts += first.is_front;
        e.shown +=
            first.is_front || v->scene->materials[v->scene->instances[first.instance].material].double_sided;
        e.round += is_on_round;
        e.nearest = fmin(e.nearest, first.distance);
        e.lean = dvec3_add(e.lean, ray.direction);
        ray.near = 1.001 * first.distance;
        e.layered += probe_cast(p, ray, first.instance, NULL, NULL, &hit);
    }
    return e;
}

// The props are the model without its ground.
typedef struct props {
    bool has_ground;
    dbox box; // It is empty if there is nothing but ground.
    double radius;
} props;

static bool find_props(survey *v, const candidates *c, props *found, failure *why) {
    scene *s = v->scene;
    candidates_mark(s, c, true);
    for (uint32_t i = 0; i < v->instance_count; i++) {
        bool is_one = !s->instances[i].is_backdrop && is_ground(v, i);
        found->has_ground |= is_one;
        s->instances[i].is_backdrop |= is_one;
    }
    bool ok = survey_ball(v, &found->box, &found->radius, why);
    for (uint32_t i = 0; i < v->instance_count; i++)
        s->instances[i].is_backdrop = false;
    return ok;
}

// Returns whether one mesh is both over the model and close under it.
static bool is_floor_too(const candidates *c, const enclosure *above, const enclosure *below) {
    for (uint32_t i = 0; i < c->count; i++)
        if (below->nearest_of[i] < CLEAR_OF_GROUND * c->radius && isfinite(above->nearest_of[i]))
            return true;
    return false;
}

static bool is_far(const candidates *c, const props *on, const enclosure *above) {
    return above->nearest >= FAR_FROM_MODEL * c->radius ||
           (!dbox_is_empty(on->box) && above->nearest >= FAR_FROM_PROPS * on->radius);
}

// A room has corners, and what is in it stands on its floor or on one that reaches its walls.
static bool is_no_room(const candidates *c, const props *on, const enclosure *above, const enclosure *below) {
    double clear = on->has_ground ? CLEAR_OF_GROUND : CLEAR_OF_MODEL;
    return above->round > above->hits / 2 || is_far(c, on, above) ||
           (!is_floor_too(c, above, below) && above->nearest >= clear * c->radius);
}

// A cap or a panorama covers only a band of the sky. Unlike a canopy it is far off, and unlike a scanned town
// it is a single skin with no ground.
static bool is_band_of_sky(const candidates *c, const props *on, const enclosure *above,
                           const enclosure *below) {
    return hypot(above->lean.x, above->lean.z) < MOST_LEAN * above->hits &&
           above->layered <= above->hits / 8 && is_far(c, on, above) && !is_floor_too(c, above, below);
}

// A shell that faces outward is a model itself, unless it holds a camera or a ground, or is a ball with next
// to nothing in it.
static bool is_for_inside(const scene *s, const candidates *c, const props *on, const enclosure *above) {
    if (above->fronts > above->hits / 2 || holds_camera(s, c->box))
        return true;
    bool is_hollow_ball = above->round > above->hits / 2 && above->nearest >= FAR_FROM_MODEL * c->radius;
    return above->shown > above->hits / 2 && (on->has_ground || is_hollow_ball);
}

bool guess_dome(survey *v, probe *p, backdrop_guess *found, failure *why) {
    scene *s = v->scene;
    // A sea may reach far past its sky.
    dbox upright = dbox_empty();
    for (uint32_t i = 0; i < v->instance_count; i++)
        if (!is_ground(v, i))
            upright = dbox_union(upright, instance_box(v, i));
    candidates c;
    props on = {0};
    if (!candidates_find(v, dbox_diagonal(upright), may_be_sky, &c, why) ||
        (c.count && !find_props(v, &c, &on, why)))
        return false;
    if (c.count == 0)
        return true;

    dvec3 centre = dbox_centre(dbox_is_empty(on.box) ? c.model : on.box);
    enclosure above = scan_enclosure(v, p, &c, centre, 1);
    if (above.hits < LEAST_BAND * RAYS)
        return !probe_failed(p) || FAIL(why, "out of memory");
    enclosure below = scan_enclosure(v, p, &c, centre, -1);
    bool is_sky = above.hits >= LEAST_COVER * RAYS ? is_no_room(&c, &on, &above, &below)
                                                   : is_band_of_sky(&c, &on, &above, &below);
    if (!is_sky || !is_for_inside(s, &c, &on, &above))
        return !probe_failed(p) || FAIL(why, "out of memory");
    for (uint32_t i = 0; i < c.count; i++) {
        // What lies close beneath is an unlit ground, and no part of the sky.
        if (isinf(above.nearest_of[i]) &&
            (isinf(below.nearest_of[i]) || below.nearest_of[i] < above.nearest / 2))
            continue;
        s->instances[c.instances[i]].is_backdrop = true;
        suspects_add(&found->dome, c.instances[i]);
        release_shadow(s, c.instances[i], &found->released);
    }
    return survey_bounds(v, SCENE_NONE, &found->model, NULL, why);
}
