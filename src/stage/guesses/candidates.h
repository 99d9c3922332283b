// The few large instances that may be a backdrop, and the model that is left without them.
#ifndef GNOMON_STAGE_GUESSES_CANDIDATES_H
#define GNOMON_STAGE_GUESSES_CANDIDATES_H

#include "stage/guesses/guesses.h"

#define MOST_CANDIDATES 32

typedef struct candidates {
    uint32_t count;
    uint32_t instances[MOST_CANDIDATES];
    dbox box;
    dbox model;
    double radius; // The radius of the model's bounding sphere.
} candidates;

// Lists the rigid instances that pass `fits` and are a good share of `size`. It lists none if there are too
// many to be a backdrop, or if they are all that there is.
bool candidates_find(survey *v, double size, bool (*fits)(const survey *v, uint32_t instance), candidates *c,
                     failure *why);

void candidates_mark(scene *s, const candidates *c, bool is_backdrop);

// Each of these describes what can be seen of an instance at rest. The extent is along the mesh's own axes.
dbox instance_box(const survey *v, uint32_t instance);
dvec3 instance_extent(const survey *v, uint32_t instance);
bool instance_is_sheet(const survey *v, uint32_t instance);

#endif
