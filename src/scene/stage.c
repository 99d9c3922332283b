#include "scene/stage.h"

#include "scene/shapes.h"
#include "scene/shells.h"

#include <stdlib.h>
#include <string.h>

// The usual portrait: the camera to the right of the front, and the sun over its left shoulder, so that the
// front is lit, the side is in shade and the shadow falls to the right, in full view.
#define CAMERA_YAW radians(30)
#define CAMERA_PITCH radians(21)
#define FRAMED_FOV radians(30)
#define FRAME_FILL 0.92
#define SUN_AZIMUTH radians(222)
#define SUN_ELEVATION radians(46)

#define ORBIT_STEPS 16
#define MAX_DIRECTIONS (4 * ORBIT_STEPS)
#define EXACT_TRIANGLES 50000000
#define METER_COLUMNS 48
#define METER_ROWS 27
#define METER_CAMERAS 4

// ---- Measuring ----

typedef struct survey {
    scene *scene;
    uint32_t animation;
    uint32_t instance_count, mesh_count; // the model's, without the ground
    dbox *mesh_boxes;
    bool *seen; // for each vertex of the mesh in hand
    dbox bounds;
    dvec3 centre;
    double radius; // positive, even for a scene that is empty or a point
    double ground_height;
} survey;

// How far the model reaches along each of some directions. Bounds and framing both come down to this.
typedef struct reach {
    int count;
    dvec3 directions[MAX_DIRECTIONS];
    double farthest[MAX_DIRECTIONS];
} reach;

static bool deforms(const scene *s, const scene_instance *instance) {
    return instance->skin != SCENE_NONE || s->meshes[instance->mesh].target_count > 0;
}

static dvec3 posed_vertex(const scene *s, const scene_instance *instance, size_t vertex) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    dvec3 p = dvec3_from_floats(mesh->positions + 3 * vertex);
    for (uint32_t i = 0; i < mesh->target_count && i < node->weight_count; i++) {
        const float *offsets = mesh->targets[i].positions;
        if (offsets)
            p = dvec3_add(p, dvec3_scale(dvec3_from_floats(offsets + 3 * vertex), node->weights[i]));
    }
    if (instance->skin == SCENE_NONE || mesh->influence_count == 0)
        return affine_point(&node->world_from_node, p);

    const scene_skin *skin = &s->skins[instance->skin];
    dvec3 sum = {0, 0, 0};
    for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
        dvec3 in_joint = affine_point(&skin->joint_from_mesh[mesh->joints[i]], p);
        dvec3 in_world = affine_point(&s->nodes[skin->joints[mesh->joints[i]]].world_from_node, in_joint);
        sum = dvec3_add(sum, dvec3_scale(in_world, mesh->weights[i]));
    }
    return sum;
}

static void box_corners(dbox box, const affine *map, dvec3 corners[8]) {
    for (int i = 0; i < 8; i++)
        corners[i] = affine_point(map, (dvec3){i & 1 ? box.hi.x : box.lo.x, i & 2 ? box.hi.y : box.lo.y,
                                               i & 4 ? box.hi.z : box.lo.z});
}

static void reach_toward(reach *r, dvec3 direction) {
    r->directions[r->count] = direction;
    r->farthest[r->count++] = -INFINITY;
}

static void reach_include(reach *r, dvec3 p) {
    for (int i = 0; i < r->count; i++) {
        double distance = dvec3_dot(r->directions[i], p);
        if (distance > r->farthest[i])
            r->farthest[i] = distance;
    }
}

static bool reach_holds(const reach *r, const dvec3 corners[8]) {
    for (int i = 0; i < 8 * r->count; i++)
        if (dvec3_dot(r->directions[i / 8], corners[i % 8]) > r->farthest[i / 8])
            return false;
    return true;
}

