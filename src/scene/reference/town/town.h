// The state and dimensions that the files of the `town` scene share. Lengths are in metres. The main street
// runs along Z at x = 0, and a model stands on y = 0 with its front toward +Z.
#ifndef GNOMON_SCENE_REFERENCE_TOWN_TOWN_H
#define GNOMON_SCENE_REFERENCE_TOWN_TOWN_H

#include "scene/reference/kit.h"

#define TOWN_LAMPS 1024
#define TOWN_LAMP_RANGE 15.0

// A block reaches to the middle of the streets around it.
#define BLOCK_HALF_X 32.0
#define BLOCK_HALF_Z 36.0
#define ROAD_HALF_WIDTH 4.5
#define PAVEMENT_WIDTH 4.5
#define KERB_HEIGHT 0.14
#define HOUSE_DEPTH 10.0

enum {
    HOUSE_DESIGNS = 36,
    WINDOW_KINDS = 8, // Each is a column of the window texture.
    TREE_DESIGNS = 4,
};

// The bands of the one texture that all walls and roofs share.
typedef enum town_finish {
    FINISH_PLASTER,
    FINISH_BRICK,
    FINISH_TILES,
    FINISH_PAINT,
    FINISH_COUNT,
} town_finish;

#define FINISH_WIDTH 4.0
#define FINISH_HEIGHT 20.0

// The texels of the props' emissive texture.
typedef enum town_glow {
    GLOW_NONE,
    GLOW_BULB,
    GLOW_AMBER,
    GLOW_RED,
    GLOW_COUNT,
} town_glow;

typedef enum town_prop {
    PROP_STREET_LAMP,
    PROP_WALL_LAMP,
    PROP_BOLLARD,
    PROP_RAILING,
    PROP_PICKETS,
    PROP_BENCH,
    PROP_CAFE_TABLE,
    PROP_BICYCLE,
    PROP_BARREL,
    PROP_CRATE,
    PROP_HEDGE,
    PROP_COUPLE,
    PROP_POLE,
    PROP_FESTOON,
    PROP_BUNTING,
    PROP_BANDSTAND,
    PROP_COUNT,
} town_prop;

// A lamp's light hangs at this point of its model, just under the globe, which would otherwise hide it.
#define STREET_LAMP_LIGHT ((dvec3){0, 3.1, 0.85})
#define WALL_LAMP_LIGHT ((dvec3){0, 2.75, 1.0})
// A wire runs across the street from minus this point to this one, at its height.
#define WIRE_END ((dvec3){1.2, 6.2, ROAD_HALF_WIDTH + PAVEMENT_WIDTH + 0.4})
#define FENCE_LENGTH 2.0

typedef struct town_house {
    uint32_t shell, windows; // Both are meshes.
    double width;
    bool shop;
} town_house;

typedef struct town {
    kit kit;
    uint32_t lamps_left;

    // These are indices of materials.
    uint32_t cobbles, flagstones, masonry, foliage, painted, glowing;
    uint32_t glass[WINDOW_KINDS]; // Each material has other windows lit.

    // These hold indices of meshes.
    town_house houses[HOUSE_DESIGNS], tower;
    uint32_t props[PROP_COUNT];
    uint32_t leafy_trees[TREE_DESIGNS], plain_trees[TREE_DESIGNS], shrub, planter;
} town;

void town_make_materials(town *t);
void town_make_houses(town *t);
void town_make_plants(town *t);
void town_make_props(town *t);

// Lays blocks outward from the view until every lamp is placed.
void town_lay_out(town *t);
dvec3 town_block_centre(int column, int row);

// Adds the camera and all else that moves.
void town_add_traffic(town *t);

#endif
