// Finds which instances can share a sheet, and which of those a layout.
#include "base/flat.h"
#include "base/integers.h"
#include "stage/sight/posed.h"
#include "study/sensors/grid/grid.h"

// Transforms mostly share a key if they differ by less than one part in this many.
#define FINE_STEPS 1e6
// A detailed mesh at many sizes and tilts, such as a tree, is a crowd. Those that differ by less than one
// part in so many share their cells, or else time and memory would follow every copy's triangles.
#define CROWD_STEPS 25
#define CROWD_TRIANGLES 256
#define CROWD_LAYOUTS 64

typedef struct sharing_key {
    uint32_t mesh, cut_out_material, deformed_instance; // These choose the sheet.
    int32_t axes[3][4];                                 // The direction and the length of each.
    int32_t shape[3][2]; // Their angles and ratios, so that only a turn and an even scale can differ.
    uint32_t covering;
} sharing_key;

// Words are compared as numbers, so that the order is the same on every machine.
static int compare_words(const sharing_key *a, const sharing_key *b, size_t size) {
    uint32_t x[sizeof *a / sizeof(uint32_t)], y[sizeof *b / sizeof(uint32_t)];
    memcpy(x, a, sizeof x);
    memcpy(y, b, sizeof y);
    for (size_t i = 0; i < size / sizeof *x; i++)
        if (x[i] != y[i])
            return x[i] < y[i] ? -1 : 1;
    return 0;
}

static int by_key(const void *a, const void *b) {
    return compare_words(a, b, sizeof(sharing_key));
}

static affine unshifted(const scene *s, affine placement) {
    return affine_from_columns(affine_column(&placement, 0), affine_column(&placement, 1),
                               affine_column(&placement, 2),
                               dvec3_sub(affine_column(&placement, 3), s->origin));
}

// Takes out the place, and the turn that brings the first of the mesh's axes that is not steep to face along
// X.
static affine stand_upright(const affine *world_from_mesh) {
    dvec3 axis = {1, 0, 0};
    for (int i = 2; i >= 0; i--) {
        dvec3 own = affine_column(world_from_mesh, i);
        axis = hypot(own.x, own.z) > 0.6 * fabs(own.y) ? own : axis;
    }
    double cosine = axis.x / hypot(axis.x, axis.z), sine = axis.z / hypot(axis.x, axis.z);
    affine turn_back = {{{cosine, 0, sine, 0}, {0, 1, 0, 0}, {-sine, 0, cosine, 0}}};
    affine upright = affine_multiply(&turn_back, world_from_mesh);
    upright.m[0][3] = upright.m[1][3] = upright.m[2][3] = 0;
    return upright;
}

static sharing_key key_of(const sensor_grid *g, const scene *s, uint32_t index, double steps) {
    const covering *c = &g->coverings.at[index];
    const scene_instance *instance = &s->instances[c->instance];
    sharing_key key = {instance->mesh, may_be_clear(s, instance) ? instance->material : SCENE_NONE,
                       posed_deforms(s, instance) ? c->instance : SCENE_NONE, .covering = index};
    affine upright = stand_upright(&c->world_from_mesh);
    for (int i = 0; i < 3; i++) {
        dvec3 axis = affine_column(&upright, i), next = affine_column(&upright, (i + 1) % 3);
        double length = dvec3_length(axis), next_length = dvec3_length(next);
        for (int k = 0; k < 3; k++)
            key.axes[i][k] = (int32_t)lround(upright.m[k][i] / length * steps);
        key.axes[i][3] = (int32_t)lround(log(length) * steps);
        key.shape[i][0] = (int32_t)lround(dvec3_dot(axis, next) / length / next_length * FINE_STEPS);
        key.shape[i][1] = (int32_t)lround(log(next_length / length) * FINE_STEPS);
    }
    return key;
}

static bool starts_sheet(const sharing_key *keys, size_t index) {
    return index == 0 || compare_words(&keys[index - 1], &keys[index], offsetof(sharing_key, axes));
}

static bool starts_layout(const sharing_key *keys, size_t index) {
    return index == 0 || compare_words(&keys[index - 1], &keys[index], offsetof(sharing_key, covering));
}

// Sorts the coverings' keys so that those that share follow each other. Returns the count of sheets.
static size_t sort_keys(const sensor_grid *g, const scene *s, sharing_key *keys) {
    size_t count = g->coverings.count, sheets = 0;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = key_of(g, s, i, FINE_STEPS);
    qsort(keys, count, sizeof *keys, by_key);
    for (size_t first = 0, end; first < count; first = end, sheets++) {
        size_t layouts = 1;
        for (end = first + 1; end < count && !starts_sheet(keys, end); end++)
            layouts += starts_layout(keys, end);
        if (layouts <= CROWD_LAYOUTS || s->meshes[keys[first].mesh].triangle_count <= CROWD_TRIANGLES)
            continue;
        for (size_t i = first; i < end; i++)
            keys[i] = key_of(g, s, keys[i].covering, CROWD_STEPS);
        qsort(keys + first, end - first, sizeof *keys, by_key);
    }
    return sheets;
}