static void measure_instance(const survey *v, const scene_instance *instance, reach *r, uint64_t *triangles) {
    const scene *s = v->scene;
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (!deforms(s, instance)) {
        dvec3 corners[8];
        box_corners(v->mesh_boxes[instance->mesh], &s->nodes[instance->node].world_from_node, corners);
        if (reach_holds(r, corners))
            return;
        if (*triangles > EXACT_TRIANGLES) {
            for (int i = 0; i < 8; i++)
                reach_include(r, corners[i]);
            return;
        }
        *triangles += mesh->triangle_count;
    }
    // Goes by the indices, since meshes that share a buffer hold vertices that they do not use.
    memset(v->seen, 0, mesh->vertex_count * sizeof *v->seen);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        if (!v->seen[mesh->indices[i]])
            reach_include(r, posed_vertex(s, instance, mesh->indices[i]));
        v->seen[mesh->indices[i]] = true;
    }
}

// Fewer for a heavy pose, so that no animation takes more than seconds to measure.
static uint32_t animation_steps(const survey *v) {
    if (v->animation == SCENE_NONE)
        return 0;
    const scene *s = v->scene;
    double work = 1.0 + s->node_count;
    for (uint32_t i = 0; i < v->instance_count; i++)
        if (deforms(s, &s->instances[i]))
            work += s->meshes[s->instances[i].mesh].vertex_count;
    return (uint32_t)fmax(8, fmin(240, 4e6 / work));
}

static void measure(const survey *v, reach *r) {
    scene *s = v->scene;
    uint32_t steps = animation_steps(v);
    uint64_t triangles = 0;
    for (uint32_t step = 0; step <= steps; step++) {
        scene_pose(s, v->animation, step ? s->animations[v->animation].duration * step / steps : 0);
        for (uint32_t i = 0; i < v->instance_count; i++)
            if (step == 0 || s->nodes[s->instances[i].node].moving || deforms(s, &s->instances[i]))
                measure_instance(v, &s->instances[i], r, &triangles);
    }
    scene_pose(s, SCENE_NONE, 0);
}

static void survey_end(survey *v) {
    free(v->mesh_boxes);
    free(v->seen);
}

// Needs survey_end even if it fails.
static bool survey_begin(survey *v, scene *s, uint32_t animation, failure *why) {
    *v = (survey){s, animation, s->instance_count, s->mesh_count, .radius = 1};
    size_t most_vertices = 1;
    for (uint32_t i = 0; i < s->mesh_count; i++)
        if (s->meshes[i].vertex_count > most_vertices)
            most_vertices = s->meshes[i].vertex_count;
    v->mesh_boxes = calloc((size_t)s->mesh_count + 1, sizeof *v->mesh_boxes);
    v->seen = calloc(most_vertices, sizeof *v->seen);
    if (!v->mesh_boxes || !v->seen)
        return FAIL(why, "out of memory");
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        dbox box = dbox_empty();
        for (size_t k = 0; k < s->meshes[i].vertex_count; k++)
            box = dbox_with_point(box, dvec3_from_floats(s->meshes[i].positions + 3 * k));
        v->mesh_boxes[i] = box;
    }

    reach r = {0};
    affine axes = affine_identity();
    for (int i = 0; i < 6; i++)
        reach_toward(&r, dvec3_scale(affine_column(&axes, i % 3), i < 3 ? -1 : 1));
    measure(v, &r);
    v->bounds = (dbox){{-r.farthest[0], -r.farthest[1], -r.farthest[2]},
                       {r.farthest[3], r.farthest[4], r.farthest[5]}};
    if (dbox_is_empty(v->bounds))
        return true;
    double radius = dvec3_length(dvec3_sub(v->bounds.hi, v->centre = dbox_centre(v->bounds)));
    v->radius = radius > 0 ? radius : 1;
    // Far enough down not to fight a model's own floor, and under half a pixel in the framed view.
    v->ground_height = v->bounds.lo.y - 1e-3 * v->radius;
    return radius < 1e30 || FAIL(why, "the scene is over 1e30 units across");
}

bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why) {
    survey v;
    bool ok = survey_begin(&v, s, animation, why);
    *bounds = v.bounds;
    survey_end(&v);
    return ok;
}

// ---- Lights and ground ----

static uint32_t add_root(scene *s, affine world_from_node) {
    return scene_add_node(s, SCENE_NONE, world_from_node) ? s->node_count - 1 : SCENE_NONE;
}

