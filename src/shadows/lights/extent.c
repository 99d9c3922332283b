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

// This is all that the extents in the whole view depend on. It has no padding, so it can be compared as
// bytes.
typedef struct viewpoint {
    vec4 rows[3];
    dvec3 eye;
    uint64_t light_changes;
    uint32_t width, height;
    uint32_t is_orthographic;
    float points_radius; // It is negative unless the input is points.
} viewpoint;

// Extents are found in the whole view and then clipped, so that every region lists the same lights for a
// tile. A view keeps them for the regions and estimates that follow from the same viewpoint.
typedef struct light_survey {
    viewpoint from;
    light_extent *extents;
    uint32_t count, capacity;
    float nearest_reach, farthest_reach;
} light_survey;

static screen screen_of(const recording *r) {
    const frame_record *frame = &r->frame;
    const uint32_t sides[2] = {r->view->desc.width, r->view->desc.height};
    screen s = {.is_orthographic = frame->camera.is_orthographic};
    for (int i = 0; i < 3; i++)
        s.rows[i] = (dvec3){frame->camera.rows[i].x, frame->camera.rows[i].y, frame->camera.rows[i].z};
    dvec3 w_row = s.is_orthographic ? (dvec3){0, 0, 0} : s.rows[2];
    for (int i = 0; i < 2; i++)
        s.axes[i] = (screen_axis){dvec3_dot(s.rows[i], s.rows[i]), dvec3_dot(s.rows[i], w_row),
                                  dvec3_dot(w_row, w_row), sides[i] / 2.0, divide_up(sides[i], GNI_TILE)};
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
    if (!r->view->desc.light_lists || isinf(radius))
        return true;
    if (takes_points(r))
        return dvec3_length(dvec3_sub(centre, r->eye)) <= (radius + r->points_radius) * 1.001;
    return narrow_extent(r, s, centre, radius, extent);
}

static viewpoint viewpoint_of(const recording *r) {
    viewpoint from = {.eye = r->eye,
                      .light_changes = r->view->world->light_changes,
                      .width = r->view->desc.width,
                      .height = r->view->desc.height,
                      .is_orthographic = r->frame.camera.is_orthographic,
                      .points_radius = takes_points(r) ? r->points_radius : -1};
    memcpy(from.rows, r->frame.camera.rows, sizeof from.rows);
    return from;
}

static gn_result survey_lights(const recording *r, light_survey *survey) {
    const gn_world *world = r->view->world;
    viewpoint from = viewpoint_of(r);
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (memcmp(&from, &survey->from, sizeof from) == 0)
        return GN_SUCCESS;
    TRY(gn_host_reserve(r->g, &survey->extents, &survey->capacity, world->lights_by_id.count,
                        sizeof *survey->extents));
    *survey = (light_survey){from, survey->extents, .capacity = survey->capacity, .nearest_reach = INFINITY};
    screen s = screen_of(r);
    for (uint32_t i = 0; i < world->lights_by_id.count; i++) {
        const world_light *light = pool_at(&world->lights, world->lights_by_id.indices[i]);
        light_extent extent = {&light->desc, {0, 0}, {UINT32_MAX, UINT32_MAX}, 0, INFINITY};
        if (!may_reach_view(r, &s, &extent))
            continue;
        survey->extents[survey->count++] = extent;
        if (isfinite(extent.far)) {
            survey->nearest_reach = extent.near < survey->nearest_reach ? extent.near : survey->nearest_reach;
            survey->farthest_reach =
                extent.far > survey->farthest_reach ? extent.far : survey->farthest_reach;
        }
    }
    return GN_SUCCESS;
}

// Returns the index of the first extent whose light's id is at least `id`.
static uint32_t first_extent_from(const light_survey *survey, uint32_t id) {
    uint32_t first = 0, end = survey->count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2;
        if (survey->extents[middle].light->id < id)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

// Moves one axis of an extent into the region's `tiles`, which begin at `start`. Returns whether any are
// left.
static bool clip_extent(light_extent *extent, int axis, uint32_t start, uint32_t tiles) {
    extent->first[axis] = max_u32(extent->first[axis], start) - start;
    extent->end[axis] = min_u32(max_u32(extent->end[axis], start) - start, tiles);
    return extent->first[axis] < extent->end[axis];
}

gn_result gn_find_extents(recording *r, uint32_t *count) {
    gn_view *view = r->view;
    if (!view->survey)
        TRY(gn_host_new(r->g, &view->survey, 1, sizeof *view->survey));
    const light_survey *survey = view->survey;
    TRY(survey_lights(r, view->survey));
    TRY(gn_host_reserve(r->g, &view->extents, &view->extent_capacity, survey->count, sizeof *view->extents));
    r->nearest_reach = survey->nearest_reach;
    r->farthest_reach = survey->farthest_reach;
    uvec2 corner = r->frame.camera.first_pixel;
    uint32_t last_id = view->region.last_light_id;
    uint32_t end = last_id < UINT32_MAX ? first_extent_from(survey, last_id + 1) : survey->count;
    *count = 0;
    for (uint32_t i = first_extent_from(survey, view->region.first_light_id); i < end; i++) {
        light_extent *extent = &view->extents[*count];
        *extent = survey->extents[i];
        *count += clip_extent(extent, 0, corner.x / GNI_TILE, r->frame.header.tiles_across) &&
                  clip_extent(extent, 1, corner.y / GNI_TILE, r->frame.header.tiles_down);
    }
    return GN_SUCCESS;
}

void gn_forget_extents(gn_view *view) {
    if (view->survey)
        gn_host_free(view->g, view->survey->extents);
    gn_host_free(view->g, view->survey);
    gn_host_free(view->g, view->extents);
}
