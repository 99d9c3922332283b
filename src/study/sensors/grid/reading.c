// Makes a range of a grid's sensors, or their pieces.
#include "base/integers.h"
#include "base/threads.h"
#include "study/sensors/grid/cutter.h"
#include "study/sensors/grid/grid.h"

#define SENSORS_A_TASK 32768

// A span is the cells of one patch that lie in a range, on one instance.
typedef struct span {
    const covering *covering;
    const layout *layout;
    const patch *patch;
    uint32_t first_sensor, first_cell, count;
} span;

static span span_at(const sensor_grid *g, uint32_t sensor, uint32_t end) {
    const covering *c = LIST_FIND_LAST(g->coverings, covering, first_sensor, sensor);
    const layout *l = &g->layouts.at[c->layout];
    uint32_t cell = sensor - c->first_sensor;
    const patch *p = LIST_FIND_LAST(l->patches, patch, first_cell, cell);
    cell -= p->first_cell;
    return (span){c, l, p, sensor, cell, min_u32(p->cell_count - cell, end - sensor)};
}

// Adding 0 turns -0 into 0.
static dvec3 turned(const covering *c, dvec3 v) {
    return dvec3_add(dvec3_normalize(affine_direction(&c->world_from_upright, v)), (dvec3){0, 0, 0});
}

static void store(const gnr_sensor_range *range, size_t index, const covering *c, grid_cell cell) {
    if (range->positions)
        dvec3_store(range->positions + 3 * index, affine_point(&c->world_from_mesh, cell.point));
    if (range->normals) {
        dvec3 n = turned(c, (dvec3){cell.normal.x, cell.normal.y, cell.normal.z});
        memcpy(range->normals + 3 * index, (float[]){(float)n.x, (float)n.y, (float)n.z}, sizeof(float[3]));
    }
    if (range->areas)
        range->areas[index] = (float)(cell.area * c->scale * c->scale);
    if (range->surfaces)
        range->surfaces[index] = c->surface;
}

typedef struct reading {
    const sensor_grid *grid;
    const gnr_sensor_range *range;
    volatile long failures;
} reading;

static void read_part(void *data, uint32_t index) {
    reading *r = data;
    uint32_t sensor = r->range->first + index * SENSORS_A_TASK;
    uint32_t end = min_u32(sensor + SENSORS_A_TASK, r->range->first + r->range->count);
    cutter c = {0};
    while (sensor < end) {
        span s = span_at(r->grid, sensor, end);
        const grid_cell *kept = s.patch->cells;
        if (!kept && !cutter_cut(&c, s.layout, s.patch)) {
            gn_atomic_add(&r->failures, 1);
            break;
        }
        for (uint32_t cell = s.first_cell; cell < s.first_cell + s.count; cell++)
            store(r->range, sensor++ - r->range->first, s.covering,
                  kept ? kept[cell] : cutter_cell(&c, cell));
    }
    cutter_free(&c);
}

bool grid_read(const sensor_grid *g, const gnr_sensor_range *range, failure *why) {
    reading r = {g, range, 0};
    gn_parallel_for(g->threads, divide_up(range->count, SENSORS_A_TASK), read_part, &r);
    return !r.failures || FAIL(why, "out of memory");
}

static bool give_pieces(const cutter *c, const span *s, uint32_t cell, piece_taker take, void *user) {
    for (uint32_t i = cutter_first_piece(c, cell); i < c->cell_ends.at[cell]; i++) {
        const cut_piece *from = &c->pieces.at[i];
        dvec3 corners[MOST_CORNERS];
        sensor_piece piece = {s->first_sensor + cell - s->first_cell, s->covering->instance,
                              cutter_outline(c, from, corners), corners,
                              turned(s->covering, c->triangles.at[from->triangle].normal)};
        for (uint32_t k = 0; k < piece.corner_count; k++)
            corners[k] = affine_point(&s->covering->world_from_mesh, corners[k]);
        if (!take(user, &piece))
            return false;
    }
    return true;
}

bool grid_walk_pieces(const sensor_grid *g, uint32_t first, uint32_t count, piece_taker take, void *user,
                      failure *why) {
    cutter c = {0};
    bool ok = true;
    for (uint32_t sensor = first; ok && sensor < first + count;) {
        span s = span_at(g, sensor, first + count);
        ok = cutter_cut(&c, s.layout, s.patch) || FAIL(why, "out of memory");
        for (uint32_t cell = s.first_cell; ok && cell < s.first_cell + s.count; cell++)
            ok = give_pieces(&c, &s, cell, take, user);
        sensor += s.count;
    }
    cutter_free(&c);
    return ok;
}
