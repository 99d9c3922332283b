// How one host draws, and what it gives the library.
#ifndef GNOMON_TESTS_INPUTS_HABITS_H
#define GNOMON_TESTS_INPUTS_HABITS_H

#include "support/sight.h"

typedef enum feed {
    FEED_VISIBILITY,
    FEED_SURFACE_NORMALS,
    FEED_DEPTH_AND_NORMAL,
    FEED_DEPTH,
    FEED_POSITIONS_AND_DEPTH, // with w always 0
    FEED_POSITIONS_AND_FLAG,
    FEED_COUNT,
} feed;

typedef enum y_axis {
    Y_DOWN,
    Y_UP,                // the picture is upside down
    Y_NEGATIVE_VIEWPORT, // and here upright again
} y_axis;

// Zero is reversed 32-bit depth, with no far plane in perspective, and positions relative to the camera.
typedef struct habits {
    feed feed;
    VkFormat depth_format;
    bool forward_depth;
    double far;
    y_axis y;
    double jitter[2];          // in pixels of the image
    bool folds_position;       // into the matrix, as an ordinary view-projection does
    uint32_t viewport[2];      // its first texel
    const affine *input_frame; // the world from that of positions and normals
    bool half_positions;
    gn_normal_encoding encoding;
    float geometry_gap, gap_per_distance;
    bool has_thin_sheets;  // Double-sided surfaces are thin.
    bool has_windy_sheets; // Only they have `geometry_gap`.
    bool reverses_winding; // in the meshes that it gives the library, and says so
    uint32_t sky_rays;     // With 0 it records no sky.
    bool antialiases;
} habits;

const char *feed_name(feed f);
VkFormat habits_depth_format(const habits *h);
affine habits_input_frame(const habits *h, const sight *v);

// This is what the library is told.
gn_camera habits_camera(const habits *h, const sight *v);

// The ray runs through a sample of the image, from the camera's true position.
sight_ray habits_ray(const habits *h, const sight *v, size_t sample);

// These give how fast stored depth changes with distance along the camera's axis, and what it is there.
double habits_depth(const habits *h, const sight *v, double distance, double *slope);

#endif