static dvec3 toward_sun(double azimuth, double elevation) {
    return (dvec3){sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
}

bool stage_add_lamp(scene *s, stage_lamp lamp, failure *why) {
    uint32_t node = add_root(s, shape_placed(lamp.position, 0, 1));
    scene_light *light = node == SCENE_NONE ? NULL : scene_add_light(s, SCENE_LIGHT_POINT, node);
    if (!light)
        return FAIL(why, "out of memory");
    light->intensity = (float)lamp.candela;
    light->range = (float)lamp.range;
    scene_place(s);
    return true;
}

static bool replace_suns(scene *s, dvec3 toward) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->light_count; i++) {
        if (s->lights[i].kind == SCENE_LIGHT_SUN)
            free(s->lights[i].name);
        else
            s->lights[kept++] = s->lights[i];
    }
    s->light_count = kept;
    uint32_t node = add_root(s, affine_look_at((dvec3){0, 0, 0}, dvec3_scale(toward, -1)));
    scene_light *sun = node == SCENE_NONE ? NULL : scene_add_light(s, SCENE_LIGHT_SUN, node);
    if (sun)
        sun->intensity = STAGE_SUN_LUX;
    return sun != NULL;
}

static bool stage_lights(scene *s, const stage_options *o) {
    bool ok = true;
    if (!isnan(o->sun_azimuth))
        ok = replace_suns(s, toward_sun(o->sun_azimuth, o->sun_elevation));
    else if (s->light_count == 0)
        ok = replace_suns(s, toward_sun(SUN_AZIMUTH, SUN_ELEVATION));
    for (uint32_t i = 0; i < s->light_count; i++) {
        double size = s->lights[i].kind == SCENE_LIGHT_SUN ? o->sun_size : o->lamp_size;
        if (!isnan(size))
            s->lights[i].size = (float)size;
    }
    return ok;
}

// Wide enough that its edge is at the horizon, and one-sided, so that it hides nothing from below. It is
// warm, so that grey and white models stand out from it.
static bool add_ground(const survey *v) {
    scene *s = v->scene;
    shape_builder shape = shape_begin();
    shape_plane(&shape, 128 * v->radius, 128 * v->radius);
    uint32_t mesh = shape_finish(&shape, s, SHAPE_NORMALS);
    uint32_t node = add_root(s, shape_at(v->centre.x, v->ground_height, v->centre.z));
    scene_material *material = scene_add_material(s);
    if (mesh == SCENE_NONE || node == SCENE_NONE || !material)
        return false;
    memcpy(material->base_color, (float[]){0.40f, 0.37f, 0.32f}, 3 * sizeof(float));
    material->metallic = 0;
    material->catches_shadows = true;
    return scene_add_instance(s, mesh, s->material_count - 1, node) != NULL;
}

// ---- The camera ----

// A camera's axes, at the origin.
static affine portrait_axes(double yaw) {
    dvec3 back = {sin(yaw) * cos(CAMERA_PITCH), sin(CAMERA_PITCH), cos(yaw) * cos(CAMERA_PITCH)};
    return affine_look_at((dvec3){0, 0, 0}, dvec3_scale(back, -1));
}

// Adds the outward normals of a view's right, left, top and bottom planes, each with 1 along the view's Z.
static void reach_frustum(reach *r, const affine *axes, double fov, double aspect) {
    for (int side = 0; side < 4; side++) {
        double slope = FRAME_FILL * tan(fov / 2) * (side < 2 ? aspect : 1);
        dvec3 outward = dvec3_scale(affine_column(axes, side / 2), (side % 2 ? -1 : 1) / slope);
        reach_toward(r, dvec3_add(outward, affine_column(axes, 2)));
    }
}

static bool has_extent(const survey *v) {
    return !dbox_is_empty(v->bounds) && dvec3_length(dvec3_sub(v->bounds.hi, v->bounds.lo)) > 0;
}

