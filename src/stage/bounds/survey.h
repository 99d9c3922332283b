// Measures a model: how far it reaches along some directions, through the whole of an animation. Bounds, the
// ground and framing all come down to this.
#ifndef GNOMON_STAGE_BOUNDS_SURVEY_H
#define GNOMON_STAGE_BOUNDS_SURVEY_H

#include "base/failure.h"
#include "stage/bounds/clusters.h"
#include "stage/sight/deform_bounds.h"

#define REACH_MAX_DIRECTIONS 64

typedef struct reach {
    int count;
    dvec3 directions[REACH_MAX_DIRECTIONS];
    double farthest[REACH_MAX_DIRECTIONS]; // -INFINITY while nothing has been found
    uint32_t stray;                        // an instance with strays that were left out, or SCENE_NONE
} reach;

typedef enum survey_scope {
    SURVEY_SEEN, // leaves out what has no area, clear texels, strays and backdrops
    SURVEY_ALL,
} survey_scope;

typedef struct survey {
    scene *scene;
    survey_scope scope;
    uint32_t instance_count; // those that the scene had at first
    alpha_pyramids pyramids;
    deform_bounds deform_bounds;
    mesh_clusters *rigid; // of the meshes at rest
    uint32_t *rigid_of;   // by instance; SCENE_NONE for one with a skin
    uint32_t rigid_count;
    double most_fragments; // for each part
} survey;

// Needs survey_end even if it fails. Its time goes with the stored triangles, not with their instances.
bool survey_begin(survey *v, scene *s, survey_scope scope, failure *why);
void survey_end(survey *v);

void reach_toward(reach *r, dvec3 direction);

// Fills in `r` from up to 241 poses of `animation`, and leaves the scene at rest. Its time is bounded: heavy
// poses are fewer, and past a budget the copies of a mesh count by their boxes.
bool survey_measure(survey *v, uint32_t animation, reach *r, failure *why);

// The same along the axes. The box is empty if there is nothing. `stray` may be null.
bool survey_bounds(survey *v, uint32_t animation, dbox *bounds, uint32_t *stray, failure *why);

// The box at rest, and the radius of the ball about its centre that holds the model. Unlike the box's
// diagonal, that hardly changes as the model turns.
bool survey_ball(survey *v, dbox *bounds, double *radius, failure *why);

// The body of an instance's mesh at rest; null if it has a skin, or nothing of it can be seen.
const cluster *survey_body(const survey *v, uint32_t instance);

#endif
