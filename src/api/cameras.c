// Gives out the scene's cameras, and takes in the host's.
#include "api/objects.h"
#include "scene/property.h"
#include "stage/look/meter.h"
#include "stage/look/metering.h"

#include <float.h>

#define NEAR_SHARE 1e-3     // Of the distance to the target, or of the model's radius if that is less.
#define FARTHEST_AXIS 256.0 // In pictures. Farther out, floats no longer place a pixel well.

_Static_assert(sizeof(affine) == sizeof((gnr_camera){0}.world_from_camera),
               "an affine is three rows of four");

static void store_placement(gnr_camera *camera, affine placement) {
    memcpy(camera->world_from_camera, placement.m, sizeof placement.m);
}

static void find_camera(const gnr_scene *s, uint32_t index, scene_camera *lens, affine *world_from_camera) {
    *lens = index == GNR_NONE ? stage_lens(s->data.cameras[s->view.camera], s->staged.vertical_fov)
                              : s->data.cameras[index];
    *world_from_camera = s->data.nodes[lens->node].world_from_node;
}

bool gnr_get_camera(const gnr_scene *s, uint32_t index, gnr_camera *camera, char *error) {
    failure *why = FAILURE_IN(error);
    if (index == GNR_NONE
            ? !check_staged(s, why)
            : !check_scene(s, why) || !check_index("index", index, "camera", s->data.camera_count, why))
        return false;
    scene_camera lens;
    affine placement;
    find_camera(s, index, &lens, &placement);
    gnr_camera own = {.orthographic = lens.orthographic,
                      .vertical_fov = lens.vertical_fov,
                      .half_height = lens.half_height,
                      .aspect = lens.aspect,
                      .near_plane = lens.near,
                      .far_plane = lens.far > 0 ? lens.far : INFINITY,
                      .name = lens.name};
    store_placement(&own, scene_unshifted(s, placement));
    return GIVE(gnr_camera, &own, camera);
}

static bool is_calibrated(const gnr_camera *c) {
    return c->intrinsics_size[0] > 0 || c->intrinsics_size[1] > 0;
}

static bool check_intrinsics(const gnr_camera *c, failure *why) {
    const double *k = c->intrinsics;
    const uint32_t *size = c->intrinsics_size;
    EXPECT(size[0] > 0 && size[1] > 0, "gnr_camera.intrinsics_size is %u x %u, but both or neither must be 0",
           size[0], size[1]);
    for (int i = 0; i < 2; i++) {
        EXPECT(k[i] >= 1 / GNR_MAX_COORDINATE && k[i] <= GNR_MAX_COORDINATE,
               "gnr_camera.intrinsics has a focal length f%c of %g, but it must be from %g to %g", "xy"[i],
               k[i], 1 / GNR_MAX_COORDINATE, GNR_MAX_COORDINATE);
        EXPECT(
            fabs(k[2 + i]) <= FARTHEST_AXIS * size[i],
            "gnr_camera.intrinsics has a principal point c%c of %g, but it must be within %g pictures of 0",
            "xy"[i], k[2 + i], FARTHEST_AXIS);
    }
    return true;
}

static bool check_lens(const gnr_camera *c, failure *why) {
    if (is_calibrated(c))
        return check_intrinsics(c, why);
    EXPECT(!c->orthographic || (c->half_height > 0 && isfinite(c->half_height)),
           "gnr_camera.half_height is %g, but must be above 0 and finite", c->half_height);
    EXPECT(c->aspect >= 0 && isfinite(c->aspect), "gnr_camera.aspect is %g, but must be 0 or more and finite",
           c->aspect);
    return c->orthographic || check_fov("gnr_camera.vertical_fov", c->vertical_fov, why);
}

