// A valley without end, in square cells, with a road that runs along Z through those whose x is 0. It stands
// in for your level's files, and does not use gnomon.
#ifndef EXAMPLES_STREAMING_LAND_H
#define EXAMPLES_STREAMING_LAND_H

#include "engine/scene.h"
#include "models.h"

#define CELL_WIDTH 64.0
#define MAX_GRID 96
#define FLIGHT_GRID 32     // The example draws this many squares of terrain along a cell's side.
#define FLIGHT_SECONDS 8.0 // Its flight takes this long, however many frames show it.
#define MAX_THINGS 256
#define CELL_LAMPS 4    // Each cell of the road has this many lamps,
#define CELL_FIGURES 16 // and this many figures.
#define LAMP_RANGE 16.0f

typedef double transform[3][4];

typedef struct thing {
    model model;
    site site; // It is in world space.
    double scale;
} thing;

typedef struct cell {
    int32_t x, z;    // Its centre is at CELL_WIDTH times these.
    geometry ground; // It is measured from that centre.
    // The things are sorted by model. Those of model m run from first[m] up to first[m + 1].
    thing things[MAX_THINGS];
    uint32_t first[MODEL_COUNT + 1];
    uint32_t lamp_count;
    double lamps[CELL_LAMPS][3];
} cell;

extern const float sun_direction[3];

// Fills in the cell at its x and z, with terrain of `grid` squares each way.
void land_generate(cell *c, uint32_t grid);

static inline uint32_t land_count(const cell *c, model m) {
    return c->first[m + 1] - c->first[m];
}

void land_place(const thing *t, double seconds, transform world_from_object);
camera land_camera(double seconds, uint32_t width, uint32_t height);

#endif
