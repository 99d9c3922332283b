#include "study/heatmap/cells.h"

#include "base/integers.h"
#include "base/srgb.h"
#include "study/heatmap/mosaic.h"
#include "study/heatmap/scale.h"
#include "study/heatmap/tiles.h"
#include "study/sensors/grid/polygon.h"

// Shares of the sensors' extent. The first is a small part of a pixel, and well above a float's rounding. The
// second is for depth buffers of 24 bits.
#define LIFT 2e-5
#define EXPORTED_LIFT 3e-4
#define SECTION_WIDTH 1.2e-3

#define MODEL_ROUNDING 1e-6 // Of the model's extent.
#define LONGEST_TILE 0.1    // Of the extent of the sensors, or of the model around a few of them.
#define FEW_SENSORS 50
#define SHARPEST_MITRE 0.25

// A camera frames a sample of the cells as it would frame them all.
#define FRAMED_SENSORS 32768
#define FRAMED_PIECES 131072

typedef struct tiler {
    const gnr_heatmap_desc *desc;
    float palette[SCALE_NO_VALUE + 1][4];
    double lift;
    mosaic valued, valueless;
    uint32_t most_pieces;         // Of one sensor.
    uint32_t sensor, piece_count; // The latest, and how many it has had.
} tiler;

typedef struct sieve {
    uint32_t stride;
    piece_taker take;
    void *user;
} sieve;

static double longest_tile(const census *sensors, const model_parts *parts) {
    double extent = dbox_diagonal(sensors->bounds);
    if (sensors->count < FEW_SENSORS)
        extent = extent > 0 ? fmin(dbox_diagonal(dbox_union(sensors->bounds, parts->bounds)), 5 * extent)
                            : dbox_diagonal(parts->bounds);
    else
        extent *= 1.5;
    return extent > 0 ? LONGEST_TILE * extent : 1;
}

heatmap_cells cells_describe(const heatmap_source *source, const census *sensors, const model_parts *parts) {
    const struct sensor_grid *grid = source->desc->sensors->grid;
    double lift = fmax((source->is_for_export ? EXPORTED_LIFT : LIFT) * dbox_diagonal(sensors->bounds),
                       MODEL_ROUNDING * dbox_diagonal(parts->bounds));
    return (heatmap_cells){*source->desc, grid ? fmin(lift, grid_spacing(grid) / 20) : lift,
                           longest_tile(sensors, parts)};
}

static bool sift_piece(void *user, const sensor_piece *piece) {
    const sieve *s = user;
    return !census_picks(piece->sensor, s->stride) || s->take(s->user, piece);
}

bool cells_walk(const heatmap_cells *cells, uint32_t stride, piece_taker take, void *user, failure *why) {
    const gnr_sensors *sensors = cells->desc.sensors;
    return sensors->grid ? grid_walk_pieces(sensors->grid, 0, sensors_count(sensors), sift_piece,
                                            &(sieve){stride, take, user}, why)
                         : tiles_walk(sensors, cells->longest_tile, stride, take, user, why);
}

static dvec3 outward_of(const sensor_piece *piece, uint32_t edge) {
    dvec3 along = dvec3_sub(piece->corners[(edge + 1) % piece->corner_count], piece->corners[edge]);
    return dvec3_normalize(dvec3_cross(along, piece->normal));
}

// Lifted faces would part at a convex edge, so each piece also grows by as much. That closes the seams
// between pieces that share no corners, too.
static bool add_piece(void *user, const sensor_piece *piece) {
    tiler *p = user;
    p->piece_count = piece->sensor == p->sensor ? p->piece_count + 1 : 1;
    p->sensor = piece->sensor;
    if (p->piece_count > p->most_pieces)
        return true;
    uint32_t count = piece->corner_count;
    dvec3 corners[MOST_CORNERS];
    bool is_on_plane = piece->instance == GNR_NONE && p->desc->sensors->grid;
    // A piece that replaces its surface has none to clear, and a full lift would bloat the model's details.
    double lift = piece->instance == GNR_NONE ? p->lift : p->lift * LIFT / EXPORTED_LIFT;
    dvec3 before = outward_of(piece, count - 1);
    for (uint32_t i = 0; i < count; i++) {
        dvec3 after = outward_of(piece, i);
        double mitre = is_on_plane ? 0 : 1 / fmax(1 + dvec3_dot(before, after), SHARPEST_MITRE);
        dvec3 away = dvec3_add(piece->normal, dvec3_scale(dvec3_add(before, after), mitre));
        corners[i] = dvec3_add(piece->corners[i], dvec3_scale(away, lift));
        before = after;
    }
    float value = p->desc->values[piece->sensor];
    mosaic_add(isfinite(value) ? &p->valued : &p->valueless, corners, count,
               p->palette[scale_level(p->desc, value)], value);
    return true;
}

