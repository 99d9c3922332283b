// Measures how far a model reaches along given directions (its support function), through the whole of an
// animation. The bounds, the ground's height and the framing all come down to this.
#ifndef GNOMON_STAGE_BOUNDS_SURVEY_H
#define GNOMON_STAGE_BOUNDS_SURVEY_H

#include "base/failure.h"
#include "stage/bounds/clusters.h"
#include "stage/sight/deform_bounds.h"

#define REACH_MAX_DIRECTIONS 64

// The caller lists the directions with reach_toward, and survey_measure finds the greatest dot product of the
// model's points with each.
typedef struct reach {
    int count;
    dvec3 directions[REACH_MAX_DIRECTIONS];
    double farthest[REACH_MAX_DIRECTIONS]; // Each is -INFINITY while nothing has been found.
    uint32_t stray;                        // An instance with strays that were left out, or SCENE_NONE.
} reach;

typedef enum survey_scope {
    SURVEY_SEEN, // It leaves out degenerate triangles, transparent texels, strays and backdrops.
    SURVEY_ALL,
} survey_scope;

typedef struct survey {
    scene *scene;
    survey_scope scope;
    uint32_t instance_count; // It counts the instances that the scene had at survey_begin.
    alpha_pyramids pyramids;
    deform_bounds deform_bounds;
    mesh_clusters *rigid; // The clusters of the meshes in their rest shape.
    uint32_t *rigid_of;   // Each instance's index in `rigid`, or SCENE_NONE if it has a skin.
    uint32_t rigid_count;
    double most_fragments; // The limit on the fragments of one mesh.
} survey;

// Call survey_end even if this fails. Its time grows with the stored triangles, not with their instances.
// `threads` is as in gn_thread_count.
bool survey_begin(survey *v, scene *s, survey_scope scope, uint32_t threads, failure *why);
void survey_end(survey *v);

void reach_toward(reach *r, dvec3 direction);

// Fills in `r` from up to 241 poses of `animation`, and leaves the scene at rest. Its time is bounded: costly
// animations get fewer poses, and past a budget the copies of a mesh are measured by their boxes.
bool survey_measure(survey *v, uint32_t animation, reach *r, failure *why);

// Measures along the axes, which gives the bounding box. It is empty if nothing is found. `stray` may be
// null.
bool survey_bounds(survey *v, uint32_t animation, dbox *bounds, uint32_t *stray, failure *why);

// Finds the box at rest, and the radius of the sphere about its centre that holds the model. Unlike the box's
// diagonal, that radius hardly changes as the model turns.
bool survey_ball(survey *v, dbox *bounds, double *radius, failure *why);

// Returns the body of an instance's mesh at rest, or null if it has a skin or nothing of it can be seen.
const cluster *survey_body(const survey *v, uint32_t instance);

#endif
