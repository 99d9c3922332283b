// A map's peaks are a quadtree of its greatest alphas, which is stored level by level from the finest. A
// triangle's box is the union of the boxes of the cells that touch it and are not clear.
#include "world/bvh/trim.h"

#define FINEST_SHIFT 2     // The finest cells are 4 texels wide.
#define MOST_SPLITS 5      // A cell may be as small as about 1/32 of the triangle.
#define MOST_TEXELS 0x1p18 // From here on, a shader's UVs may round by more than the cells allow for.
#define SLACK 0.25         // in texels

static uint32_t cells_along(uint32_t texels, uint32_t shift) {
    return divide_up(texels, 1u << shift);
}

static size_t level_size(const gn_alpha_map_desc *d, uint32_t shift) {
    return (size_t)cells_along(d->width, shift) * cells_along(d->height, shift);
}

static uint32_t coarsest_shift(const gn_alpha_map_desc *d) {
    uint32_t shift = FINEST_SHIFT;
    while (level_size(d, shift) > 1)
        shift++;
    return shift;
}

// Takes a texel from -1 to `size`.
static uint32_t wrapped(int64_t texel, uint32_t size, gn_wrap wrap) {
    bool is_outside = texel < 0 || texel >= size, is_first = (texel < 0) != (wrap == GN_WRAP_REPEAT);
    return !is_outside ? (uint32_t)texel : is_first ? 0 : size - 1;
}

// Bilinear filtering reads one more texel on each side of a cell.
static uint8_t peak_of_cell(const gn_alpha_map_desc *d, const uint8_t *alphas, uint32_t column,
                            uint32_t row) {
    int64_t left = (int64_t)column << FINEST_SHIFT, top = (int64_t)row << FINEST_SHIFT,
            side = 1 << FINEST_SHIFT;
    uint8_t peak = 0;
    for (int64_t y = top - 1; y <= top + side && y <= d->height && peak < UINT8_MAX; y++) {
        const uint8_t *texels = alphas + (size_t)wrapped(y, d->height, d->wrap_v) * d->width;
        for (int64_t x = left - 1; x <= left + side && x <= d->width; x++) {
            uint8_t alpha = texels[wrapped(x, d->width, d->wrap_u)];
            peak = alpha > peak ? alpha : peak;
        }
    }
    return peak;
}

gn_result gn_find_alpha_peaks(const gpu *g, const uint8_t *texels, alpha_peaks *map) {
    const gn_alpha_map_desc *d = &map->desc;
    size_t count = 0;
    for (uint32_t shift = FINEST_SHIFT; shift <= coarsest_shift(d); count += level_size(d, shift++))
        map->level_starts[shift] = (uint32_t)count;
    TRY(gn_host_new(g, &map->values, count, 1));
    for (uint32_t shift = FINEST_SHIFT, coarsest = coarsest_shift(d); shift <= coarsest; shift++) {
        uint32_t columns = cells_along(d->width, shift);
        for (uint32_t row = 0; row < cells_along(d->height, shift); row++) {
            uint8_t *peaks = map->values + map->level_starts[shift] + (size_t)row * columns;
            uint8_t *parents = map->values + map->level_starts[min_u32(shift + 1, coarsest)] +
                               (size_t)(row / 2) * divide_up(columns, 2);
            for (uint32_t column = 0; column < columns; column++) {
                if (shift == FINEST_SHIFT)
                    peaks[column] = peak_of_cell(d, texels, column, row);
                parents[column / 2] =
                    peaks[column] > parents[column / 2] ? peaks[column] : parents[column / 2];
            }
        }
    }
    return GN_SUCCESS;
}

// This is an affine function of a place on the map, which is in texels.
typedef struct ramp {
    dvec3 at_zero, along_x, along_y;
} ramp;

typedef struct trimming {
    const alpha_peaks *map;
    double most_clear;   // No greater alpha is clear, out of 255.
    double lo[2], hi[2]; // the triangle's rectangle on the map
    ramp weights, position;
    uint32_t last_shift;
    dbox whole, kept;
} trimming;

static dbox range_over(const ramp *r, const double lo[2], const double hi[2]) {
    dvec3 centre = dvec3_add(r->at_zero, dvec3_add(dvec3_scale(r->along_x, (lo[0] + hi[0]) / 2),
                                                   dvec3_scale(r->along_y, (lo[1] + hi[1]) / 2)));
    dvec3 reach = dvec3_add(dvec3_scale(dvec3_abs(r->along_x), (hi[0] - lo[0]) / 2),
                            dvec3_scale(dvec3_abs(r->along_y), (hi[1] - lo[1]) / 2));
    return (dbox){dvec3_sub(centre, reach), dvec3_add(centre, reach)};
}

static double clamped(double value, double lo, double hi) {
    return value < lo ? lo : value > hi ? hi : value;
}

static dvec3 clamped_to(dvec3 point, dbox box) {
    return (dvec3){clamped(point.x, box.lo.x, box.hi.x), clamped(point.y, box.lo.y, box.hi.y),
                   clamped(point.z, box.lo.z, box.hi.z)};
}

