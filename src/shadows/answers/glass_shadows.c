// Each light walks a BVH over the translucent instances. The shadow of a box is cut to the stretch that can
// touch a surface in the light's extent, and that stretch is projected onto the screen.
#include "shadows/answers/glass_shadows.h"

#include "shadows/lights/emitter.h"

#define MOST_OPENED 48   // Once a light has opened this many nodes, it takes the others' boxes for glass.
#define ORIGIN_PIXELS 5  // An origin lies this near its sample: up to 3 for a free lift, and 1 in the pixel.
#define ROUNDING 0x1p-15 // This share of a coordinate is more than all the offsets for rounding.

// A point p is inside if dot(normal, p) + offset is not negative.
typedef struct half_space {
    dvec3 normal;
    double offset;
} half_space;

// This is the state of one light's search.
typedef struct search {
    const glass_finder *f;
    const light_extent *extent;
    light_record light;
    half_space sides[5];
    uint32_t side_count;
    uint64_t least_gain;
    uint32_t opened;
    bool is_found, is_done;
    light_extent *shaded;
} search;

// This is all that a search depends on, beside its own arguments. It has no padding, so it can be compared as
// bytes.
typedef struct conditions {
    ray_camera camera;
    gbuffer_record gbuffer;
    dvec3 origin;
    dbox surfaces;
    double slack, slope;
    uint64_t light_changes, glass_changes, takes_points;
} conditions;

typedef struct finding {
    light_extent extent, shaded;
    uint64_t least_gain;
    bool is_found;
} finding;

// Each layer of glass asks the same questions as the one before, so a view keeps the answers.
typedef struct glass_memory {
    conditions under;
    finding *findings; // by the extents' indices
    uint32_t count, capacity;
} glass_memory;

// Returns a bound on the distance from a point to any in a box.
static double farthest(dbox box, dvec3 p) {
    dvec3 sum = dvec3_sub(dvec3_add(box.lo, box.hi), dvec3_scale(p, 2)), size = dvec3_sub(box.hi, box.lo);
    return dvec3_length((dvec3){fabs(sum.x) + size.x, fabs(sum.y) + size.y, fabs(sum.z) + size.z}) / 2;
}

// Returns how many gaps an origin may lie from its surface's primary ray. It steps one gap along the normal,
// and one gap of depth back along that ray. Behind a thin surface the second step is mirrored, so it leaves
// the ray by up to its whole length, which is greatest at the view's corners.
static double gaps_from_ray(const recording *r) {
    const ray_camera *camera = &r->frame.camera;
    if (!r->frame.has_thin || takes_points(r) || camera->is_orthographic)
        return 2;
    return 1 + dvec3_length(dvec3_from_vec3(camera->forward)) +
           hypot(r->view->desc.width * dvec3_length(dvec3_from_vec3(camera->dx)),
                 r->view->desc.height * dvec3_length(dvec3_from_vec3(camera->dy))) /
               2;
}

static glass_finder describe_finder(const recording *r) {
    const gn_world *world = r->view->world;
    const ray_camera *camera = &r->frame.camera;
    const gbuffer_record *gbuffer = &r->frame.gbuffer;
    glass_finder f = {.r = r, .eye = dvec3_from_vec3(camera->eye)};
    dbox bounds = {dvec3_from_vec3(world->record.lo), dvec3_from_vec3(world->record.hi)};
    dvec3 input_origin = {gbuffer->from_input[0].w, gbuffer->from_input[1].w, gbuffer->from_input[2].w};
    double gaps = gaps_from_ray(r), position_error = 2 * gaps * gbuffer->position_error,
           pixels = ORIGIN_PIXELS * camera->pixel_size;
    f.slope = ROUNDING + position_error + gaps * r->frame.traits.gap_per_distance +
              (camera->is_orthographic ? 0 : pixels);
    f.slack = ROUNDING * (dvec3_length(f.eye) + farthest(bounds, (dvec3){0, 0, 0}) + camera->reach) +
              gaps * (gbuffer->gap + r->frame.traits.scaled_gap) +
              position_error * dvec3_length(input_origin) + (camera->is_orthographic ? pixels : 0);
    // That slope holds for the surface's distance, which may be greater than the origin's.
    f.slope /= f.slope < 1 ? 1 - f.slope : ROUNDING;
    // A host's images may show surfaces that the world lacks.
    f.surfaces = dbox_widened((dbox){f.eye, f.eye}, takes_points(r) ? r->points_radius : INFINITY);
    if (r->constants[CONSTANT_INPUT] == INPUT_TRIANGLES) {
        f.surfaces = bounds;
        f.slack +=
            fmaxf(world->tops[TOP_STATIC].whole.longest_lift, world->tops[TOP_MOVING].whole.longest_lift);
    }
    return f;
}

