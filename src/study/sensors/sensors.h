// What stands behind gnr_sensors: a file's sensors or a grid's, of which any range is made on demand. Places
// are those of render.h, without the scene's shift. Any number of threads may read at once.
#ifndef GNOMON_STUDY_SENSORS_SENSORS_H
#define GNOMON_STUDY_SENSORS_SENSORS_H

#include "base/failure.h"
#include "scene/scene.h"

#include <gnomon/study.h>

// One of the two is set.
struct gnr_sensors {
    struct sensor_file *file;
    struct sensor_grid *grid;
};

uint32_t sensors_count(const gnr_sensors *sensors);

// The range must lie within the sensors.
bool sensors_read(const gnr_sensors *sensors, const gnr_sensor_range *range, failure *why);

// A piece is the part of one triangle that lies in one cell. It is convex.
typedef struct sensor_piece {
    uint32_t sensor;
    uint32_t instance; // Of the scene's data when the grid was made, or GNR_NONE on a level plane.
    uint32_t corner_count;
    const dvec3 *corners; // They run counter-clockwise as seen from the front.
    dvec3 normal;
} sensor_piece;

// It fills in the walk's failure before it returns false.
typedef bool (*piece_taker)(void *user, const sensor_piece *piece);

uint32_t grid_count(const struct sensor_grid *grid);
double grid_spacing(const struct sensor_grid *grid);

// Gives every piece of a range of sensors, in the sensors' order and on the caller's thread.
bool grid_walk_pieces(const struct sensor_grid *grid, uint32_t first, uint32_t count, piece_taker take,
                      void *user, failure *why);

// Whether the grid's pieces stand for an instance of this scene. A level plane's stand for none.
bool grid_covers_instance(const struct sensor_grid *grid, const scene *s, uint32_t instance);

#endif
