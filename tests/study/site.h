// Builds small sites through render.h, and studies them through study.h.
#ifndef GNOMON_TESTS_STUDY_SITE_H
#define GNOMON_TESTS_STUDY_SITE_H

#include "base/linear.h"
#include "support/unit.h"

#include <gnomon/study.h>

#define HOUR 3600.0
#define DAY 86400.0
#define NEW_YEAR 1735689600.0 // Of 2025, in UTC. Every site is at longitude 0.
#define JUNE_21 (NEW_YEAR + 171 * DAY)
#define LATITUDE 48

#define UP ((dvec3){0, 1, 0})
#define DOWN ((dvec3){0, -1, 0})
#define SOUTH ((dvec3){0, 0, 1})
#define EAST ((dvec3){1, 0, 0})

extern char error[GNR_ERROR_SIZE];
extern gnr_device *device;

#define assert_works(call)         \
    do {                           \
        if (!(call))               \
            fail_msg("%s", error); \
    } while (0)

// This is the accuracy that docs/studies.md promises.
#define assert_close(value, expected) assert_near(value, expected, 0.005 * (expected))

// These are a cmocka group's set-up and tear-down. GNOMON_DEVICE chooses the device.
int site_open_device(void **state);
int site_close_device(void **state);

typedef struct sensor {
    dvec3 position, normal;
} sensor;

// What the study lacks is 0.
typedef struct reading {
    float sun_hours, least, most, sky_view, vsc, irradiation;
} reading;

// Turns clockwise as seen from above, as `north` does.
affine turned(double degrees);
sensor sensor_moved(sensor s, const affine *map);

// A box spans x and z from -1 to 1, and y from 0 to 1, before it is placed. These bits choose its faces.
enum {
    BOX_FLOOR = 1,
    BOX_ROOF = 2,
    BOX_LONG_WALLS = 4, // They face along Z.
    BOX_END_WALLS = 8,
    BOX_COURTYARD = BOX_FLOOR | BOX_LONG_WALLS | BOX_END_WALLS,
    BOX_SEALED = BOX_COURTYARD | BOX_ROOF,
};
uint32_t add_box(gnr_scene *scene, unsigned faces, uint32_t material, affine placement);
affine sized(double half_x, double height, double half_z);
gnr_scene *box_scene(unsigned faces, affine placement);

// One day of June at LATITUDE, in steps of a minute.
gnr_study_desc solstice_study(uint32_t measures);

// One study of the scene, and one run.
void read_sensors(gnr_scene *scene, const gnr_study_desc *desc, const sensor *sensors, uint32_t count,
                  reading *readings);
reading read_sensor(gnr_scene *scene, const gnr_study_desc *desc, sensor s);
void run_sensors(gnr_study *study, uint32_t measures, const sensor *sensors, uint32_t count,
                 reading *readings);

#endif