// Slides each side of the view in until it touches the model or its shadow. That shadow is always the default
// sun's, so that the camera holds still through a study of the sun.
static affine frame_tightly(const survey *v, double fov, double aspect, bool with_shadow) {
    affine axes = portrait_axes(CAMERA_YAW);
    dvec3 right = affine_column(&axes, 0), up = affine_column(&axes, 1), back = affine_column(&axes, 2);
    if (!has_extent(v))
        return affine_from_columns(right, up, back, dvec3_add(v->centre, dvec3_scale(back, 4)));

    // A point's shadow is linear in the point, so it too reaches along a direction.
    reach r = {0};
    reach_frustum(&r, &axes, fov, aspect);
    dvec3 sun = toward_sun(SUN_AZIMUTH, SUN_ELEVATION);
    double drop[4];
    for (int side = 0; side < 4; side++) {
        drop[side] = dvec3_dot(r.directions[side], sun) / sun.y;
        reach_toward(&r, dvec3_sub(r.directions[side], (dvec3){0, drop[side], 0}));
    }
    measure(v, &r);
    double *limit = r.farthest;
    for (int side = 0; side < 4 && with_shadow; side++)
        limit[side] = fmax(limit[side], limit[4 + side] + drop[side] * v->ground_height);

    double x = (limit[0] - limit[1]) / (2 * dvec3_dot(r.directions[0], right));
    double y = (limit[2] - limit[3]) / (2 * dvec3_dot(r.directions[2], up));
    double z = fmax(limit[0] + limit[1], limit[2] + limit[3]) / 2;
    return affine_from_columns(right, up, back, affine_direction(&axes, (dvec3){x, y, z}));
}

// Looks at `target` from just far enough to hold the model, from `steps` places around it.
static affine frame_around(const survey *v, dvec3 target, double fov, double aspect, int steps) {
    reach r = {0};
    for (int step = 0; step < steps; step++) {
        affine axes = portrait_axes(CAMERA_YAW + 2 * PI * step / steps);
        reach_frustum(&r, &axes, fov, aspect);
    }
    measure(v, &r);
    double distance = v->radius;
    for (int i = 0; i < r.count; i++)
        distance = fmax(distance, r.farthest[i] - dvec3_dot(r.directions[i], target));
    affine axes = portrait_axes(CAMERA_YAW);
    return affine_look_at(dvec3_add(target, dvec3_scale(affine_column(&axes, 2), distance)), target);
}

static bool needs_camera(const scene *s, const stage_options *o) {
    return s->camera_count == 0 || !isnan(o->eye.x) || !isnan(o->target.x);
}

static bool add_camera(const survey *v, const stage_options *o, dvec3 target) {
    bool has_eye = !isnan(o->eye.x);
    double usual_fov = has_eye ? radians(45) : FRAMED_FOV;
    double fov = isnan(o->vertical_fov) ? usual_fov : o->vertical_fov;
    affine frame;
    if (has_eye)
        frame = affine_look_at(o->eye, target);
    else if (o->turntable || !isnan(o->target.x))
        frame = frame_around(v, target, fov, o->aspect, o->turntable ? ORBIT_STEPS : 1);
    else
        frame = frame_tightly(v, fov, o->aspect, o->ground);

    uint32_t node = add_root(v->scene, frame);
    scene_camera *camera = node == SCENE_NONE ? NULL : scene_add_camera(v->scene, node);
    if (!camera)
        return false;
    camera->vertical_fov = fov;
    camera->near = 1e-3 * fmin(v->radius, dvec3_length(dvec3_sub(affine_column(&frame, 3), target)));
    return true;
}

affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle) {
    affine turn = shape_placed(pivot, angle, 1), centred = shape_at(-pivot.x, -pivot.y, -pivot.z);
    centred = affine_multiply(&centred, world_from_camera);
    return affine_multiply(&turn, &centred);
}

// ---- The look ----

// A coarse depth buffer that finds the surfaces a camera sees, to read the light that falls on them.
typedef struct meter {
    affine world_from_view, view_from_world;
    bool orthographic;
    double pitch; // between cells, at a depth of 1
    struct meter_cell {
        double depth; // 0: sky
        dvec3 point, normal;
    } cells[METER_ROWS][METER_COLUMNS];
} meter;

