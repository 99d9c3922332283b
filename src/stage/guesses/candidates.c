#include "stage/guesses/candidates.h"

#define LEAST_SHARE 0.25
#define SHEET_THICKNESS 0.01 // It is a share of the sheet's width.

static const affine *instance_frame(const survey *v, uint32_t instance) {
    return &v->scene->nodes[v->scene->instances[instance].node].world_from_node;
}

dbox instance_box(const survey *v, uint32_t instance) {
    const cluster *body = survey_body(v, instance);
    bool is_seen = body && !scene_hides_instance(v->scene, &v->scene->instances[instance]);
    return is_seen ? dbox_mapped(body->piece.box, instance_frame(v, instance)) : dbox_empty();
}

dvec3 instance_extent(const survey *v, uint32_t instance) {
    const cluster *body = survey_body(v, instance);
    dvec3 size = body ? dvec3_sub(body->piece.box.hi, body->piece.box.lo) : (dvec3){0, 0, 0};
    const affine *place = instance_frame(v, instance);
    return (dvec3){size.x * dvec3_length(affine_column(place, 0)),
                   size.y * dvec3_length(affine_column(place, 1)),
                   size.z * dvec3_length(affine_column(place, 2))};
}

bool instance_is_sheet(const survey *v, uint32_t instance) {
    dvec3 e = instance_extent(v, instance);
    double least = fmin(e.x, fmin(e.y, e.z)), most = fmax(e.x, fmax(e.y, e.z));
    return most > 0 &&
           (survey_body(v, instance)->is_flat || least <= SHEET_THICKNESS * (e.x + e.y + e.z - least - most));
}

void candidates_mark(scene *s, const candidates *c, bool is_backdrop) {
    for (uint32_t i = 0; i < c->count; i++)
        s->instances[c->instances[i]].is_backdrop = is_backdrop;
}

bool candidates_find(survey *v, double size, bool (*fits)(const survey *v, uint32_t instance), candidates *c,
                     failure *why) {
    *c = (candidates){.box = dbox_empty()};
    for (uint32_t i = 0; i < v->instance_count; i++) {
        dbox box = instance_box(v, i);
        if (v->scene->instances[i].is_backdrop || !(dbox_diagonal(box) > LEAST_SHARE * size) || !fits(v, i))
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
    candidates_mark(v->scene, c, true);
    bool ok = survey_ball(v, &c->model, &c->radius, why);
    candidates_mark(v->scene, c, false);
    c->count = ok && !dbox_is_empty(c->model) ? c->count : 0;
    return ok;
}
