#include "render/sums/starts.h"

#include <string.h>

#define SAME_PLANE_COSINE 0.995 // A whole ring of such planes fits in a list.
#define MERGING_MARGIN 1.5      // A step also clears the planes that were merged.
#define SAME_AXIS_COSINE 0.7
#define LEANING_COSINE 0.02       // As in shadows/sensors/lift.glsl.
#define NARROWEST_SINE (1.0 / 32) // Of half the angle of a space that gets a start.
#define MOST_AXES 3
#define MOST_TURNS 64

// A side of each contact: a set bit is its back.
typedef uint64_t side_set;

_Static_assert(MOST_CONTACTS <= 64 && MOST_STARTS == 2 + (1 << MOST_AXES), "every side and start has room");

void contacts_add(contact_list *list, contact added) {
    for (contact *c = list->each; c < list->each + list->count; c++) {
        if (dvec3_dot(c->normal, added.normal) > SAME_PLANE_COSINE) {
            c->to_front = fmax(c->to_front, added.to_front);
            c->to_back = fmax(c->to_back, added.to_back);
            c->is_double_sided |= added.is_double_sided;
            return;
        }
    }
    if (list->count < MOST_CONTACTS)
        list->each[list->count++] = added;
}

static dvec3 toward_side(const contact_list *list, side_set sides, uint32_t i) {
    return dvec3_scale(list->each[i].normal, sides >> i & 1 ? -1 : 1);
}

// The direction that leaves all the planes most steeply is that of the point of their normals' hull which is
// nearest to zero. This nears it by Gilbert's algorithm (1966).
static dvec3 steepest_way_out(const contact_list *list, side_set sides) {
    dvec3 nearest = toward_side(list, sides, 0);
    for (int turn = 0; turn < MOST_TURNS; turn++) {
        dvec3 worst = toward_side(list, sides, 0);
        for (uint32_t i = 1; i < list->count; i++)
            if (dvec3_dot(toward_side(list, sides, i), nearest) < dvec3_dot(worst, nearest))
                worst = toward_side(list, sides, i);
        if (dvec3_dot(worst, nearest) >= 0.9 * dvec3_dot(nearest, nearest))
            break;
        dvec3 edge = dvec3_sub(worst, nearest);
        nearest = dvec3_sub(nearest, dvec3_scale(edge, dvec3_dot(nearest, edge) / dvec3_dot(edge, edge)));
    }
    return dvec3_normalize(nearest);
}

// Returns false if there is no space on those sides.
static bool add_start(const contact_list *list, side_set sides, point_starts *starts) {
    dvec3 way = steepest_way_out(list, sides);
    double length = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        double sine = dvec3_dot(way, toward_side(list, sides, i));
        if (!(sine >= NARROWEST_SINE))
            return false;
        length = fmax(length, (sides >> i & 1 ? list->each[i].to_back : list->each[i].to_front) / sine);
    }
    dvec3 step = dvec3_scale(way, length * MERGING_MARGIN);
    memcpy(starts->steps[starts->count++], (float[]){(float)step.x, (float)step.y, (float)step.z},
           sizeof *starts->steps);
    return true;
}

// The contacts whose planes are roughly parallel, which change sides together.
typedef struct axis {
    dvec3 direction;
    side_set members, opposed; // The second has those that face against the direction.
    bool is_double_sided;
} axis;

static uint32_t find_axes(const contact_list *list, axis axes[MOST_AXES]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const contact *c = &list->each[i];
        axis *own = axes;
        for (axis *a = axes + 1; a < axes + count; a++)
            if (fabs(dvec3_dot(a->direction, c->normal)) > fabs(dvec3_dot(own->direction, c->normal)))
                own = a;
        if (count == 0 ||
            (count < MOST_AXES && fabs(dvec3_dot(own->direction, c->normal)) < SAME_AXIS_COSINE)) {
            own = &axes[count++];
            *own = (axis){.direction = c->normal};
        }
        own->members |= (side_set)1 << i;
        own->opposed |= (side_set)(dvec3_dot(own->direction, c->normal) < 0) << i;
        own->is_double_sided |= c->is_double_sided;
    }
    return count;
}

// Triangles that stand back to back, as a box's base does on the ground, have no front in common. So they
// have two sides, as a double-sided one has.
static void add_starts_around(const contact_list *list, side_set backs, point_starts *starts) {
    axis axes[MOST_AXES];
    uint32_t count = find_axes(list, axes);
    for (uint32_t flips = 0; flips < 1u << count; flips++) {
        side_set sides = 0;
        bool is_allowed = true;
        for (uint32_t a = 0; a < count; a++) {
            sides |= axes[a].opposed ^ (flips >> a & 1 ? axes[a].members : 0);
            is_allowed &= !(flips >> a & 1) || axes[a].is_double_sided || axes[a].opposed != 0;
        }
        if (is_allowed && sides != 0 && sides != backs)
            add_start(list, sides, starts);
    }
}

static void add_starts_without_normal(const contact_list *list, point_starts *starts) {
    side_set backs = 0;
    for (uint32_t i = 0; i < list->count; i++)
        backs |= (side_set)list->each[i].is_double_sided << i;
    bool has_front = add_start(list, 0, starts);
    if (backs != 0)
        add_start(list, backs, starts);
    if (backs != 0 || !has_front)
        add_starts_around(list, backs, starts);
    if (starts->count == 0)
        add_start(&(contact_list){1, {list->each[0]}}, 0, starts);
}

// A shading normal may lean behind its own triangle, so a single-sided one keeps its front as well, unless
// the normal plainly faces its back.
static void add_starts_by_normal(const contact_list *list, dvec3 normal, point_starts *starts) {
    side_set faced = 0, sure = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        double cosine = dvec3_dot(list->each[i].normal, normal);
        faced |= (side_set)(cosine < -LEANING_COSINE) << i;
        sure |= (side_set)(list->each[i].is_double_sided || cosine < -SAME_AXIS_COSINE) << i;
    }
    add_start(list, faced, starts);
    if ((faced & sure) != faced)
        add_start(list, faced & sure, starts);
}

void starts_choose(const contact_list *list, dvec3 normal, point_starts *starts) {
    starts->count = 0;
    if (list->count == 0)
        memset(starts->steps[starts->count++], 0, sizeof *starts->steps);
    else if (dvec3_dot(normal, normal) > 0)
        add_starts_by_normal(list, normal, starts);
    // A normal cannot choose between walls that stand back to back.
    if (starts->count == 0)
        add_starts_without_normal(list, starts);
}
