#include "stage/guesses/guesses.h"

#define MOST_CANDIDATES 32
#define LEAST_SIZE 0.25 // of a backdrop's part, as a share of the whole scene's
#define RAYS 64
#define LEAST_COVER 0.85 // of the sky, by a dome

// From the model's centre to a dome, in the model's radii. Something nearer may be a room, which must stay
// dark.
#define CLEAR_OF_MODEL 2.5
#define FAR_FROM_MODEL 10
#define ROUNDNESS 0.8 // the least radius of a round dome over its greatest

#define SHEET_THICKNESS 0.01 // of its width
#define SHEET_SIZE 20        // in the model's sizes
#define GLOWING_SHEET_SIZE 8
#define FLATTEST_MODEL 0.05 // its height over its size; anything flatter is a label on the sheet

// The few large instances that may be the backdrop, and the model without them.
typedef struct candidates {
    uint32_t count;
    uint32_t instances[MOST_CANDIDATES];
    dbox box, model;
    double radius; // of the model
} candidates;

static const affine *place_of(const scene *s, uint32_t instance) {
    return &s->nodes[s->instances[instance].node].world_from_node;
}

static dbox world_box(const survey *v, uint32_t instance) {
    dbox box = survey_mesh_box(v, instance);
    return dbox_is_empty(box) ? box : dbox_mapped(box, place_of(v->scene, instance));
}

static bool glows_mostly(const survey *v, uint32_t index) {
    const scene_instance *instance = &v->scene->instances[index];
    uint64_t triangles = v->scene->meshes[instance->mesh].triangle_count;
    int glowing = 0;
    for (uint64_t i = 0; i < RAYS; i++)
        glowing +=
            surface_glows(v->scene, instance, (surface_spot){(uint32_t)(i * triangles / RAYS), 0.3, 0.3});
    return glowing > RAYS / 2;
}

// Along the mesh's own axes.
static dvec3 extent_of(const survey *v, uint32_t instance) {
    dbox box = survey_mesh_box(v, instance);
    const affine *place = place_of(v->scene, instance);
    return (dvec3){(box.hi.x - box.lo.x) * dvec3_length(affine_column(place, 0)),
                   (box.hi.y - box.lo.y) * dvec3_length(affine_column(place, 1)),
                   (box.hi.z - box.lo.z) * dvec3_length(affine_column(place, 2))};
}

static bool is_sheet(const survey *v, uint32_t instance) {
    dvec3 e = extent_of(v, instance);
    double least = fmin(e.x, fmin(e.y, e.z)), most = fmax(e.x, fmax(e.y, e.z));
    return least <= SHEET_THICKNESS * (e.x + e.y + e.z - least - most);
}

static void mark(scene *s, const candidates *c, bool is_backdrop) {
    for (uint32_t i = 0; i < c->count; i++)
        s->instances[c->instances[i]].is_backdrop = is_backdrop;
}

// Leaves none if there are too many to be a backdrop, or if they are all that there is.
static bool find_candidates(survey *v, dbox whole, bool (*is_fit)(const survey *, uint32_t), candidates *c,
                            failure *why) {
    *c = (candidates){.box = dbox_empty()};
    for (uint32_t i = 0; i < v->instance_count; i++) {
        dbox box = world_box(v, i);
        if (v->scene->instances[i].is_backdrop || !(dbox_diagonal(box) > LEAST_SIZE * dbox_diagonal(whole)) ||
            !is_fit(v, i))
            continue;
        if (c->count == MOST_CANDIDATES) {
            c->count = 0;
            return true;
        }
        c->instances[c->count++] = i;
        c->box = dbox_union(c->box, box);
    }
    if (c->count == 0)
        return true;
    mark(v->scene, c, true);
    bool ok = survey_ball(v, &c->model, &c->radius, why);
    mark(v->scene, c, false);
    c->count = ok && !dbox_is_empty(c->model) ? c->count : 0;
    return ok;
}

// What rays from one point meet of the candidates.
typedef struct enclosure {
    int hits, fronts, shown; // of the first hits: all, those from the front, and those that are drawn
    double nearest, farthest;
    double nearest_of[MOST_CANDIDATES];
} enclosure;

static enclosure look_around(const scene *s, probe *p, const candidates *c, dvec3 from, double up) {
    enclosure e = {.nearest = INFINITY};
    for (uint32_t i = 0; i < c->count; i++)
        e.nearest_of[i] = INFINITY;
    for (uint32_t k = 0; k < RAYS; k++) {
        bvh_ray ray = {from, dvec3_scale(probe_upward(k, RAYS), up), 0, INFINITY};
        probe_hit first = {.distance = INFINITY}, hit;
        for (uint32_t i = 0; i < c->count; i++) {
            if (probe_cast(p, ray, c->instances[i], NULL, NULL, &hit)) {
                e.nearest_of[i] = fmin(e.nearest_of[i], hit.distance);
                first = hit.distance < first.distance ? hit : first;
            }
        }
        if (isinf(first.distance))
            continue;
        e.hits++;
        e.fronts += first.is_front;
        e.shown += first.is_front || s->materials[s->instances[first.instance].material].double_sided;
        e.nearest = fmin(e.nearest, first.distance);
        e.farthest = fmax(e.farthest, first.distance);
    }
    return e;
}