// No line is wider than it is long, so a post does not become a blot.
static void add_line(mosaic *lines, dvec3 from, dvec3 to, double width) {
    width = fmin(width, dvec3_length(dvec3_sub(to, from)));
    dvec3 along = dvec3_scale(dvec3_normalize(dvec3_sub(to, from)), width / 2),
          aside = {along.z, 0, -along.x};
    from = dvec3_sub(from, along);
    to = dvec3_add(to, along);
    dvec3 corners[4] = {dvec3_sub(from, aside), dvec3_sub(to, aside), dvec3_add(to, aside),
                        dvec3_add(from, aside)};
    mosaic_add(lines, corners, 4, (float[]){0.012f, 0.012f, 0.014f, 1}, 0);
}

static void add_section(mosaic *lines, const model_part *part, double height, double width) {
    for (uint32_t t = 0; t < part->mesh->triangle_count; t++) {
        dvec3 c[3], ends[3];
        part_triangle(part, t, c);
        int count = 0;
        for (int i = 0; i < 3; i++) {
            dvec3 a = c[i], b = c[(i + 1) % 3];
            if ((a.y > height) != (b.y > height))
                ends[count++] = dvec3_add(a, dvec3_scale(dvec3_sub(b, a), (height - a.y) / (b.y - a.y)));
        }
        if (count == 2)
            add_line(lines, ends[0], ends[1], width);
    }
}

// Once a roof is gone, its walls are edge on to a plan. Sensors on several levels have no one section.
// `bounds` holds those that face up.
static bool add_sections(const heatmap_source *source, dbox bounds, const model_parts *parts, heatmap *map) {
    double width = SECTION_WIDTH * dbox_diagonal(bounds), height = bounds.hi.y + 2 * map->cells.lift;
    if (!source->desc->is_for_plan || bounds.hi.y - bounds.lo.y > 10 * width)
        return true;
    if (source->desc->sensors->grid)
        width = fmin(width, grid_spacing(source->desc->sensors->grid) / 4);
    mosaic lines = {map, "Section", .keeps_values = false};
    uint32_t first = map->scene.instance_count;
    bool is_any_cut = false;
    for (uint32_t i = 0; i < parts->count; i++)
        is_any_cut |= isfinite(parts->all[i].cut);
    dbox plane = dbox_widened(bounds, dbox_diagonal(bounds) / 10);
    plane.lo.y = plane.hi.y = height;
    for (uint32_t i = 0; is_any_cut && i < parts->count; i++)
        if (dbox_touches(plane, parts->all[i].bounds))
            add_section(&lines, &parts->all[i], height, width);
    bool ok = mosaic_finish(&lines);
    for (uint32_t i = first; i < map->scene.instance_count; i++)
        map->scene.instances[i].is_backdrop = true;
    return ok;
}

bool cells_add(const heatmap_source *source, const census *sensors, const model_parts *parts, heatmap *map,
               failure *why) {
    scene_material *unlit = scene_add_material(&map->scene);
    if (!unlit)
        return FAIL(why, "out of memory");
    unlit->unlit = unlit->double_sided = true;
    unlit->metallic = 0;

    uint32_t stride = source->is_for_export ? 1 : divide_up(sensors->count, FRAMED_SENSORS);
    tiler p = {source->desc, .lift = source->is_for_export ? map->cells.lift : 0,
               .valued = {map, "Results", .keeps_values = source->is_for_export},
               .valueless = {map, "No value", .keeps_values = false},
               .most_pieces = source->is_for_export ? UINT32_MAX : FRAMED_PIECES / (sensors->count / stride)};
    for (uint32_t level = 0; level <= SCALE_NO_VALUE; level++) {
        uint8_t srgba[4] = {[3] = 255};
        scale_color(source->desc, level, srgba);
        for (int i = 0; i < 4; i++)
            p.palette[level][i] = (float)srgb_to_linear(srgba[i] / 255.0);
    }
    bool is_walked = cells_walk(&map->cells, stride, add_piece, &p, why);
    bool has_valued = mosaic_finish(&p.valued), has_valueless = mosaic_finish(&p.valueless);
    return is_walked &&
           ((has_valued && has_valueless && add_sections(source, sensors->upward_bounds, parts, map)) ||
            FAIL(why, "out of memory"));
}