static bool check_camera(const gnr_camera *c, failure *why) {
    if (!check_lens(c, why))
        return false;
    // A file's camera comes through here too, and may have any scale.
    affine axes = affine_from_doubles(c->world_from_camera);
    dvec3 right =
        dvec3_cross(dvec3_normalize(affine_column(&axes, 1)), dvec3_normalize(affine_column(&axes, 2)));
    EXPECT(affine_is_finite(&axes) && dvec3_length(right) > 0,
           "the camera has no place or no direction (gnr_camera.world_from_camera)");
    EXPECT(isnan(c->near_plane) ||
               (isfinite(c->near_plane) && (c->orthographic || (float)c->near_plane >= FLT_MIN)),
           "gnr_camera.near_plane is %g, which is not measurably in front of the camera", c->near_plane);
    EXPECT(c->far_plane > fmax(c->near_plane, 0),
           "gnr_camera.far_plane is %g, but must be above near_plane and 0", c->far_plane);
    return true;
}

static scene_camera lens_of(const gnr_camera *c) {
    scene_camera lens = {.node = SCENE_NONE,
                         .orthographic = c->orthographic,
                         .vertical_fov = c->vertical_fov,
                         .half_height = c->half_height,
                         .aspect = c->aspect,
                         .near = c->near_plane,
                         .far = isinf(c->far_plane) ? 0 : c->far_plane};
    if (!is_calibrated(c))
        return lens;
    for (int i = 0; i < 2; i++) {
        double middle = c->intrinsics_size[i] / 2.0;
        lens.window.half[i] = middle / c->intrinsics[i];
        lens.window.centre[i] = (middle - c->intrinsics[2 + i]) / c->intrinsics[i];
    }
    lens.vertical_fov = 2 * atan(lens.window.half[1]);
    lens.half_height = lens.window.half[1];
    lens.aspect = 0;
    return lens;
}

bool read_camera(const gnr_camera *given, stage_camera *camera, failure *why) {
    gnr_camera c;
    if (!TAKE(gnr_camera, given, &c) || !check_camera(&c, why))
        return false;
    *camera = (stage_camera){lens_of(&c), affine_from_doubles(c.world_from_camera)};
    return true;
}

bool take_camera(const gnr_scene *s, const gnr_camera *given, scene_camera *lens, affine *world_from_camera,
                 failure *why) {
    if (!given) {
        find_camera(s, GNR_NONE, lens, world_from_camera);
        return true;
    }
    stage_camera c;
    if (!read_camera(given, &c, why))
        return false;
    *lens = stage_near_plane(c.lens, s->view.bounds);
    *world_from_camera = scene_shifted(s, given->world_from_camera);
    return true;
}

bool gnr_calibrate_camera(gnr_camera *camera, uint32_t width, uint32_t height, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(camera, "camera is null");
    gnr_camera c;
    if (!TAKE(gnr_camera, camera, &c) || !check_camera(&c, why) || !check_sides("", width, height, why))
        return false;
    scene_camera lens = lens_of(&c);
    double focal = height / 2.0 / scene_camera_window(&lens, (double)width / height).half[1];
    const double centred[] = {focal, focal, width / 2.0, height / 2.0};
    const uint32_t size[] = {width, height};
    for (int i = 0; i < 4; i++)
        c.intrinsics[i] = is_calibrated(&c)
                              ? c.intrinsics[i] * ((double)size[i % 2] / c.intrinsics_size[i % 2])
                              : centred[i];
    memcpy(c.intrinsics_size, size, sizeof size);
    return GIVE(gnr_camera, &c, camera);
}

bool gnr_get_sphere_camera(const gnr_scene *s, uint32_t index, uint32_t count, gnr_camera *camera,
                           char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_staged(s, why))
        return false;
    EXPECT(s->options.sphere, "the scene was staged without gnr_stage_desc.sphere");
    EXPECT(index < count, "index is %u, but must be below count, which is %u", index, count);
    if (!gnr_get_camera(s, GNR_NONE, camera, error))
        return false;
    store_placement(camera, sphere_place_camera(&s->view.sphere, index, count));
    return true;
}

