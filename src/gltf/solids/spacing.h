// Finds how far apart the points of a cloud lie, place by place.
#ifndef GNOMON_GLTF_SOLIDS_SPACING_H
#define GNOMON_GLTF_SOLIDS_SPACING_H

#include "gltf/reader.h"

// Returns, for each vertex, the distance within which those around it have four neighbours. Discs of that
// radius cover 98% of a surface that is sampled at random. Distances are measured after `map`. `typical` is
// their median, and stands in wherever points only coincide. It is INFINITY if all do. The caller frees the
// result.
float *spacing_measure(reader *r, const scene_mesh *cloud, const affine *map, float *typical);

#endif
