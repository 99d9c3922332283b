#include "study/heatmap/cutaway.h"

#include <stdlib.h>

#define UPRIGHT 0.01 // The sine of the most that a wall leans.

// A part is cut if this share of the sensors under it get light. Eaves hide fewer. Foliage is cut however
// dense it is.
#define LIT_SHARE 0.3

typedef struct sample {
    dvec3 position;
    uint32_t next;         // In its bucket, counting from 1.
    uint32_t last_counted; // The last part that was found over it, counting from 1.
    bool is_lit, is_hidden, stays_hidden;
} sample;

// Some of the sensors that face up, in `side` x `side` buckets as seen from above.
typedef struct survey {
    uint32_t count, lit_count, side;
    sample *samples;
    uint32_t *buckets;   // The first sample of each, counting from 1.
    uint32_t *sheltered; // Room for the list of a shelter.
    dbox bounds;
    double clearance;
} survey;

// The samples under one part.
typedef struct shelter {
    uint32_t count, lit_count;
    uint32_t *samples;
    double top;
} shelter;

static uint32_t bucket_along(const survey *v, double at, double low, double high) {
    return at > low ? (uint32_t)fmin((at - low) / (high - low) * v->side, v->side - 1) : 0;
}

static uint32_t column_of(const survey *v, double x) {
    return bucket_along(v, x, v->bounds.lo.x, v->bounds.hi.x);
}

static uint32_t row_of(const survey *v, double z) {
    return bucket_along(v, z, v->bounds.lo.z, v->bounds.hi.z);
}

static void take_samples(const census *sensors, const bool *is_lit, survey *v) {
    for (uint32_t i = 0; i < sensors->sample_count; i++) {
        sample s = {.position = sensors->samples[i].position, .is_lit = is_lit[sensors->samples[i].sensor]};
        v->samples[v->count++] = s;
        v->lit_count += s.is_lit;
        v->bounds = dbox_with_point(v->bounds, s.position);
    }
    for (uint32_t i = 0; i < v->count; i++) {
        dvec3 p = v->samples[i].position;
        uint32_t *first = &v->buckets[row_of(v, p.z) * v->side + column_of(v, p.x)];
        v->samples[i].next = *first;
        *first = i + 1;
    }
}

static bool is_under(const dvec3 c[3], dvec3 p, double clearance) {
    double weights[3], sum = 0, height = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 a = dvec3_sub(c[(i + 1) % 3], p), b = dvec3_sub(c[(i + 2) % 3], p);
        weights[i] = a.x * b.z - a.z * b.x;
        sum += weights[i];
        height += weights[i] * (c[i].y - p.y);
    }
    return sum != 0 && weights[0] * sum >= 0 && weights[1] * sum >= 0 && weights[2] * sum >= 0 &&
           height / sum > clearance;
}

static bool may_shelter(const survey *v, dbox box) {
    box.lo.y = -INFINITY;
    box.hi.y -= v->clearance;
    return dbox_touches(box, v->bounds);
}

static void look_under_triangle(survey *v, const dvec3 c[3], uint32_t part_number, shelter *found) {
    dbox box = dbox_with_point(dbox_with_point((dbox){c[0], c[0]}, c[1]), c[2]);
    if (!may_shelter(v, box) || cutaway_keeps(c, -INFINITY))
        return;
    uint32_t left = column_of(v, box.lo.x), right = column_of(v, box.hi.x), last_row = row_of(v, box.hi.z);
    for (uint32_t row = row_of(v, box.lo.z); row <= last_row; row++)
        for (uint32_t column = left; column <= right; column++)
            for (uint32_t i = v->buckets[row * v->side + column]; i > 0; i = v->samples[i - 1].next) {
                sample *s = &v->samples[i - 1];
                if (s->last_counted == part_number || !is_under(c, s->position, v->clearance))
                    continue;
                s->last_counted = part_number;
                found->samples[found->count++] = i - 1;
                found->lit_count += s->is_lit;
                found->top = fmax(found->top, s->position.y);
            }
}

// The list of samples holds until the next call.
static shelter look_under(survey *v, const model_part *part, uint32_t part_number) {
    shelter found = {.samples = v->sheltered, .top = -INFINITY};
    for (uint32_t t = 0; may_shelter(v, part->bounds) && t < part->mesh->triangle_count; t++) {
        dvec3 corners[3];
        part_triangle(part, t, corners);
        look_under_triangle(v, corners, part_number, &found);
    }
    return found;
}

// Where little would be left to see, the study is of an interior, and everything over a sensor goes.
static bool is_interior(const survey *v, bool after_cuts) {
    uint32_t hidden = 0, hidden_lit = 0;
    for (const sample *s = v->samples; s < v->samples + v->count; s++) {
        bool is_hidden = after_cuts ? s->stays_hidden : s->is_hidden;
        hidden += is_hidden;
        hidden_lit += is_hidden && s->is_lit;
    }
    return hidden > 0.9 * v->count || hidden_lit > 0.5 * v->lit_count;
}

bool cutaway_choose(const heatmap_source *source, const census *sensors, double clearance,
                    model_parts *parts) {
    size_t room = (size_t)sensors->sample_count + 1;
    survey v = {.bounds = dbox_empty(), .clearance = clearance};
    v.side = (uint32_t)sqrt(sensors->sample_count) / 2 + 1;
    v.samples = calloc(room, sizeof *v.samples);
    v.buckets = calloc((size_t)v.side * v.side, sizeof *v.buckets);
    v.sheltered = calloc(room, sizeof *v.sheltered);
    bool *shelters_light = calloc((size_t)parts->count + 1, sizeof *shelters_light);
    bool ok = v.samples && v.buckets && v.sheltered && shelters_light;
    if (ok)
        take_samples(sensors, source->desc->is_lit, &v);
    for (uint32_t i = 0; ok && i < parts->count; i++) {
        shelter found = look_under(&v, &parts->all[i], i + 1);
        const scene_material *material = &source->model->materials[parts->all[i].instance->material];
        shelters_light[i] =
            found.lit_count > LIT_SHARE * found.count || material->alpha != SCENE_ALPHA_OPAQUE;
        parts->all[i].cut = found.count > 0 ? found.top + clearance : INFINITY;
        for (uint32_t k = 0; k < found.count; k++) {
            v.samples[found.samples[k]].is_hidden = true;
            v.samples[found.samples[k]].stays_hidden |= !shelters_light[i];
        }
    }
    if (ok && !is_interior(&v, true)) {
        bool cuts_any = source->desc->is_for_plan || is_interior(&v, false);
        for (uint32_t i = 0; i < parts->count; i++)
            if (!cuts_any || !shelters_light[i])
                parts->all[i].cut = INFINITY;
    }
    free(v.samples);
    free(v.buckets);
    free(v.sheltered);
    free(shelters_light);
    return ok;
}

bool cutaway_keeps(const dvec3 c[3], double cut) {
    dvec3 normal = dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0]));
    return (c[0].y + c[1].y + c[2].y) / 3 <= cut ||
           normal.y * normal.y <= UPRIGHT * UPRIGHT * dvec3_dot(normal, normal);
}
