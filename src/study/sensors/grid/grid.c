// Plans a grid, and counts its sensors.
#include "study/sensors/grid/grid.h"

#include "base/threads.h"
#include "study/sensors/grid/cutter.h"
#include "study/sensors/grid/surfaces.h"

#define PATCHES_A_TASK 16

typedef struct patch_run {
    layout *layout;
    size_t first;
} patch_run;

typedef struct grid_work {
    sensor_grid *grid;
    LIST_OF(patch_run) runs;
    volatile long failures;
} grid_work;

static void measure_layout(void *data, uint32_t index) {
    layout_measure(&((sensor_grid *)data)->layouts.at[index]);
}

static void plan_layout(void *data, uint32_t index) {
    grid_work *work = data;
    if (gn_atomic_add(&work->failures, 0) == 0 && !layout_plan(&work->grid->layouts.at[index]))
        gn_atomic_add(&work->failures, 1);
}

static bool count_patch(cutter *c, const layout *l, patch *p) {
    if (!cutter_cut(c, l, p))
        return false;
    p->cell_count = (uint32_t)c->cell_ends.count;
    if (p->cell_count > 0 && p->cell_count <= (l->user_count > 1 ? 4.0 : 0.5) * p->member_count)
        p->cells = malloc(p->cell_count * sizeof *p->cells);
    for (uint32_t i = 0; p->cells && i < p->cell_count; i++)
        p->cells[i] = cutter_cell(c, i);
    return true;
}

static void count_run(void *data, uint32_t index) {
    grid_work *work = data;
    patch_run run = work->runs.at[index];
    cutter c = {0};
    for (size_t i = run.first; i < run.first + PATCHES_A_TASK && i < run.layout->patches.count; i++)
        if (!count_patch(&c, run.layout, &run.layout->patches.at[i]))
            gn_atomic_add(&work->failures, 1);
    cutter_free(&c);
}

static bool count_cells(sensor_grid *g, failure *why) {
    grid_work work = {.grid = g};
    gn_parallel_for(g->threads, (uint32_t)g->layouts.count, plan_layout, &work);
    for (size_t i = 0; i < g->layouts.count && !work.failures; i++)
        for (patch_run run = {&g->layouts.at[i], 0}; run.first < run.layout->patches.count;
             run.first += PATCHES_A_TASK)
            work.failures += !LIST_ADD(work.runs, run);
    if (!work.failures)
        gn_parallel_for(g->threads, (uint32_t)work.runs.count, count_run, &work);
    free(work.runs.at);
    for (size_t i = 0; i < g->layouts.count; i++) {
        layout *l = &g->layouts.at[i];
        for (size_t k = 0; k < l->patches.count; k++) {
            l->patches.at[k].first_cell = (uint32_t)l->cell_count;
            l->cell_count += l->patches.at[k].cell_count;
        }
    }
    return !work.failures || FAIL(why, "out of memory");
}

static bool refuse_count(const sensor_grid *g, double count, failure *why) {
    double area = 0;
    for (size_t i = 0; i < g->coverings.count; i++)
        area += g->layouts.at[g->coverings.at[i].layout].area;
    return FAIL(
        why,
        "a spacing of %g makes about %.3g sensors on an area of %.3g, past the limit of %d; the spacing "
        "is in the model's units, so a model in millimetres needs 1000 for a metre",
        g->spacing, count, area, GNR_MAX_SENSORS);
}

static bool check_demand(sensor_grid *g, failure *why) {
    gn_parallel_for(g->threads, (uint32_t)g->layouts.count, measure_layout, g);
    double demand = 0;
    for (size_t i = 0; i < g->coverings.count; i++)
        demand += g->layouts.at[g->coverings.at[i].layout].demand;
    return demand <= GNR_MAX_SENSORS || refuse_count(g, demand, why);
}

