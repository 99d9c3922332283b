// Keeps a square of cells loaded around a camera that flies along the valley, and draws them.
#ifndef EXAMPLES_STREAMING_FLIGHT_H
#define EXAMPLES_STREAMING_FLIGHT_H

#include "loader.h"
#include "shadows.h"

#include <stdatomic.h>

typedef struct flight_desc {
    gn_tracer tracer;
    VkExtent2D size;
    uint32_t reach; // Cells are loaded this far each way from the camera's: 1 to 10.
    uint32_t grid;  // Squares of terrain along a cell's side: up to MAX_GRID.
} flight_desc;

typedef enum berth_state {
    BERTH_FREE,
    BERTH_LOADING, // The loader thread owns the cell.
    BERTH_LOADED,
    BERTH_UPLOADING,
    BERTH_PLACED, // The cell is drawn, and casts shadows.
} berth_state;

// Room for one cell. When the camera leaves its cell behind, a berth takes one at the square's opposite edge.
typedef struct berth {
    const struct flight *flight;
    _Atomic berth_state state;
    uint64_t free_from; // The first frame in which the GPU no longer draws its last cell.
    cell cell;
    buffer ground;
    cell_shadows shadows;
} berth;

typedef struct flight {
    flight_desc desc;
    engine *engine;
    gn_context *context;
    art art;
    renderer renderer;
    shadows shadows;
    loader loader;
    uint64_t frame_count;
    double seconds; // The time of the last frame, which must not go back.
    uint32_t berth_count, cells_placed, cells_dropped;
    berth berths[];
} flight;

// This is the loading screen. It returns once the cells around the flight's start are in place.
flight *flight_create(engine *e, gn_context *context, flight_desc desc);
void flight_destroy(flight *f);

// Begins a frame, and brings the cells and gnomon's world up to date. The caller submits the frame.
frame flight_update(flight *f, double seconds);
void flight_draw(flight *f, const frame *now);

#endif