// NOLINTNEXTLINE(misc-no-recursion): at most MOST_SPLITS deep
static void keep_cell(trimming *t, uint32_t shift, uint32_t column, uint32_t row) {
    const gn_alpha_map_desc *d = &t->map->desc;
    uint32_t columns = cells_along(d->width, shift);
    if (column >= columns || row >= cells_along(d->height, shift) ||
        t->map->values[t->map->level_starts[shift] + (size_t)row * columns + column] <= t->most_clear)
        return;
    double side = 1u << shift;
    const double lo[2] = {fmax(column * side - SLACK, t->lo[0]), fmax(row * side - SLACK, t->lo[1])};
    const double hi[2] = {fmin((column + 1) * side + SLACK, t->hi[0]),
                          fmin((row + 1) * side + SLACK, t->hi[1])};
    dvec3 most = range_over(&t->weights, lo, hi).hi;
    dbox box = range_over(&t->position, lo, hi);
    box = (dbox){clamped_to(box.lo, t->whole), clamped_to(box.hi, t->whole)};
    if (lo[0] > hi[0] || lo[1] > hi[1] || most.x < 0 || most.y < 0 || most.z < 0 ||
        (dbox_holds(t->kept, box.lo) && dbox_holds(t->kept, box.hi)))
        return;
    if (shift <= t->last_shift)
        t->kept = dbox_union(t->kept, box);
    for (uint32_t i = 0; i < 4 && shift > t->last_shift; i++)
        keep_cell(t, shift - 1, 2 * column + i % 2, 2 * row + i / 2);
}

// Gives one coordinate of the corners in texels. Returns false unless they lie in one copy of the map.
static bool place_corners(const float uvs[6], int axis, uint32_t size, gn_wrap wrap, trimming *t,
                          dvec3 *places) {
    dvec3 p = dvec3_scale((dvec3){uvs[axis], uvs[2 + axis], uvs[4 + axis]}, size);
    double lo = fmin(p.x, fmin(p.y, p.z)), hi = fmax(p.x, fmax(p.y, p.z));
    double start = wrap == GN_WRAP_REPEAT ? size * floor((lo + hi) / 2 / size) : 0;
    *places = dvec3_sub(p, (dvec3){start, start, start});
    t->lo[axis] = lo - start;
    t->hi[axis] = hi - start;
    return t->lo[axis] >= -SLACK && t->hi[axis] <= size + SLACK && fabs(start) < MOST_TEXELS;
}

static dvec3 blend(const vec3 corners[3], dvec3 weights) {
    return dvec3_add(dvec3_add(dvec3_scale(dvec3_from_vec3(corners[0]), weights.x),
                               dvec3_scale(dvec3_from_vec3(corners[1]), weights.y)),
                     dvec3_scale(dvec3_from_vec3(corners[2]), weights.z));
}

// Returns false if the triangle covers too little of the map for a place to say where on it that is.
static bool find_ramps(dvec3 x, dvec3 y, const vec3 corners[3], trimming *t) {
    const dvec3 ones = {1, 1, 1};
    double area = dvec3_dot(dvec3_cross(x, y), ones);
    if (fabs(area) < 1)
        return false;
    ramp *w = &t->weights;
    *w = (ramp){dvec3_scale(dvec3_cross(x, y), 1 / area), dvec3_scale(dvec3_cross(y, ones), 1 / area),
                dvec3_scale(dvec3_cross(ones, x), 1 / area)};
    t->position = (ramp){blend(corners, w->at_zero), blend(corners, w->along_x), blend(corners, w->along_y)};
    return true;
}

static void keep_cells(trimming *t) {
    uint32_t shift = FINEST_SHIFT, coarsest = coarsest_shift(&t->map->desc);
    while (shift < coarsest && 1u << shift < fmax(t->hi[0] - t->lo[0], t->hi[1] - t->lo[1]))
        shift++;
    t->last_shift = max_u32(shift, FINEST_SHIFT + MOST_SPLITS) - MOST_SPLITS;
    uint32_t column = (uint32_t)fmax(t->lo[0] - SLACK, 0) >> shift,
             row = (uint32_t)fmax(t->lo[1] - SLACK, 0) >> shift;
    for (uint32_t i = 0; i < 9; i++)
        keep_cell(t, shift, column + i % 3, row + i / 3);
}

bool gn_trim_triangle(const gn_built_mesh *built, uint32_t triangle, const vec3 corners[3], bvh_child *box) {
    const world_mesh *mesh = &built->mesh;
    const alpha_record *alpha = (const alpha_record *)built->geometry;
    bool is_cutout = mesh->opacity == GN_OPACITY_CUTOUT;
    if (!built->peaks || !built->peaks->values || !(is_cutout || mesh->is_fringed) || mesh->deformable ||
        (alpha->flags & ALPHA_AT_VERTICES) || !(alpha->alpha > 0))
        return true;
    trimming t = {.map = built->peaks,
                  .most_clear = is_cutout ? 255 * alpha->cutoff / alpha->alpha - 0.01 : 0,
                  .whole = {dvec3_from_vec3(box->lo), dvec3_from_vec3(box->hi)},
                  .kept = dbox_empty()};
    const gn_alpha_map_desc *d = &t.map->desc;
    const float *uvs =
        (const float *)(built->geometry + mesh->corners_at) + 2 * (size_t)mesh->corner_stride * triangle;
    dvec3 x, y;
    if (!place_corners(uvs, 0, d->width, d->wrap_u, &t, &x) ||
        !place_corners(uvs, 1, d->height, d->wrap_v, &t, &y) || !find_ramps(x, y, corners, &t))
        return true;
    keep_cells(&t);
    if (dbox_is_empty(t.kept))
        return false;
    // The box is rounded here, and may be again when a local origin near the mesh's core is subtracted.
    dbox kept = dbox_widened(t.kept, 0x1p-22 * (dvec3_length(t.kept.lo) + dvec3_length(t.kept.hi) +
                                                dvec3_length(dbox_centre(mesh->core))));
    box->lo = vec3_rounded(clamped_to(kept.lo, t.whole));
    box->hi = vec3_rounded(clamped_to(kept.hi, t.whole));
    return true;
}
