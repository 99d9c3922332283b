#include "shadows/lights/extent.h"

#include "shadows/lights/emitter.h"

// This is a ball in the coordinates of ray_camera.rows.
typedef struct seen_ball {
    double across[2], w, t;
    double square_radius;
} seen_ball;

// On one axis of the screen, the plane at place p has the normal row - p w_row, and these are its dot
// products.
typedef struct screen_axis {
    double row_row, row_w, w_w;
    double half_size;
    uint32_t tiles;
} screen_axis;

typedef struct screen {
    dvec3 rows[3];
    screen_axis axes[2];
    bool is_orthographic;
} screen;

static screen screen_of(const frame_record *frame) {
    screen s = {.is_orthographic = frame->camera.is_orthographic};
    for (int i = 0; i < 3; i++)
        s.rows[i] = (dvec3){frame->camera.rows[i].x, frame->camera.rows[i].y, frame->camera.rows[i].z};
    dvec3 w_row = s.is_orthographic ? (dvec3){0, 0, 0} : s.rows[2];
    for (int i = 0; i < 2; i++)
        s.axes[i] =
            (screen_axis){dvec3_dot(s.rows[i], s.rows[i]), dvec3_dot(s.rows[i], w_row),
                          dvec3_dot(w_row, w_row), i ? frame->camera.centre.y : frame->camera.centre.x,
                          i ? frame->header.tiles_down : frame->header.tiles_across};
    return s;
}

// The plane at place p misses the ball where a p^2 - 2 b p + c is positive. From each side of the screen that
// misses it, the extent starts at the first root inward. Returns false if the ball is off the screen.
static bool span_of(const screen_axis *axis, const seen_ball *ball, int index, uint32_t *first,
                    uint32_t *end) {
    double x = ball->across[index], w = ball->w, square = ball->square_radius;
    double a = w * w - square * axis->w_w, b = x * w - square * axis->row_w,
           c = x * x - square * axis->row_row;
    double ends[2] = {-axis->half_size - 1, axis->half_size + 1};
    for (int side = 0; side < 2; side++) {
        double p = ends[side], inward = side ? -1 : 1, miss = (a * p - 2 * b) * p + c;
        if (miss <= 0)
            continue;
        if ((x - p * w) * inward < 0)
            return false;
        double divisor = (b - a * p) * inward + sqrt(fmax(b * b - a * c, 0));
        if (divisor <= 0)
            return false;
        ends[side] = p + inward * miss / divisor;
    }
    double from = (ends[0] + axis->half_size - 1) / GNI_TILE,
           to = (ends[1] + axis->half_size + 1) / GNI_TILE + 1;
    *first = from > 0 ? (uint32_t)(from < axis->tiles ? from : axis->tiles) : 0;
    *end = to < axis->tiles ? (uint32_t)(to > 0 ? to : 0) : axis->tiles;
    return *first < *end;
}

static bool narrow_extent(const recording *r, const screen *s, dvec3 centre, double radius,
                          light_extent *extent) {
    centre = dvec3_sub(centre, r->eye);
    // The margin covers the rounding of the GPU's own test, and the offsets of the rays' origins.
    radius += 1e-4 * (radius + fabs(centre.x) + fabs(centre.y) + fabs(centre.z));
    double t = dvec3_dot(s->rows[2], centre);
    seen_ball ball = {{dvec3_dot(s->rows[0], centre), dvec3_dot(s->rows[1], centre)},
                      s->is_orthographic ? 1 : t,
                      t,
                      radius * radius};
    extent->near = (float)(t - radius);
    extent->far = (float)(t + radius);
    return t + radius >= 0 && span_of(&s->axes[0], &ball, 0, &extent->first[0], &extent->end[0]) &&
           span_of(&s->axes[1], &ball, 1, &extent->first[1], &extent->end[1]);
}

// Returns whether a light may reach the view, and narrows its extent from the whole of it.
static bool may_reach_view(const recording *r, const screen *s, light_extent *extent) {
    dvec3 centre;
    double radius = gn_emitter_of(extent->light)->bound(extent->light, &centre);
    if (!r->frame.has_lists || isinf(radius))
        return true;
    if (takes_points(r))
        return dvec3_length(dvec3_sub(centre, r->eye)) <= (radius + r->points_radius) * 1.001;
    return narrow_extent(r, s, centre, radius, extent);
}

gn_result gn_find_extents(const recording *r, uint32_t *count) {
    gn_view *view = r->view;
    const gn_world *world = view->world;
    TRY(gn_host_reserve(r->g, &view->extents, &view->extent_capacity, world->lights_by_id.count,
                        sizeof *view->extents));
    screen s = screen_of(&r->frame);
    *count = 0;
    for (uint32_t i = 0; i < world->lights_by_id.count; i++) {
        const world_light *light = pool_at(&world->lights, world->lights_by_id.indices[i]);
        light_extent *extent = &view->extents[*count];
        *extent = (light_extent){&light->desc, {0, 0}, {s.axes[0].tiles, s.axes[1].tiles}, 0, INFINITY};
        *count += may_reach_view(r, &s, extent);
    }
    return GN_SUCCESS;
}