gn_result gn_start_glass_finder(const recording *r, uint32_t light_count, glass_finder *f) {
    gn_view *view = r->view;
    const gn_world *world = view->world;
    *f = describe_finder(r);
    if (!world->has_translucency)
        return GN_SUCCESS;
    if (!view->glass)
        TRY(gn_host_new(r->g, &view->glass, 1, sizeof *view->glass));
    glass_memory *memory = view->glass;
    uint64_t glass_changes =
        world->tops[TOP_STATIC].translucent_changes + world->tops[TOP_MOVING].translucent_changes;
    conditions now = {r->frame.camera, r->frame.gbuffer,     world->origin, f->surfaces,    f->slack,
                      f->slope,        world->light_changes, glass_changes, takes_points(r)};
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (memcmp(&now, &memory->under, sizeof now) != 0)
        memory->count = 0;
    memory->under = now;
    TRY(gn_host_reserve(r->g, &memory->findings, &memory->capacity, light_count, sizeof(finding)));
    for (; memory->count < light_count; memory->count++)
        memory->findings[memory->count] = (finding){0};
    return GN_SUCCESS;
}

void gn_forget_glass_shadows(gn_view *view) {
    if (view->glass)
        gn_host_free(view->g, view->glass->findings);
    gn_host_free(view->g, view->glass);
}

static dvec3 camera_row(const ray_camera *camera, int row) {
    return (dvec3){camera->rows[row].x, camera->rows[row].y, camera->rows[row].z};
}

static double screen_centre(const ray_camera *camera, int axis) {
    return axis ? camera->centre.y : camera->centre.x;
}

// Returns what lies past an edge between tiles, toward the higher ones if `sign` is 1.
static half_space past_edge(const glass_finder *f, int axis, uint32_t edge, double sign) {
    const ray_camera *camera = &f->r->frame.camera;
    double place = (double)edge * GNI_TILE - screen_centre(camera, axis);
    dvec3 normal = camera_row(camera, axis);
    if (!camera->is_orthographic)
        normal = dvec3_sub(normal, dvec3_scale(camera_row(camera, 2), place));
    double offset = -dvec3_dot(normal, f->eye) - (camera->is_orthographic ? place : 0);
    return (half_space){dvec3_scale(normal, sign), offset * sign};
}

static void bound_frustum(search *s) {
    dvec3 ahead = camera_row(&s->f->r->frame.camera, 2);
    s->sides[s->side_count++] = (half_space){ahead, -dvec3_dot(ahead, s->f->eye)};
    for (int axis = 0; axis < 2; axis++) {
        s->sides[s->side_count++] = past_edge(s->f, axis, s->extent->first[axis], 1);
        s->sides[s->side_count++] = past_edge(s->f, axis, s->extent->end[axis], -1);
    }
}

// Keeps the stretch of a shadow in which `height` + t `rise` is not negative.
static void keep_above(shadow_volume *v, double height, double rise) {
    if (height + v->first * rise < 0)
        v->first = rise > 0 ? -height / rise : INFINITY;
    else if (height + v->last * rise < 0)
        v->last = -height / rise;
}

// Returns whether the shadow may touch a surface.
static bool clip_shadow(const search *s, shadow_volume *v) {
    const dbox *within = &s->f->surfaces;
    const dvec3 heights[] = {dvec3_sub(v->start.hi, within->lo), dvec3_sub(within->hi, v->start.lo)};
    const dvec3 rises[] = {v->sweep.hi, dvec3_scale(v->sweep.lo, -1)};
    for (int i = 0; i < 2; i++) {
        keep_above(v, heights[i].x, rises[i].x);
        keep_above(v, heights[i].y, rises[i].y);
        keep_above(v, heights[i].z, rises[i].z);
    }
    for (const half_space *side = s->sides; side < s->sides + s->side_count && v->first <= v->last; side++)
        keep_above(v, dvec3_dot(side->normal, dbox_corner_toward(v->start, side->normal)) + side->offset,
                   dvec3_dot(side->normal, dbox_corner_toward(v->sweep, side->normal)));
    return v->first <= v->last;
}

// The shadow is widened to hold the surfaces whose rays start in it.
static bool find_shadow(const search *s, dbox box, shadow_volume *v) {
    const glass_finder *f = s->f;
    double t = farthest(box, f->eye), margin = f->slack + f->slope * (t + f->slack);
    // A ray from inside a mesh starts behind its surface, by the error of a host's depth.
    dvec3 depth_error = dvec3_from_vec3(f->r->frame.gbuffer.depth_error);
    if (!gn_cast_shadow(&s->light, box, margin + 4 * dvec3_dot(depth_error, (dvec3){1, t, t * t}), v))
        return false;
    v->start = dbox_widened(v->start, margin);
    v->sweep = dbox_widened(v->sweep, f->slope * farthest(v->sweep, (dvec3){0, 0, 0}));
    return clip_shadow(s, v);
}

