#include "stage/guesses/candidates.h"

// These are multiples of the model's size.
#define SHEET_SIZE 20
#define SWEEP_SIZE 6
#define HIGHEST_HOVER 5 // Anything higher may be a lamp's fixture, and the floor what it lights.

#define FLATTEST_MODEL 0.05 // Its height over its size. Anything flatter is a label on the sheet.
#define FARTHEST_ASIDE 0.2  // The model's offset from a sheet's middle, over the sheet's size.

// A photographer's sweep is a floor that curves up into a wall, with no thickness and so no ends.
static bool is_sweep(const survey *v, uint32_t instance) {
    dvec3 f = survey_body(v, instance)->facing;
    double least = fmin(f.x, fmin(f.y, f.z)), most = fmax(f.x, fmax(f.y, f.z));
    return least < 1e-4 && most < 0.85 && !instance_is_sheet(v, instance);
}

static bool may_be_backdrop(const survey *v, uint32_t instance) {
    return instance_is_sheet(v, instance) || is_sweep(v, instance);
}

// Returns the height at which the model stands on the instance, or NAN if it does not or the instance is too
// small.
static double height_under(const survey *v, probe *p, const candidates *c, uint32_t instance) {
    double size = 2 * c->radius, width = dvec3_length(instance_extent(v, instance));
    dvec3 centre = dbox_centre(c->model), aside = dvec3_sub(dbox_centre(instance_box(v, instance)), centre);
    probe_hit hit;
    if (width < (is_sweep(v, instance) ? SWEEP_SIZE : SHEET_SIZE) * size ||
        hypot(aside.x, aside.z) > FARTHEST_ASIDE * width ||
        probe_cast(p, (bvh_ray){centre, {0, 1, 0}, 0, INFINITY}, instance, NULL, NULL, &hit) ||
        !probe_cast(p, (bvh_ray){centre, {0, -1, 0}, 0, centre.y - c->model.lo.y + HIGHEST_HOVER * size},
                    instance, NULL, NULL, &hit))
        return NAN;
    return centre.y - hit.distance;
}

bool guess_sheets(survey *v, probe *p, backdrop_guess *found, failure *why) {
    scene *s = v->scene;
    candidates c;
    if (!candidates_find(v, dbox_diagonal(found->model), may_be_backdrop, &c, why))
        return false;
    if (c.count == 0 || c.model.hi.y - c.model.lo.y < FLATTEST_MODEL * 2 * c.radius)
        return true;
    for (uint32_t i = 0; i < c.count; i++) {
        double height = height_under(v, p, &c, c.instances[i]);
        if (isnan(height))
            continue;
        found->sheets = (suspects){c.count, c.instances[i]};
        found->model = c.model;
        if (s->materials[s->instances[c.instances[i]].material].alpha == SCENE_ALPHA_OPAQUE)
            found->floor = fmax(found->floor, height);
    }
    candidates_mark(s, &c, found->sheets.count > 0);
    return !probe_failed(p) || FAIL(why, "out of memory");
}
