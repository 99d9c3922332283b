// A closed room whose walls have no thickness, on a floor that runs under them, with lamps of every radius
// near its walls. The camera looks down from below the ceiling, so neighbouring pixels lie on both sides of a
// wall.
#ifndef GNOMON_TESTS_ROOM_H
#define GNOMON_TESTS_ROOM_H

#include "shares.h"

typedef struct room {
    scene scene;
    sight sight;
    affine room_from_world;
    double through; // the share of light that a wall lets through
} room;

// Walls of glass let half of the light through, and cut-out ones are solid all over. Free the scene.
room room_make(scene_alpha walls, bool is_moved);

// The same room has so many triangles that the beam traces its wide lamps as fans.
room room_make_tiled(scene_alpha walls, bool is_moved);

// Adds a parallelogram as a grid of `tiles` a side. With a power of two, its edges are exact.
void add_tiles(shape_builder *b, dvec3 corner, dvec3 across, dvec3 down, uint32_t tiles);

// Beside a wall, the filter may change a lit answer by `blur`. A dark one is always exactly 0.
void assert_walls_hold(const room *r, const shares *a, double blur);

// Checks the same for the floor at one place, in the room's own frame.
void assert_floor_is_right(const room *r, const shares *a, size_t sample, dvec3 place, double blur);

#endif