static bool is_round(const scene *s, probe *p, const candidates *c) {
    dvec3 centre = dbox_centre(c->box);
    probe_hit top, hit;
    top.distance = 0;
    for (uint32_t i = 0; i < c->count; i++)
        if (probe_cast(p, (bvh_ray){centre, {0, 1, 0}, 0, INFINITY}, c->instances[i], NULL, NULL, &hit))
            top.distance = fmax(top.distance, hit.distance);
    // A ball's centre is its box's, and a half ball's is at the bottom.
    for (int half = 0; half < 2; half++) {
        enclosure e = look_around(s, p, c, (dvec3){centre.x, centre.y - half * top.distance, centre.z}, 1);
        if (e.hits >= LEAST_COVER * RAYS && e.nearest >= ROUNDNESS * e.farthest)
            return true;
    }
    return false;
}

static void find_dome(scene *s, probe *p, const candidates *c, backdrop_guess *found) {
    dvec3 centre = dbox_centre(c->model);
    double radius = c->radius, clear = CLEAR_OF_MODEL * radius;
    enclosure above = look_around(s, p, c, centre, 1);
    if (above.hits < LEAST_COVER * RAYS)
        return;
    enclosure below = look_around(s, p, c, centre, -1);

    // A room has the model on its floor, and corners. A ball that faces outward is a model itself.
    bool is_its_floor = false;
    for (uint32_t i = 0; i < c->count; i++)
        is_its_floor |= below.nearest_of[i] < clear && isfinite(above.nearest_of[i]);
    bool is_wide = above.nearest >= FAR_FROM_MODEL * radius || (above.nearest >= clear && !is_its_floor);
    bool is_for_inside = above.fronts > above.hits / 2 || holds_camera(s, c->box);
    if (!(is_wide && (is_for_inside || above.shown > above.hits / 2)) &&
        !(is_for_inside && is_round(s, p, c)))
        return;
    for (uint32_t i = 0; i < c->count; i++) {
        if (isinf(above.nearest_of[i]) && (isinf(below.nearest_of[i]) || below.nearest_of[i] < clear))
            continue;
        s->instances[c->instances[i]].is_backdrop = true;
        suspects_add(&found->dome, c->instances[i]);
        release_shadow(s, c->instances[i], &found->released);
    }
}

static void find_sheets(survey *v, const candidates *c, backdrop_guess *found) {
    scene *s = v->scene;
    double size = 2 * c->radius, widest = 0, floor = NAN;
    dvec3 centre = dbox_centre(c->model);
    bool is_under = false, all_glow = true;
    for (uint32_t i = 0; i < c->count; i++) {
        dbox box = world_box(v, c->instances[i]);
        bool lies_under = box.hi.y < centre.y && box.hi.y > c->model.lo.y - size &&
                          dbox_holds(box, (dvec3){centre.x, box.hi.y, centre.z});
        if (lies_under && s->materials[s->instances[c->instances[i]].material].alpha == SCENE_ALPHA_OPAQUE)
            floor = fmax(floor, box.hi.y);
        widest = fmax(widest, dvec3_length(extent_of(v, c->instances[i])));
        is_under |= lies_under;
        all_glow &= glows_mostly(v, c->instances[i]);
    }
    if (c->model.hi.y - c->model.lo.y < FLATTEST_MODEL * size || !(is_under || all_glow) ||
        widest < (all_glow ? GLOWING_SHEET_SIZE : SHEET_SIZE) * size)
        return;
    mark(s, c, true);
    found->sheets = (suspects){c->count, c->instances[0]};
    found->floor = floor;
    found->model = c->model;
}

bool guess_backdrop(survey *v, probe *p, backdrop_guess *found, failure *why) {
    *found = (backdrop_guess){.floor = NAN};
    candidates c;
    if (!survey_bounds(v, SCENE_NONE, &found->model, NULL, why) ||
        !find_candidates(v, found->model, glows_mostly, &c, why))
        return false;
    if (c.count)
        find_dome(v->scene, p, &c, found);
    if (found->dome.count && !survey_bounds(v, SCENE_NONE, &found->model, NULL, why))
        return false;
    if (!find_candidates(v, found->model, is_sheet, &c, why))
        return false;
    if (c.count)
        find_sheets(v, &c, found);
    return !probe_failed(p) || FAIL(why, "out of memory");
}
