// The part of gnomon's renderer that studies sunlight: where the sun is, and how much sun and sky reach a
// list of sensors. docs/studies.md defines the measures. All of render.h's conventions hold. Link
// libgnomon-render.
//
// A study holds one scene on one device. The calls come in this order:
//
//     gnr_load_scene, gnr_open_device, gnr_create_study, and then gnr_run_study for each run of sensors.
//
// A place is a latitude and a longitude in degrees, with north and east positive. A time is in seconds since
// 1970-01-01T00:00Z, without leap seconds. The library knows no time zones, so a host gives local days as
// times.
#ifndef GNOMON_STUDY_H
#define GNOMON_STUDY_H

#include "render.h"

#ifdef __cplusplus
extern "C" {
#endif

#define GNR_MAX_SENSORS 1000000000   // In a file, in a grid, or in one run.
#define GNR_MAX_STEPS 10000000       // In the period of a study.
#define GNR_MAX_DIRECTIONS 100000000 // In one call of gnr_find_visibility.
#define GNR_FIRST_YEAR 1800          // Of those that a time may be in.
#define GNR_LAST_YEAR 2200

typedef struct gnr_weather gnr_weather;
typedef struct gnr_sensors gnr_sensors;
typedef struct gnr_study gnr_study;

// ---- The sun ----

// The centre of the sun's disc, in degrees. It is within 0.0015 degrees from 1950 to 2050, and 0.003 in the
// other years.
typedef struct gnr_sun_info {
    uint32_t size;
    double azimuth;        // Clockwise from true north.
    double elevation;      // As it is seen through a standard atmosphere.
    double true_elevation; // Without refraction.
} gnr_sun_info;

GNR_API bool gnr_find_sun(const double place[2], double time, gnr_sun_info *info, char *error);

typedef struct gnr_day_info {
    uint32_t size;
    bool starts_in_daylight; // With no sunrise or sunset, this tells polar day from polar night.
    double sunrise, sunset;  // When the sun's upper edge is seen on a level horizon, or NAN if it is not.
} gnr_day_info;

// Gives the first sunrise and the last sunset between two times, such as a day's midnights. They may be up
// to 48 hours apart.
GNR_API bool gnr_find_day(const double place[2], double start, double end, gnr_day_info *info, char *error);

// ---- Weather ----

typedef struct gnr_weather_desc {
    uint32_t size;
    const char *path; // An EnergyPlus weather file, .epw.
    // Gets one line for each kind of gap that was filled, and for each doubt about the file. It may be null.
    void (*warn)(void *user, const char *message);
    void *user;
} gnr_weather_desc;

// Weather never changes, so studies on any threads may share it.
GNR_API gnr_weather *gnr_load_weather(const gnr_weather_desc *desc, char *error);

// Null is ignored.
GNR_API void gnr_destroy_weather(gnr_weather *weather);

typedef struct gnr_weather_info {
    uint32_t size;
    const char *name; // Of the station, in UTF-8. It holds until the weather is destroyed.
    double place[2];
    double utc_offset; // Of the file's clock, in hours. It has no summer time.
    // The file's own sum on level ground, in kWh/m^2. Of several years, it is their mean.
    double global_irradiation;
    // Each is a month and a day, from 1. They span the year, unless the file holds less.
    uint32_t first_date[2], last_date[2];
} gnr_weather_info;

GNR_API bool gnr_get_weather_info(const gnr_weather *weather, gnr_weather_info *info, char *error);

// ---- Sensors ----
//
// A sensor is a position and a normal in the scene's frame. These calls make lists of them, and a host may as
// well give gnr_run_study arrays of its own.

typedef struct gnr_sensor_file_desc {
    uint32_t size;
    const char *path; // Lines of x y z nx ny nz, as Radiance's .pts or as CSV.
    bool is_z_up;     // The file's (x, y, z) is the scene's (x, z, -y).
} gnr_sensor_file_desc;

// Checks the whole file, and keeps it open to read ranges from. It must not be rewritten meanwhile.
GNR_API gnr_sensors *gnr_load_sensors(const gnr_sensor_file_desc *desc, char *error);

typedef struct gnr_grid_desc {
    uint32_t size;
    double spacing; // The side of a cell, in the scene's units. It defaults to 1.
    // The surfaces to cover, named as in gnr_load_desc.hidden. With none it is the whole scene.
    uint32_t name_count;
    const char *const *names;
    // Unless it is NAN, the default, the grid is a level plane at this Y that spans those surfaces.
    double plane_height;
    uint32_t threads; // That make and read the grid, counting the caller. 0 uses one per core.
} gnr_grid_desc;

// Covers the scene as it is now, without the ground of staging. The scene must outlive the grid, which
// ignores later changes to it.
GNR_API gnr_sensors *gnr_create_grid(gnr_scene *scene, const gnr_grid_desc *desc, char *error);

// Null is ignored.
GNR_API void gnr_destroy_sensors(gnr_sensors *sensors);

typedef struct gnr_sensors_info {
    uint32_t size;
    uint32_t count;
    bool has_areas; // A grid's sensors have them, and a file's do not.
    uint32_t surface_count;
    const char *const *surface_names; // A file has one surface, and so has a level plane.
} gnr_sensors_info;

GNR_API bool gnr_get_sensors_info(const gnr_sensors *sensors, gnr_sensors_info *info, char *error);

// The caller's arrays for `count` sensors. Any may be null.
typedef struct gnr_sensor_range {
    uint32_t size;
    uint32_t first, count;
    double *positions;  // 3 per sensor.
    float *normals;     // 3 per sensor, of unit length.
    float *areas;       // Of the cell that each stands for, or 1.
    uint32_t *surfaces; // Indices of `surface_names`.
} gnr_sensor_range;

// Makes the sensors as they are asked for, in a time that follows the range. They are the same whatever the
// ranges and the threads, and any number of threads may read at once.
GNR_API bool gnr_read_sensors(gnr_sensors *sensors, const gnr_sensor_range *range, char *error);

// ---- Studies ----

// Adds another scene as the surroundings of `scene`. It is gnr_add_model, but the objects stay apart.
GNR_API bool gnr_add_context(gnr_scene *scene, gnr_scene *other, char *error);

// The values are bits. gnr_run_desc gives each measure's unit.
typedef enum gnr_measure {
    GNR_MEASURE_SUN_HOURS = 1,
    GNR_MEASURE_SKY_VIEW = 2,
    GNR_MEASURE_VSC = 4,
    GNR_MEASURE_IRRADIATION = 8,
    GNR_MEASURE_VISIBILITY = 16, // For gnr_find_visibility, which brings its own directions.
    GNR_MEASURE_MAX_ENUM = 0x7fffffff
} gnr_measure;

typedef struct gnr_study_desc {
    uint32_t size;
    uint32_t measures; // One or more gnr_measure, joined by |.
    gnr_tracer tracer;
    double north; // True north, in degrees clockwise from -Z as seen from above.

    // For sun hours.
    double place[2]; // The default, NAN, takes the weather's.
    uint32_t day_count;
    const double *midnights; // The time at which each day starts, and then that at which the last one ends.
    // In seconds, from 0.1 to a day, and by default 300. Steps count from each midnight, so a day's last may
    // be shorter.
    double step;

    // For irradiation.
    const gnr_weather *weather; // It need not outlive the study.
    // A month and a day, from 1, by the weather's clock. The default is the whole year. If the last comes
    // before the first, the period runs through the new year.
    uint32_t first_date[2], last_date[2];
    bool skips_leap_day; // Leaves out the weather's 29 February, as dates in common years do.
    double albedo;       // Of the ground, from 0 to 1. It defaults to 0.2.

    // Scenes that block light as the study's own does, and are only read. Unlike those of gnr_add_context,
    // they may be staged, and may serve many studies. They must outlive it, and it follows their changes too.
    uint32_t context_count;
    gnr_scene *const *contexts;
} gnr_study_desc;

// Uploads a scene in its current pose, and chooses the directions. The scene need not be staged, and the
// ground and the guesses of staging do not count. It and the device must outlive the study. If the scene is
// changed or posed, the next run uploads it again.
GNR_API gnr_study *gnr_create_study(gnr_device *device, gnr_scene *scene, const gnr_study_desc *desc,
                                    char *error);

// Null is ignored.
GNR_API void gnr_destroy_study(gnr_study *study);

// Sensors, and the caller's arrays for their results, of one value each. A null array is left out, and
// so must be those of a measure that the study lacks.
typedef struct gnr_run_desc {
    uint32_t size;
    uint32_t count;
    const double *positions; // 3 per sensor.
    const float *normals;    // 3 per sensor, of any length but zero.

    float *sun_hours;                        // Over the period.
    float *least_sun_hours, *most_sun_hours; // On any one day.
    float *sky_view;                         // From 0 to 1.
    float *vsc;                              // As a percentage.
    float *irradiation;                      // In kWh/m^2.

    // As in gnr_frame_desc, with the share of this run that is done.
    bool (*progress)(void *user, double done);
    void *user;
} gnr_run_desc;

// Measures sensors in any order, in bounded memory and submissions. A sensor's results do not depend on the
// others. A run that fails or is stopped may have written some of them.
GNR_API bool gnr_run_study(gnr_study *study, const gnr_run_desc *desc, char *error);

// Points and directions, and the caller's arrays for the result of each pair.
//
// A point may be in the air, or lie on triangles as nearly as rounding can tell: docs/shadows.md gives the
// bounds, under "Points that may lie on a surface". Its rays then start beside those triangles, on the side
// that its normal faces. With no normal they start on the front, where a camera would see it. If the
// triangles are double-sided or stand back to back, each ray takes the side that lets more through. So a
// point never shadows itself on a side that it lies on, and no ray crosses a closed body.
typedef struct gnr_visibility_desc {
    uint32_t size;
    uint32_t point_count, direction_count; // Either may be 0.
    bool were_floats;                      // The positions have been rounded to floats at some time.
    const double *positions;               // 3 per point.
    // 3 per point, of any length but zero, or null. A direction that a point does not face gets 0.
    const float *normals;
    const float *directions; // 3 each, of any length but zero. They point away from the points, without end.

    // Each has a row of `direction_count` values for each point, or is null.
    float *shares;    // Of the light that gets through, from 0 to 1. Tinted glass counts by its luminance.
    bool *is_visible; // Whether any does.

    bool (*progress)(void *user, double done); // As in gnr_run_desc.
    void *user;
} gnr_visibility_desc;

// Traces every direction from every point, as gnr_run_study does its sensors. The study must have
// GNR_MEASURE_VISIBILITY. Every device finds the points' triangles on the CPU, which takes a copy of the
// BVHs.
GNR_API bool gnr_find_visibility(gnr_study *study, const gnr_visibility_desc *desc, char *error);

typedef struct gnr_study_info {
    uint32_t size;
    gnr_tracer tracer;        // As it was chosen.
    uint32_t direction_count; // Of all the measures.
    uint64_t rays;            // Traced by all the runs so far.
} gnr_study_info;

GNR_API bool gnr_get_study_info(const gnr_study *study, gnr_study_info *info, char *error);

// ---- Heatmaps ----
//
// A heatmap shows a value for each sensor as the colour of its cell, unlit. A file's sensors get tiles that
// reach halfway to their neighbours. The rest of the scene is a plain grey.

typedef struct gnr_heatmap_desc {
    uint32_t size;
    // The values at the two ends of the scale, by default 0 and 1. Those beyond take the nearer end's colour.
    double range[2];
    // Unless it is NAN, the default, the scale diverges from white at this value: to blue below, and red
    // above.
    double midpoint;

    gnr_sensors *sensors; // A grid's cells take the place of the surfaces that they cover.
    const float *values;  // One per sensor. One that is not finite shows as a mid grey.
    // Whether each sensor gets any light, or null to keep the scene whole. Where most of those that do are
    // indoors, the roof is cut away.
    const bool *is_lit;
    bool is_for_plan;        // Every canopy and tree over them is cut away too. Solid buildings stay.
    const char *name, *unit; // Of the values, for a .glb. They may be null.
} gnr_heatmap_desc;

// Gives a value's colour, for a legend. It reads only `range` and `midpoint`.
GNR_API bool gnr_get_heatmap_color(const gnr_heatmap_desc *desc, double value, uint8_t srgb[3], char *error);

// Makes a new scene, to be staged and then drawn by gnr_draw_heatmap, from this one as it is now. It has the
// same cameras, and a light of its own. Staging frames the sensors, with what stands among them. `sensors`
// and `values` must outlive it, since it holds only a sample of the cells.
GNR_API gnr_scene *gnr_create_heatmap(const gnr_scene *scene, const gnr_heatmap_desc *desc, char *error);

// Draws that scene with all its cells, in memory that follows the pixels alone. The renderer must have 1
// sample, so draw large and scale down. There are no shadows or tone mapping. `srgba` gets the picture as
// GNR_FORMAT_SRGB8, and `depths` gets GNR_OUTPUT_DEPTH as GNR_FORMAT_FLOAT. Each has 4 values per pixel.
GNR_API bool gnr_draw_heatmap(gnr_renderer *renderer, const gnr_camera *camera, const gnr_frame_desc *desc,
                              uint8_t *srgba, float *depths, char *error);

// Checks, before their study runs, that the sensors' cells fit in the 4 GiB of a .glb.
GNR_API bool gnr_check_heatmap_file(const gnr_sensors *sensors, char *error);

// Writes a heatmap as binary glTF, with the values in the attribute _VALUE and the scale in the scene's
// extras. The file appears whole or not at all.
GNR_API bool gnr_write_heatmap(const char *path, const gnr_scene *scene, const gnr_heatmap_desc *desc,
                               char *error);

// ---- Defaults ----

GNR_DEFAULT(gnr_sun_info, gnr_default_sun_info)
GNR_DEFAULT(gnr_day_info, gnr_default_day_info)
GNR_DEFAULT(gnr_weather_desc, gnr_default_weather)
GNR_DEFAULT(gnr_weather_info, gnr_default_weather_info)
GNR_DEFAULT(gnr_sensor_file_desc, gnr_default_sensor_file)
GNR_DEFAULT(gnr_grid_desc, gnr_default_grid)
GNR_DEFAULT(gnr_sensors_info, gnr_default_sensors_info)
GNR_DEFAULT(gnr_sensor_range, gnr_default_sensor_range)
GNR_DEFAULT(gnr_study_desc, gnr_default_study)
GNR_DEFAULT(gnr_run_desc, gnr_default_run)
GNR_DEFAULT(gnr_visibility_desc, gnr_default_visibility)
GNR_DEFAULT(gnr_study_info, gnr_default_study_info)
GNR_DEFAULT(gnr_heatmap_desc, gnr_default_heatmap)

#ifdef __cplusplus
}
#endif

#endif
