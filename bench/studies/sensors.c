#include "sensors.h"

#include "base/linear.h"
#include "base/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PLANE_HEIGHT 1.5
#define FIRST_SPACING 4
#define MOST_TRIES 6
#define SLIDE 0.001  // In spacings.
#define SURPLUS 1.02 // A grid is aimed this far over the count, and then thinned.

static gnr_sensors *create_grid(gnr_scene *scene, const gnr_grid_desc *desc, uint32_t *count, failure *why) {
    gnr_sensors *grid = gnr_create_grid(scene, desc, why->message);
    gnr_sensors_info info = gnr_default_sensors_info();
    *count = grid && gnr_get_sensors_info(grid, &info, why->message) ? info.count : 0;
    return grid;
}

static gnr_sensors *fit_grid(gnr_scene *scene, gnr_grid_desc *desc, uint32_t wanted, uint32_t *count,
                             failure *why) {
    desc->spacing = FIRST_SPACING;
    for (int tries = 1;; tries++) {
        uint32_t before = *count;
        gnr_sensors *grid = create_grid(scene, desc, count, why);
        double share = (double)*count / wanted;
        // Small faces each keep a sensor, however wide the spacing.
        bool is_stuck = tries >= MOST_TRIES || (*count <= before && *count * SURPLUS > before);
        if (share == 0 || (share >= 1 && (share < SURPLUS * SURPLUS || is_stuck)))
            return grid;
        gnr_destroy_sensors(grid);
        desc->spacing *= share < 1 && tries >= MOST_TRIES ? share / SURPLUS : sqrt(share / SURPLUS);
    }
}

static void swap(sensor_set *set, size_t a, size_t b) {
    for (size_t axis = 0; axis < 3; axis++) {
        double position = set->positions[3 * a + axis];
        float normal = set->normals[3 * a + axis];
        set->positions[3 * a + axis] = set->positions[3 * b + axis];
        set->normals[3 * a + axis] = set->normals[3 * b + axis];
        set->positions[3 * b + axis] = position;
        set->normals[3 * b + axis] = normal;
    }
}

// A sensor may lie exactly in a wall that crosses its own face, and then rounding chooses its side. Sliding
// it along the face lets the tracers agree.
static void slide_off_creases(sensor_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        dvec3 along = dvec3_cross(dvec3_from_floats(set->normals + 3 * i), (dvec3){0.48, 0.64, 0.6});
        dvec3 position = dvec3_from_doubles(set->positions + 3 * i);
        dvec3_store(set->positions + 3 * i, dvec3_add(position, dvec3_scale(along, SLIDE * set->spacing)));
    }
}

static bool read_grid(gnr_sensors *grid, sensor_set *set, failure *why) {
    gnr_sensor_range range = gnr_default_sensor_range();
    range.count = set->count;
    range.positions = set->positions = calloc(set->count, sizeof(double[3]));
    range.normals = set->normals = calloc(set->count, sizeof(float[3]));
    return ((set->positions && set->normals) || FAIL(why, "out of memory")) &&
           gnr_read_sensors(grid, &range, why->message);
}

bool sensor_set_create(gnr_scene *scene, const char *name, uint32_t count, double spacing, sensor_set *set,
                       failure *why) {
    *set = (sensor_set){0};
    bool is_plane = strcmp(name, "plane") == 0, is_shuffled = strcmp(name, "shuffled") == 0;
    if (!is_plane && !is_shuffled && strcmp(name, "grid") != 0)
        return FAIL(why, "no such set of sensors: %s", name);
    gnr_grid_desc desc = gnr_default_grid();
    desc.spacing = spacing;
    desc.plane_height = is_plane ? PLANE_HEIGHT : NAN;
    gnr_sensors *grid = spacing > 0 ? create_grid(scene, &desc, &set->count, why)
                                    : fit_grid(scene, &desc, count, &set->count, why);
    set->spacing = desc.spacing;
    bool ok = grid && (set->count > 0 || FAIL(why, "the grid has no sensors")) && read_grid(grid, set, why);
    gnr_destroy_sensors(grid);
    if (!ok)
        return false;
    slide_off_creases(set);
    if (spacing == 0) {
        for (uint64_t i = 0; i < count; i++)
            swap(set, i, i * set->count / count);
        set->count = count;
    }
    rng random = {18};
    for (uint32_t left = set->count; is_shuffled && left > 1; left--)
        swap(set, left - 1, rng_below(&random, left));
    return true;
}

void sensor_set_free(sensor_set *set) {
    free(set->positions);
    free(set->normals);
}
