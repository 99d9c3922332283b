#include "cli/study/figure.h"

#include "base/integers.h"
#include "base/linear.h"
#include "cli/study/figure/picture.h"
#include "cli/study/figure/ticks.h"
#include "host/interrupts.h"
#include "host/shot.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SMALLEST_SIDE 32
#define OVERHANG 0.015  // This share of the range may lie beyond a round end, so that 12.1 hours need no 14.
#define HIGHEST_RATIO 2 // Where the other design had next to no light, a ratio can be anything.

#define READ_AT_ONCE 65536
#define UPWARD 0.5     // The cosine of the steepest slope that a plan shows well.
#define PLAN_SHARE 0.8 // Of the sensors' area.
#define ONE_SIDED 0.3  // The length of the walls' mean normal, above which they are seen from its side.
#define BACKLIT 0.1
#define OBLIQUE_TURN 30 // In degrees, like the next.
#define OBLIQUE_ELEVATION 35

struct figure {
    figure_desc desc;
    uint32_t count;
    float *values;
    bool *is_lit;
};

static bool ends_with(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool figure_claims(const char *path) {
    return ends_with(path, ".glb") || gnr_check_image(path, 1, 1, NULL, NULL);
}

bool figure_check(const char *path, const shot_settings *settings, failure *why) {
    const uint32_t *size = settings->size;
    gnr_file_info file = gnr_default_file_info();
    if (ends_with(path, ".glb"))
        return true;
    if (!gnr_check_image(path, size[0], size[1], &file, why->message))
        return false;
    if (size[0] < SMALLEST_SIDE || size[1] < SMALLEST_SIDE)
        return FAIL(why, "--size %ux%u leaves no room for a legend; the least is %dx%d", size[0], size[1],
                    SMALLEST_SIDE, SMALLEST_SIDE);
    return file.has_alpha || settings->background.kind != GNR_BACKGROUND_TRANSPARENT ||
           FAIL(why, "%s cannot hold --background transparent; a .png can", path);
}

static bool check_desc(const figure_desc *d, uint32_t *count, failure *why) {
    gnr_sensors_info info = gnr_default_sensors_info();
    if (!gnr_get_sensors_info(d->sensors, &info, why->message))
        return false;
    *count = info.count;
    if (!ends_with(d->path, ".glb"))
        return shot_check_camera(d->scene, d->settings, why);
    return gnr_check_heatmap_file(d->sensors, why->message) ||
           FAIL(why, "%s: %s; use fewer, or write a .png or a .csv", d->path, why->message);
}

figure *figure_create(const figure_desc *desc, failure *why) {
    uint32_t count;
    if (!check_desc(desc, &count, why))
        return NULL;
    figure *f = malloc(sizeof *f);
    if (f)
        *f = (figure){*desc, count, calloc(count, sizeof *f->values), calloc(count, sizeof *f->is_lit)};
    if (f && f->values && f->is_lit)
        return f;
    figure_destroy(f);
    failure_set(why, "out of memory");
    return NULL;
}

void figure_destroy(figure *f) {
    if (!f)
        return;
    free(f->values);
    free(f->is_lit);
    free(f);
}

void figure_take(figure *f, uint32_t first, uint32_t count, const float *shown, const float *amounts) {
    memcpy(f->values + first, shown, count * sizeof *shown);
    for (uint32_t i = 0; i < count; i++)
        f->is_lit[first + i] = amounts[i] > 0;
}

// An amount's scale starts at 0, unless that would leave half of its colours unused. A comparison's holds its
// midpoint.
static void fit_range(double least, double most, gnr_heatmap_desc *map, figure_quantity quantity) {
    double *range = map->range;
    if (quantity == FIGURE_AMOUNT) {
        range[0] = least > most / 2 && least < 0.98 * most ? least : 0;
        range[1] = most > 0 ? most : 1;
    } else {
        range[0] = fmin(least, map->midpoint);
        range[1] = fmax(quantity == FIGURE_RATIO ? fmin(most, HIGHEST_RATIO) : most, map->midpoint);
    }
    if (range[1] - range[0] <= 1e-5 * fabs(range[1])) {
        range[0] = map->midpoint - 1;
        range[1] = map->midpoint + 1;
    }
    double overhang = OVERHANG * (range[1] - range[0]);
    range[0] += overhang;
    range[1] -= overhang;
    round_range(range);
}

static void choose_scale(const figure *f, gnr_heatmap_desc *map, legend *l) {
    float least = INFINITY, most = -INFINITY;
    for (const float *value = f->values; value < f->values + f->count; value++) {
        l->has_gaps |= !isfinite(*value);
        least = isfinite(*value) && *value < least ? *value : least;
        most = isfinite(*value) && *value > most ? *value : most;
    }
    figure_quantity quantity = f->desc.quantity;
    map->midpoint = quantity == FIGURE_AMOUNT ? NAN : quantity == FIGURE_RATIO ? 1 : 0;
    memcpy(map->range, f->desc.range, sizeof map->range);
    if (isnan(map->range[0]))
        fit_range(least, most, map, quantity);
    double slack = 1e-3 * (map->range[1] - map->range[0]);
    l->has_lower = least < map->range[0] - slack;
    l->has_higher = most > map->range[1] + slack;
}

// What faces down is left out, since no view from above shows it.
typedef struct facing {
    double upward, sideways; // Areas.
    // These are sums over what faces sideways: of its normals, of its values, and of those times the normal's
    // -Z.
    dvec3 side;
    double strength, backward;
} facing;

static bool measure_facing(const figure *f, facing *sum, failure *why) {
    gnr_sensor_range run = gnr_default_sensor_range();
    run.normals = malloc(sizeof(float[3]) * READ_AT_ONCE);
    run.areas = malloc(sizeof(float) * READ_AT_ONCE);
    bool ok = (run.normals && run.areas) || FAIL(why, "out of memory");
    for (; ok && run.first < f->count; run.first += run.count) {
        run.count = min_u32(f->count - run.first, READ_AT_ONCE);
        ok = gnr_read_sensors(f->desc.sensors, &run, why->message);
        for (size_t i = 0; ok && i < run.count; i++) {
            dvec3 normal = dvec3_from_floats(run.normals + 3 * i);
            if (normal.y >= UPWARD) {
                sum->upward += run.areas[i];
            } else if (normal.y > -UPWARD) {
                sum->sideways += run.areas[i];
                sum->side = dvec3_add(sum->side, dvec3_scale(normal, run.areas[i]));
                float value =
                    fabsf(f->values[run.first + i] - (f->desc.quantity == FIGURE_RATIO ? 1.0f : 0.0f));
                sum->strength += isfinite(value) ? run.areas[i] * value : 0;
                sum->backward += isfinite(value) ? run.areas[i] * value * -normal.z : 0;
            }
        }
    }
    free(run.normals);
    free(run.areas);
    return ok;
}

static double azimuth_of(dvec3 direction) {
    return atan2(direction.x, -direction.z) / radians(1);
}

// Walls that face all ways are seen from the front, unless the light is mostly on their back, as it is south
// of the equator.
static double oblique_azimuth(const facing *sum) {
    if (dvec3_length(sum->side) > ONE_SIDED * sum->sideways)
        return azimuth_of(sum->side) + OBLIQUE_TURN;
    return (sum->backward > BACKLIT * sum->strength ? 0 : 180) + OBLIQUE_TURN;
}

bool figure_write(figure *f, gnr_device *device, failure *why) {
    const shot_settings *settings = f->desc.settings;
    gnr_heatmap_desc map = gnr_default_heatmap();
    map.sensors = f->desc.sensors;
    map.values = f->values;
    map.name = f->desc.column;
    map.unit = f->desc.unit;
    legend l = {.figure = &f->desc, .heatmap = &map};
    choose_scale(f, &map, &l);

    facing sum = {0};
    if (!measure_facing(f, &sum, why))
        return false;
    bool is_level = sum.upward >= PLAN_SHARE * (sum.upward + sum.sideways);
    bool is_model = ends_with(f->desc.path, ".glb");
    // A camera that the user has placed may stand under the roof, and want to see it.
    if (sum.upward > sum.sideways && (is_model || (!shot_names_camera(settings) && isnan(settings->eye[0]))))
        map.is_lit = f->is_lit;
    if (is_model) {
        interrupts_hold();
        bool ok = gnr_write_heatmap(f->desc.path, f->desc.scene, &map, why->message);
        interrupts_release();
        return ok;
    }
    double view[2] = {is_level ? 180 : oblique_azimuth(&sum), is_level ? 90 : OBLIQUE_ELEVATION};
    map.is_for_plan = (settings->views.count > 0 ? settings->views.views->bearing[1] : view[1]) == 90;
    return picture_write(l, view, device, why);
}