typedef struct cell_range {
    int x0, y0, x1, y1; // inclusive
} cell_range;

static cell_range cells_under(const meter *m, const dvec3 *points, int count) {
    dbox box = dbox_empty();
    int behind = 0;
    for (int i = 0; i < count; i++) {
        behind += points[i].z >= 0;
        dvec3 p = dvec3_scale(points[i], 1 / (m->pitch * (m->orthographic ? 1 : -points[i].z)));
        box = dbox_with_point(box, dvec3_add(p, (dvec3){METER_COLUMNS / 2.0, METER_ROWS / 2.0, 0}));
    }
    if (behind)
        return (cell_range){0, 0, METER_COLUMNS - 1, behind < count ? METER_ROWS - 1 : -1};
    return (cell_range){(int)fmin(fmax(ceil(box.lo.x - 0.5), 0), METER_COLUMNS),
                        (int)fmin(fmax(ceil(box.lo.y - 0.5), 0), METER_ROWS),
                        (int)fmax(fmin(floor(box.hi.x - 0.5), METER_COLUMNS - 1), -1),
                        (int)fmax(fmin(floor(box.hi.y - 0.5), METER_ROWS - 1), -1)};
}

// `front` is 1 or -1 for the winding that shows, or 0 for both.
static void meter_triangle(meter *m, const dvec3 p[3], double front) {
    cell_range range = cells_under(m, p, 3);
    dvec3 normal = dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0]));
    for (int y = range.y0; y <= range.y1; y++) {
        for (int x = range.x0; x <= range.x1; x++) {
            dvec3 at = {(x + 0.5 - METER_COLUMNS / 2.0) * m->pitch, (y + 0.5 - METER_ROWS / 2.0) * m->pitch,
                        0};
            dvec3 origin = dvec3_scale(at, m->orthographic), ray = dvec3_sub(at, origin);
            ray.z = -1;
            double away = dvec3_dot(normal, ray);
            double depth = dvec3_dot(normal, dvec3_sub(p[0], origin)) / away;
            dvec3 hit = dvec3_add(origin, dvec3_scale(ray, depth));
            struct meter_cell *cell = &m->cells[y][x];
            bool seen = away * front <= 0 && depth > 0 && (cell->depth == 0 || depth < cell->depth);
            for (int i = 0; i < 3 && seen; i++)
                seen =
                    dvec3_dot(normal, dvec3_cross(dvec3_sub(p[i], hit), dvec3_sub(p[(i + 1) % 3], hit))) >= 0;
            if (seen)
                *cell = (struct meter_cell){depth, hit, dvec3_normalize(dvec3_scale(normal, -away))};
        }
    }
}

static void meter_instance(meter *m, const survey *v, const scene_instance *instance) {
    const scene *s = v->scene;
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    affine view_from_mesh = affine_multiply(&m->view_from_world, &s->nodes[instance->node].world_from_node);
    if (instance->mesh < v->mesh_count && !deforms(s, instance)) {
        dvec3 corners[8];
        box_corners(v->mesh_boxes[instance->mesh], &view_from_mesh, corners);
        cell_range range = cells_under(m, corners, 8);
        if (range.x0 > range.x1 || range.y0 > range.y1)
            return;
    }
    double front = s->materials[instance->material].double_sided ? 0 : affine_determinant(&view_from_mesh);
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        dvec3 p[3];
        for (size_t i = 0; i < 3; i++)
            p[i] =
                affine_point(&m->view_from_world, posed_vertex(s, instance, mesh->indices[3 * triangle + i]));
        meter_triangle(m, p, front);
    }
}

// By the strongest channel, so that a coloured light does not clip.
static double light_strength(const scene_light *light) {
    return (double)light->intensity * fmaxf(light->color[0], fmaxf(light->color[1], light->color[2]));
}

