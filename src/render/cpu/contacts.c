// docs/shadows.md states the rule, under "Points that may lie on a surface".
#include "render/cpu/contacts.h"

#include "base/anchor.h"
#include "base/flat.h"
#include "render/common/instance_records.h"
#include "render/cpu/packet_span.h"

// A point that was worked out in floats, as from a depth map, is off by a few roundings of the camera's
// distance. This share of the site's radius allows for a camera that is ten radii away or so.
#define SITE_SHARE 0x1p-18
#define INSTANCE_SHARE 0x1p-10 // A vast ground must not blur the small things on it.
#define OWN_ROUNDINGS 4        // The sums that made a point have each rounded it.

typedef struct gathering {
    const contact_search *search;
    contact_list *found;
    double nearest; // The distance of the nearest triangle that the point may belong to, or infinity.
    double reach;   // Triangles within this distance, and their rounding, are contacts.
} gathering;

static double farthest_stray(const contact_search *search, uint32_t instance) {
    affine placed = affine_from_rows(search->instances->records[instance].rows);
    double size = dbox_diagonal(search->instances->each[instance - 1].mesh->local.bounds) *
                  affine_longest_axis(&placed);
    return fmin(SITE_SHARE * search->site_radius, INSTANCE_SHARE * size);
}

// Returns how far the search must still look.
static float gather(void *user, const cpu_near_triangle *t) {
    gathering *g = user;
    const contact_search *search = g->search;
    dvec3 normal = dvec3_from_vec3(t->normal);
    double own_rounding = dvec3_length(search->rounding);
    double own_height = dvec3_dot(dvec3_abs(normal), search->rounding);
    double height = fabs((double)t->height) - t->offset - own_height, aside = t->aside - own_rounding;
    double distance = fmax(height, aside);
    if (distance <= g->reach)
        contacts_add(g->found, (contact){normal, 2.0 * t->offset - t->height, 2.0 * t->offset + t->height,
                                         search->instances->casters[t->instance].culled_side == 0});
    if (distance < g->nearest &&
        distance <= farthest_stray(search, t->instance) + (OWN_ROUNDINGS - 1) * own_height)
        g->nearest = fmax(distance, 0);
    return (float)(2 * g->nearest + t->offset + own_rounding);
}

static void search_within(gathering *g, double radius) {
    const contact_search *s = g->search;
    cpu_visit_near_triangles(s->world, MASK_OF_SUNS, s->placing_size, s->position, (float)radius, gather, g);
}

// A point that has strayed from its surface takes only the nearest triangles, so a thin wall keeps its sides.
void contacts_find(const contact_search *search, contact_list *found) {
    gathering g = {search, found, INFINITY, 0};
    double own_rounding = dvec3_length(search->rounding);
    found->count = 0;
    search_within(&g, SITE_SHARE * search->site_radius + OWN_ROUNDINGS * own_rounding);
    if (found->count > 0 || isinf(g.nearest))
        return;
    g.reach = 2 * g.nearest;
    search_within(&g, g.reach + own_rounding);
}