// The sheets have room, so that the layouts can point to them.
static bool add_layout(sensor_grid *g, const covering *c) {
    layout l = {&g->sheets.at[g->sheets.count - 1], stand_upright(&c->world_from_mesh),
                .spacing = g->spacing};
    return LIST_ADD(g->layouts, l);
}

static bool add_sheet(sensor_grid *g, const scene *s, covering *c) {
    const scene_instance *instance = &s->instances[c->instance];
    affine posed;
    bool ok = sheet_copy(&g->sheets.at[g->sheets.count++], s, instance, g->texels, &posed);
    if (instance->skin != SCENE_NONE)
        c->world_from_mesh = unshifted(s, posed);
    return ok;
}

static void take_last_layout(const sensor_grid *g, covering *c) {
    c->layout = (uint32_t)g->layouts.count - 1;
    g->layouts.at[c->layout].user_count++;
    affine mesh_from_upright = affine_inverse(&g->layouts.at[c->layout].upright_from_mesh);
    c->world_from_upright = affine_multiply(&c->world_from_mesh, &mesh_from_upright);
    c->scale = cbrt(fabs(affine_determinant(&c->world_from_upright)));
}

static bool share_layouts(sensor_grid *g, const scene *s, sharing_key *keys) {
    size_t sheets = sort_keys(g, s, keys);
    if (!LIST_RESERVE(g->sheets, sheets))
        return false;
    for (size_t i = 0; i < g->coverings.count; i++) {
        covering *c = &g->coverings.at[keys[i].covering];
        if ((starts_sheet(keys, i) && !add_sheet(g, s, c)) || (starts_layout(keys, i) && !add_layout(g, c)))
            return false;
        take_last_layout(g, c);
    }
    return true;
}

// Returns false for an instance that a scale of 0 has put out of sight.
static bool find_placement(const scene *s, const scene_instance *instance, affine *world_from_mesh) {
    *world_from_mesh = instance->skin == SCENE_NONE ? unshifted(s, s->nodes[instance->node].world_from_node)
                                                    : affine_identity();
    return affine_is_finite(world_from_mesh) && affine_make_invertible(world_from_mesh);
}

bool grid_cover_instances(sensor_grid *g, const scene *s, const char *const *surface_of, failure *why) {
    for (uint32_t i = 0; i < s->instance_count; i++)
        g->number_count = max_u32(g->number_count, s->instances[i].number + 1);
    g->is_covered = calloc((size_t)g->number_count + 1, sizeof *g->is_covered);
    g->texels = calloc((size_t)s->image_count + 1, sizeof *g->texels);
    g->image_count = g->texels ? s->image_count : 0;
    sharing_key *keys = malloc(((size_t)s->instance_count + 1) * sizeof *keys);
    bool ok = g->is_covered && g->texels && keys;
    g->scene = s;
    for (uint32_t i = 0; ok && i < s->instance_count; i++) {
        covering c = {.instance = i, .surface_name = surface_of[i]};
        if (surface_of[i] && find_placement(s, &s->instances[i], &c.world_from_mesh))
            ok = LIST_ADD(g->coverings, c);
    }
    ok = ok && share_layouts(g, s, keys);
    free(keys);
    return ok || FAIL(why, "out of memory");
}

static bool add_to_bounds(const scene *s, const scene_instance *instance, dbox *bounds) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    posed_mesh posed = posed_create(s, instance);
    if (!posed.positions)
        return false;
    affine placement = unshifted(s, posed.world_from_mesh);
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        *bounds = dbox_with_point(
            *bounds, affine_point(&placement, posed_corner(mesh, posed.positions, i / 3, (int)(i % 3))));
    free(posed.positions);
    return true;
}

bool grid_cover_plane(sensor_grid *g, const scene *s, const char *const *surface_of, double height,
                      failure *why) {
    dbox bounds = dbox_empty();
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (surface_of[i] && find_placement(s, &s->instances[i], &(affine){0}) &&
            !add_to_bounds(s, &s->instances[i], &bounds))
            return FAIL(why, "out of memory");
    dvec3 size = dvec3_sub(bounds.hi, bounds.lo);
    if (!(fmin(size.x, size.z) > 1e-6 * fmax(size.x, size.z)))
        return FAIL(why, "there is nothing for a level plane to span: the surfaces cover no ground");
    covering c = {
        .instance = GNR_NONE,
        .surface_name = "plane",
        .world_from_upright = affine_identity(),
        .scale = 1,
        .world_from_mesh = {{{size.x, 0, 0, bounds.lo.x}, {0, 1, 0, height}, {0, 0, size.z, bounds.lo.z}}}};
    return (LIST_RESERVE(g->sheets, 1) && sheet_make_square(&g->sheets.at[g->sheets.count++]) &&
            add_layout(g, &c) && LIST_ADD(g->coverings, c)) ||
           FAIL(why, "out of memory");
}