static double illuminance(const scene *s, const scene_light *light, dvec3 point, dvec3 normal) {
    const affine *frame = &s->nodes[light->node].world_from_node;
    dvec3 back = dvec3_normalize(affine_column(frame, 2)),
          to_light = dvec3_sub(affine_column(frame, 3), point);
    if (light->kind == SCENE_LIGHT_SUN)
        return light_strength(light) * fmax(dvec3_dot(normal, back), 0);
    double distance = dvec3_length(to_light), facing = dvec3_dot(normal, to_light);
    if (distance >= light->range || facing <= 0)
        return 0;
    double share = 1 - pow(distance / light->range, 4);
    if (light->kind == SCENE_LIGHT_SPOT) {
        double outer = cosf(light->outer_cone), fade = fmax(cosf(light->inner_cone) - outer, 1e-3);
        share *= pow(fmin(fmax((dvec3_dot(back, to_light) / distance - outer) / fade, 0), 1), 2);
    }
    return light_strength(light) * share * facing / (distance * distance * distance);
}

typedef struct readings {
    size_t count;
    double lux[METER_CAMERAS * METER_ROWS * METER_COLUMNS];
} readings;

static void read_view(const survey *v, const scene_camera *camera, const affine *frame, readings *lit) {
    const scene *s = v->scene;
    dvec3 eye = affine_column(frame, 3), up = dvec3_normalize(affine_column(frame, 1));
    dvec3 back = dvec3_normalize(affine_column(frame, 2));
    double half_height = camera->orthographic ? camera->half_height : tan(camera->vertical_fov / 2);
    meter m = {.world_from_view = affine_from_columns(dvec3_cross(up, back), up, back, eye),
               .orthographic = camera->orthographic,
               .pitch = 2 * half_height / METER_ROWS};
    m.view_from_world = affine_inverse(&m.world_from_view);
    for (uint32_t i = 0; i < s->instance_count && affine_is_finite(&m.view_from_world); i++)
        meter_instance(&m, v, &s->instances[i]);

    for (int i = 0; i < METER_ROWS * METER_COLUMNS; i++) {
        const struct meter_cell *cell = &m.cells[i / METER_COLUMNS][i % METER_COLUMNS];
        dvec3 point = affine_point(&m.world_from_view, cell->point);
        dvec3 normal = affine_direction(&m.world_from_view, cell->normal);
        double lux = 0;
        for (uint32_t k = 0; k < s->light_count && cell->depth > 0; k++)
            lux += illuminance(s, &s->lights[k], point, normal);
        if (lux > 0)
            lit->lux[lit->count++] = lux;
    }
}