// It drops the coverings that have no sensor.
static bool number_sensors(sensor_grid *g, failure *why) {
    uint64_t count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < g->coverings.count; i++) {
        covering c = g->coverings.at[i];
        uint64_t cells = g->layouts.at[c.layout].cell_count;
        if (cells == 0)
            continue;
        c.first_sensor = (uint32_t)count;
        count += cells;
        g->coverings.at[kept++] = c;
        if (c.instance != GNR_NONE)
            g->is_covered[g->scene->instances[c.instance].number] = true;
    }
    g->coverings.count = kept;
    g->count = (uint32_t)count;
    if (count == 0)
        return FAIL(why, "there is no surface for the grid to cover");
    return count <= GNR_MAX_SENSORS || refuse_count(g, (double)count, why);
}

static int by_surface_name(const void *a, const void *b) {
    const covering *p = *(covering *const *)a, *q = *(covering *const *)b;
    int order = p->surface_name == q->surface_name ? 0 : strcmp(p->surface_name, q->surface_name);
    return order ? order : (p > q) - (p < q);
}

// Surfaces of one name are one surface, and they are numbered in the order of their first sensors.
static bool number_surfaces(sensor_grid *g, failure *why) {
    size_t count = g->coverings.count;
    covering **sorted = malloc(count * sizeof(covering *)), *all = g->coverings.at;
    if (!sorted)
        return FAIL(why, "out of memory");
    for (size_t i = 0; i < count; i++)
        sorted[i] = &all[i];
    qsort(sorted, count, sizeof(covering *), by_surface_name);
    // For now each holds the index of the first covering of its name.
    for (size_t i = 0; i < count; i++)
        sorted[i]->surface = i > 0 && strcmp(sorted[i - 1]->surface_name, sorted[i]->surface_name) == 0
                                 ? sorted[i - 1]->surface
                                 : (uint32_t)(sorted[i] - all);
    free(sorted);
    for (size_t i = 0; i < count; i++) {
        bool is_new = all[i].surface == i;
        all[i].surface = is_new ? (uint32_t)g->surface_names.count : all[all[i].surface].surface;
        if (is_new &&
            !(LIST_ADD(g->surface_names, strdup(all[i].surface_name)) && g->surface_names.at[all[i].surface]))
            return FAIL(why, "out of memory");
    }
    return true;
}

sensor_grid *grid_create(const scene *s, const gnr_grid_desc *desc, failure *why) {
    sensor_grid *g = malloc(sizeof *g);
    if (g)
        *g = (sensor_grid){.spacing = desc->spacing, .threads = gn_thread_count(desc->threads)};
    const char **surface_of = calloc((size_t)s->instance_count + 1, sizeof *surface_of);
    bool ok = ((g && surface_of) || FAIL(why, "out of memory")) &&
              surfaces_choose(s, desc->names, desc->name_count, surface_of, why) &&
              (isnan(desc->plane_height) ? grid_cover_instances(g, s, surface_of, why)
                                         : grid_cover_plane(g, s, surface_of, desc->plane_height, why)) &&
              check_demand(g, why) && count_cells(g, why) && number_sensors(g, why) &&
              number_surfaces(g, why);
    free(surface_of);
    if (!ok)
        grid_destroy(g);
    return ok ? g : NULL;
}

void grid_destroy(sensor_grid *g) {
    if (!g)
        return;
    for (size_t i = 0; i < g->layouts.count; i++)
        layout_free(&g->layouts.at[i]);
    for (size_t i = 0; i < g->sheets.count; i++)
        sheet_free(&g->sheets.at[i]);
    for (size_t i = 0; i < g->surface_names.count; i++)
        free(g->surface_names.at[i]);
    for (uint32_t i = 0; i < g->image_count; i++)
        free(g->texels[i]);
    free(g->texels);
    free(g->coverings.at);
    free(g->layouts.at);
    free(g->sheets.at);
    free(g->surface_names.at);
    free(g->is_covered);
    free(g);
}

uint32_t grid_count(const sensor_grid *g) {
    return g->count;
}

double grid_spacing(const sensor_grid *g) {
    return g->spacing;
}

bool grid_covers_instance(const sensor_grid *g, const scene *s, uint32_t instance) {
    uint32_t number = s->instances[instance].number;
    return s == g->scene && number < g->number_count && g->is_covered[number];
}
