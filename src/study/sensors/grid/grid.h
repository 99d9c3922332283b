// A grid of sensors on a scene's surfaces, or on a level plane. layout.h tells how its cells are made.
#ifndef GNOMON_STUDY_SENSORS_GRID_GRID_H
#define GNOMON_STUDY_SENSORS_GRID_GRID_H

#include "study/sensors/grid/layout.h"
#include "study/sensors/sensors.h"

// A covering puts a layout on one instance.
typedef struct covering {
    uint32_t instance, layout, surface;
    uint32_t first_sensor;
    const char *surface_name; // It is the scene's, and is needed only until the surfaces are numbered.
    affine world_from_mesh;
    affine world_from_upright; // It turns directions, and scales them evenly by `scale`, which is near 1.
    double scale;
} covering;

typedef struct sensor_grid {
    double spacing;
    uint32_t count, threads;
    LIST_OF(covering) coverings; // In the order of their instances. Each has at least one sensor.
    LIST_OF(layout) layouts;
    LIST_OF(sheet) sheets;
    LIST_OF(char *) surface_names;
    const scene *scene; // The one whose instances it covers.
    bool *is_covered;   // It goes by the instances' numbers, which edits and staging do not change.
    uint8_t **texels;   // These are copies of the images that cut-outs need, and null for the others.
    uint32_t number_count, image_count;
} sensor_grid;

// The fields of `desc` must have been checked.
sensor_grid *grid_create(const scene *s, const gnr_grid_desc *desc, failure *why);
void grid_destroy(sensor_grid *g);

// The range must lie within the grid.
bool grid_read(const sensor_grid *g, const gnr_sensor_range *range, failure *why);

// Each gives the grid its coverings, its sheets, and layouts that are yet to be measured. `surface_of` comes
// from surfaces_choose.
bool grid_cover_instances(sensor_grid *g, const scene *s, const char *const *surface_of, failure *why);
bool grid_cover_plane(sensor_grid *g, const scene *s, const char *const *surface_of, double height,
                      failure *why);

#endif