static int compare_lux(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The light on the brighter surfaces that the scene's own cameras see, or else the portrait; 0 if none is
// lit.
static double meter_lamps(const survey *v) {
    const scene *s = v->scene;
    readings lit = {0};
    for (uint32_t i = 0; i < s->camera_count && i < METER_CAMERAS; i++)
        read_view(v, &s->cameras[i], &s->nodes[s->cameras[i].node].world_from_node, &lit);
    if (lit.count == 0) {
        affine frame = frame_tightly(v, FRAMED_FOV, 16.0 / 9, false);
        read_view(v, &(scene_camera){.vertical_fov = FRAMED_FOV}, &frame, &lit);
    }
    if (lit.count == 0)
        return 0;
    qsort(lit.lux, lit.count, sizeof *lit.lux, compare_lux);
    // A small pool of light may go two stops over, which the tone curve still holds.
    return fmax(lit.lux[lit.count * 90 / 100], lit.lux[lit.count * 99 / 100] / 4);
}

// The illuminance in lux at which a white surface shows as white.
static double key_light(const survey *v) {
    const scene *s = v->scene;
    double suns = 0, lamps = 0;
    for (uint32_t i = 0; i < s->light_count; i++) {
        const scene_light *light = &s->lights[i];
        dvec3 offset = dvec3_sub(affine_column(&s->nodes[light->node].world_from_node, 3), v->centre);
        if (light->kind == SCENE_LIGHT_SUN)
            suns = fmax(suns, light_strength(light));
        else
            lamps = fmax(lamps, light_strength(light) / pow(fmax(dvec3_length(offset), v->radius), 2));
    }
    double key = fmax(suns, lamps > 0 || s->light_count > 1 ? meter_lamps(v) : 0);
    if (key == 0)
        key = lamps > 0 ? lamps : STAGE_SUN_LUX;
    return fmin(fmax(key, 1e-30), 1e30);
}

static void choose_look(const survey *v) {
    scene *s = v->scene;
    double white = key_light(v) / PI;
    s->has_look = true;
    s->exposure_ev100 = log2(white / 1.2);
    s->emissive_luminance = white;

    // As shares of white. The sky lights level ground at nearly a quarter of the key, and its bright horizon
    // between a darker zenith and ground gives metals something to reflect.
    const scene_sky sky = {.zenith = {0.12f, 0.16f, 0.24f},
                           .horizon = {0.55f, 0.58f, 0.62f},
                           .ground = {0.28f, 0.26f, 0.23f},
                           .glow = {0.60f, 0.54f, 0.45f}};
    for (int i = 0; i < 3; i++) {
        s->sky.zenith[i] = (float)(white * sky.zenith[i]);
        s->sky.horizon[i] = (float)(white * sky.horizon[i]);
        s->sky.ground[i] = (float)(white * sky.ground[i]);
        s->sky.glow[i] = (float)(white * sky.glow[i]);
    }
    dvec3 glow = toward_sun(SUN_AZIMUTH, SUN_ELEVATION);
    for (uint32_t i = 0; i < s->light_count; i++) {
        dvec3 back = affine_column(&s->nodes[s->lights[i].node].world_from_node, 2);
        if (s->lights[i].kind == SCENE_LIGHT_SUN && dvec3_length(back) > 0)
            glow = dvec3_normalize(back);
    }
    memcpy(s->sky.glow_direction, (float[]){(float)glow.x, (float)glow.y, (float)glow.z}, 3 * sizeof(float));
}

// ---- All of it ----

stage_options stage_default_options(void) {
    return (stage_options){.animation = SCENE_NONE,
                           .sun_azimuth = NAN,
                           .sun_elevation = NAN,
                           .sun_size = NAN,
                           .lamp_size = NAN,
                           .camera = SCENE_NONE,
                           .eye = {NAN, NAN, NAN},
                           .target = {NAN, NAN, NAN},
                           .vertical_fov = NAN,
                           .aspect = 16.0 / 9};
}

static bool stage_surveyed(const survey *v, const stage_options *o, stage_view *view, failure *why) {
    scene *s = v->scene;
    view->pivot = isnan(o->target.x) ? v->centre : o->target;
    if (dvec3_length(dvec3_sub(o->eye, view->pivot)) == 0)
        return FAIL(why, "the eye is at the point that it looks at; give a target elsewhere");
    if (o->ground && !add_ground(v))
        return FAIL(why, "out of memory");
    scene_place(s);
    if (!s->has_look)
        choose_look(v);
    if (!needs_camera(s, o))
        return true;
    view->camera = s->camera_count;
    return add_camera(v, o, view->pivot) || FAIL(why, "out of memory");
}

bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why) {
    *view = (stage_view){.camera = options->camera == SCENE_NONE ? 0 : options->camera};
    if (!needs_camera(s, options) && !isnan(options->vertical_fov)) {
        if (s->cameras[view->camera].orthographic)
            return FAIL(why, "camera %u is orthographic, so it has no field of view", view->camera);
        s->cameras[view->camera].vertical_fov = options->vertical_fov;
    }
    if (!stage_lights(s, options) || !shells_release(s))
        return FAIL(why, "out of memory");
    if (!isnan(options->sun_azimuth))
        s->has_look = false;

    // Every choice is made in the file's coordinates, so a shift changes nothing else.
    dvec3 origin = dvec3_add(s->origin, options->shift);
    s->origin = (dvec3){0, 0, 0};
    scene_place(s);
    bool ok = true;
    if (!s->has_look || options->ground || options->turntable || needs_camera(s, options)) {
        survey v;
        ok = survey_begin(&v, s, options->animation, why) && stage_surveyed(&v, options, view, why);
        survey_end(&v);
    }
    s->origin = origin;
    view->pivot = dvec3_add(view->pivot, origin);
    scene_place(s);
    return ok;
}
