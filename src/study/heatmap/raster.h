// Finds the pixels that flat polygons cover. It keeps none of them, so there may be any number.
#ifndef GNOMON_STUDY_HEATMAP_RASTER_H
#define GNOMON_STUDY_HEATMAP_RASTER_H

#include "scene/scene.h"

typedef struct raster {
    uint32_t width, height;
    scene_camera lens;
    dvec3 eye, right, down, forward;
    double pitch[2]; // The distances between pixels, which in perspective are at a depth of 1.
    double axis[2];  // Where the camera's axis meets the picture, with pixel centres at whole numbers.
} raster;

// A fragment is the point of a polygon at the centre of one pixel.
typedef struct fragment {
    size_t pixel;
    double depth;  // Along the camera's axis.
    double facing; // The normal's part along the ray, per unit of depth. It is negative from the front.
} fragment;

typedef void (*fragment_taker)(void *user, fragment f);

raster raster_of(scene_camera lens, affine world_from_camera, uint32_t width, uint32_t height);

// The polygon is convex, and has at most MOST_CORNERS. A pixel on an edge that two share goes to just one.
void raster_scan(const raster *r, const dvec3 *corners, uint32_t count, dvec3 normal, fragment_taker take,
                 void *user);

#endif