// Returns the least place on the screen of the hull of points whose places are x / w. A point behind the eye
// may stretch the hull without end.
static double least_place(const double x[16], const double w[16], double sign) {
    double least = INFINITY;
    for (int i = 0; i < 16; i++)
        least = w[i] > 0 && sign * x[i] < least * w[i] ? sign * x[i] / w[i] : least;
    for (int i = 0; i < 16; i++)
        if (w[i] <= 0 && !(sign * x[i] >= least * w[i]))
            return -INFINITY;
    return least;
}

static uint32_t clamp_tile(double tile, uint32_t least, uint32_t most) {
    return tile > least ? (uint32_t)(tile < most ? tile : most) : least;
}

// Narrows an extent to the tiles that a shadow covers.
static void project_shadow(const glass_finder *f, const shadow_volume *v, light_extent *extent) {
    const ray_camera *camera = &f->r->frame.camera;
    double seen[3][16];
    for (int end = 0; end < 2; end++) {
        dbox box = dbox_sum(v->start, dbox_scaled(v->sweep, end ? v->last : v->first));
        for (int i = 0; i < 8; i++) {
            dvec3 corner = dvec3_sub(dbox_corner_toward(box, (dvec3){i & 1, i & 2, i & 4}), f->eye);
            for (int row = 0; row < 3; row++)
                seen[row][8 * end + i] =
                    row == 2 && camera->is_orthographic ? 1 : dvec3_dot(camera_row(camera, row), corner);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        double centre = screen_centre(camera, axis);
        double from = centre + least_place(seen[axis], seen[2], 1),
               to = centre - least_place(seen[axis], seen[2], -1);
        extent->first[axis] = clamp_tile(from / GNI_TILE, extent->first[axis], extent->end[axis]);
        extent->end[axis] = clamp_tile(to / GNI_TILE + 1, extent->first[axis], extent->end[axis]);
    }
}

static void add_shadow(search *s, const shadow_volume *v) {
    light_extent covered = *s->extent;
    if (s->side_count > 0 && extent_tiles(s->extent) > s->least_gain)
        project_shadow(s->f, v, &covered);
    if (extent_tiles(&covered) == 0)
        return;
    for (int axis = 0; axis < 2 && s->is_found; axis++) {
        covered.first[axis] = min_u32(covered.first[axis], s->shaded->first[axis]);
        covered.end[axis] = max_u32(covered.end[axis], s->shaded->end[axis]);
    }
    *s->shaded = covered;
    s->is_found = true;
    s->is_done = extent_tiles(s->extent) - extent_tiles(&covered) < s->least_gain;
}

static void search_bvh(search *s, const dynamic_bvh *bvh, dvec3 origin) {
    uint32_t stack[MOST_OPENED + 1], size = 0;
    stack[size++] = bvh->root;
    while (size > 0) {
        const dynamic_node *node = node_at(bvh, stack[--size]);
        const dynamic_run *run = stored_run(bvh, stack[size]);
        dvec3 shift = dvec3_sub(anchor_position(node->anchor), origin);
        for (const bvh_child *c = run->children; c < run->children + node->count && !s->is_done; c++) {
            dbox box = {dvec3_add(dvec3_from_vec3(c->lo), shift), dvec3_add(dvec3_from_vec3(c->hi), shift)};
            shadow_volume v;
            if ((c->tag >> TAG_MASK_SHIFT & s->extent->light->mask) == 0 || !find_shadow(s, box, &v))
                continue;
            if (!is_item(c) && s->opened++ < MOST_OPENED)
                stack[size++] = run->ids[c - run->children];
            else
                add_shadow(s, &v);
        }
    }
}

static bool search_world(const glass_finder *f, const light_extent *extent, uint64_t least_gain,
                         light_extent *shaded) {
    const gn_world *world = f->r->view->world;
    search s = {.f = f,
                .extent = extent,
                .light = gn_emitter_of(extent->light)->describe(extent->light, world->origin),
                .least_gain = least_gain,
                .shaded = shaded};
    if (!takes_points(f->r))
        bound_frustum(&s);
    for (const top_level *top = world->tops; top < world->tops + TOP_LEVELS; top++)
        if (top->translucent.root)
            search_bvh(&s, &top->translucent, world->origin);
    return s.is_found;
}

static bool is_same_extent(const light_extent *a, const light_extent *b) {
    return a->light == b->light && a->first[0] == b->first[0] && a->first[1] == b->first[1] &&
           a->end[0] == b->end[0] && a->end[1] == b->end[1];
}

bool gn_find_glass_shadows(const glass_finder *f, uint32_t index, uint64_t least_gain, light_extent *shaded) {
    const gn_view *view = f->r->view;
    if (!view->world->has_translucency)
        return false;
    finding *known = &view->glass->findings[index];
    if (!is_same_extent(&known->extent, &view->extents[index]) || known->least_gain != least_gain) {
        *known = (finding){.extent = view->extents[index], .least_gain = least_gain};
        known->is_found = search_world(f, &known->extent, least_gain, &known->shaded);
    }
    *shaded = known->shaded;
    return known->is_found;
}
