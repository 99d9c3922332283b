#include "study/heatmap/paint.h"

#include "study/heatmap/cells.h"
#include "study/heatmap/clay.h"
#include "study/heatmap/parts.h"
#include "study/heatmap/scale.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define GRAZING 0.05   // A lift counts for no more depth than it does at this `facing`.
#define GLASS_GREY 215 // In sRGB.

typedef struct brush {
    const canvas *canvas;
    double lift;
    const gnr_heatmap_desc *desc;
    uint8_t palette[SCALE_NO_VALUE + 1][4];
    uint32_t sensor;
    bool *shows_front; // Whether each pixel shows the front of a cell.
} brush;

static bool is_nearest(const canvas *c, size_t pixel, double depth) {
    return c->depths[pixel][3] == 0 || depth < c->depths[pixel][0];
}

static double lift_in_depth(const brush *b, fragment f) {
    return b->lift / fmax(fabs(f.facing), GRAZING);
}

static void keep_depth(const canvas *c, fragment f) {
    float depth = (float)f.depth;
    memcpy(c->depths[f.pixel], (float[]){depth, depth, depth, 1}, sizeof *c->depths);
}

// The lift only settles a tie with the model, or with the back of a cell. Between two fronts it would let a
// hidden face through where it meets a wall, and in the depths its steps would pass for edges.
static void paint_fragment(void *user, fragment f) {
    const brush *b = user;
    bool is_front = f.facing < 0;
    double bias = is_front && b->shows_front[f.pixel] ? FLT_EPSILON * fabs(f.depth)
                                                      : copysign(lift_in_depth(b, f), f.facing);
    if (!is_nearest(b->canvas, f.pixel, f.depth + bias))
        return;
    b->shows_front[f.pixel] = is_front;
    keep_depth(b->canvas, f);
    memcpy(b->canvas->srgba[f.pixel], b->palette[scale_level(b->desc, b->desc->values[b->sensor])],
           sizeof *b->palette);
}

static bool paint_piece(void *user, const sensor_piece *piece) {
    brush *b = user;
    b->sensor = piece->sensor;
    raster_scan(&b->canvas->raster, piece->corners, piece->corner_count, piece->normal, paint_fragment, b);
    return true;
}

bool paint_cells(const canvas *c, const heatmap_cells *cells, failure *why) {
    brush b = {c, cells->lift, .desc = &cells->desc,
               .shows_front = calloc((size_t)c->raster.width * c->raster.height, sizeof(bool))};
    for (uint32_t level = 0; level <= SCALE_NO_VALUE; level++) {
        scale_color(b.desc, level, b.palette[level]);
        b.palette[level][3] = 255;
    }
    bool ok = b.shows_front ? cells_walk(cells, 1, paint_piece, &b, why) : FAIL(why, "out of memory");
    free(b.shows_front);
    return ok;
}

// All panes have one colour, so their order does not matter.
static void tint(void *user, fragment f) {
    const brush *b = user;
    if (!is_nearest(b->canvas, f.pixel, f.depth + lift_in_depth(b, f)))
        return;
    uint8_t *color = b->canvas->srgba[f.pixel];
    double alpha = GLASS_ALPHA + (1 - GLASS_ALPHA) * color[3] / 255.0;
    for (int i = 0; i < 3; i++)
        color[i] = (uint8_t)lround(color[i] + (GLASS_GREY - color[i]) * GLASS_ALPHA / alpha);
    color[3] = (uint8_t)lround(255 * alpha);
}

static void keep_nearest(void *user, fragment f) {
    const brush *b = user;
    if (is_nearest(b->canvas, f.pixel, f.depth))
        keep_depth(b->canvas, f);
}

static void scan_glass(brush *b, const scene *s, fragment_taker take) {
    for (uint32_t i = 0; i < s->instance_count; i++) {
        if (s->materials[s->instances[i].material].alpha != SCENE_ALPHA_BLEND)
            continue;
        model_part part = {.mesh = &s->meshes[s->instances[i].mesh],
                           .world_from_mesh = s->nodes[s->instances[i].node].world_from_node};
        for (uint32_t t = 0; t < part.mesh->triangle_count; t++) {
            dvec3 c[3];
            part_triangle(&part, t, c);
            for (int k = 0; k < 3; k++)
                c[k] = dvec3_sub(c[k], s->origin);
            dvec3 normal = dvec3_normalize(dvec3_cross(dvec3_sub(c[1], c[0]), dvec3_sub(c[2], c[0])));
            raster_scan(&b->canvas->raster, c, 3, normal, take, b);
        }
    }
}

void paint_glass(const canvas *c, const scene *s, double lift) {
    brush b = {c, .lift = lift};
    scan_glass(&b, s, tint);
    scan_glass(&b, s, keep_nearest);
}