bool gnr_aim_camera(const gnr_scene *s, const double eye[3], const double target[3], gnr_camera *camera,
                    char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(eye && target, "%s is null", eye ? "target" : "eye");
    if (!check_staged(s, why) || !check_coordinates("eye", eye, 3, why) ||
        !check_coordinates("target", target, 3, why))
        return false;
    double distance = dvec3_length(dvec3_sub(dvec3_from_doubles(eye), dvec3_from_doubles(target)));
    EXPECT(distance > 0, "eye and target are the same point");
    gnr_camera own;
    if (!TAKE(gnr_camera, camera, &own))
        return false;
    own.near_plane = NEAR_SHARE * fmin(dbox_diagonal(s->view.bounds) / 2, distance);
    store_placement(&own, affine_look_at(dvec3_from_doubles(eye), dvec3_from_doubles(target)));
    return GIVE(gnr_camera, &own, camera);
}

bool gnr_orbit_camera(const gnr_scene *s, double angle, gnr_camera *camera, char *error) {
    failure *why = FAILURE_IN(error);
    scene_camera lens;
    affine placement;
    EXPECT(camera, "camera is null");
    EXPECT(isfinite(angle), "angle is %g", angle);
    if (!check_staged(s, why) || !take_camera(s, camera, &lens, &placement, why))
        return false;
    store_placement(camera, scene_unshifted(s, stage_orbit(&placement, s->view.pivot, angle)));
    return true;
}

static bool start_metering(gnr_scene *s, const gnr_camera *camera, double aspect, scene_camera *lens,
                           affine *placement, failure *why) {
    if (!check_staged(s, why) || !take_camera(s, camera, lens, placement, why) ||
        !check_aspect("aspect", aspect, why))
        return false;
    if (!s->probe)
        s->probe = probe_create(&s->data);
    EXPECT(s->probe, "out of memory");
    probe_forget_pose(s->probe);
    return true;
}

static void move_origin(gnr_scene *s, dvec3 origin) {
    s->data.origin = origin;
    scene_place(&s->data);
    probe_forget_pose(s->probe);
}

// It meters without the shift, as staging does, so that the two agree to the bit.
bool gnr_meter_fill(gnr_scene *s, const gnr_camera *camera, uint32_t follows, double aspect, char *error) {
    failure *why = FAILURE_IN(error);
    metered_views views = {.aspect = aspect};
    if (!start_metering(s, camera, aspect, &views.lens, &views.world_from_camera, why) ||
        (follows != GNR_NONE && !check_index("follows", follows, "camera", s->data.camera_count, why)))
        return false;
    if (camera) {
        views.lens.node = follows == GNR_NONE ? SCENE_NONE : s->data.cameras[follows].node;
        views.world_from_camera = affine_from_doubles(camera->world_from_camera);
    }
    views.animation = s->staged.animation;
    views.turn = scene_sun_turn(s);
    dvec3 origin = s->data.origin;
    move_origin(s, (dvec3){0, 0, 0});
    bool ok = meter_bounce(&s->data, &s->view.sun, &views, s->probe);
    move_origin(s, origin);
    scene_apply_pose(s);
    return ok || FAIL(why, "out of memory");
}

static bool has_animated_light(const scene *s) {
    for (uint32_t i = 0; i < s->light_count; i++)
        if (s->lights[i].properties || s->lights[i].is_hidden)
            return true;
    return false;
}

// A key that followed an animated light would undo its animation.
bool gnr_meter_view(gnr_scene *s, const gnr_camera *camera, double aspect, double *key, char *error) {
    failure *why = FAILURE_IN(error);
    scene_camera lens;
    affine placement;
    EXPECT(key, "key is null");
    if (!start_metering(s, camera, aspect, &lens, &placement, why))
        return false;
    meter m = {0};
    bool holds_lights = s->staged.animation != GNR_NONE && has_animated_light(&s->data);
    if (holds_lights)
        scene_rest_at_fullest(&s->data, s->staged.animation);
    bool ok = meter_read(&m, &s->data, s->probe, lens, &placement, aspect, 1);
    if (holds_lights) {
        scene_rest_at_fullest(&s->data, SCENE_NONE);
        scene_apply_pose(s);
    }
    EXPECT(ok, "out of memory");
    *key = m.surfaces > 0 ? key_within_limits(meter_key(&m)) : NAN;
    return true;
}
