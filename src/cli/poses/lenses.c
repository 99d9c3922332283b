#include "cli/poses/lenses.h"

#include "base/linear.h"

#include <strings.h>

#define LEAST_DISTORTION 1e-6 // Less moves no point of an ordinary picture by a hundredth of a pixel.

static const json_t *find_key(key_scope scope, const char *key) {
    const json_t *own = json_object_get(scope.frame, key), *shared = json_object_get(scope.file, key);
    return own && !json_is_null(own) ? own : json_is_null(shared) ? NULL : shared;
}

bool scope_read_number(key_scope scope, const char *key, double *value, failure *why) {
    const json_t *found = find_key(scope, key);
    if (found)
        *value = json_number_value(found);
    return !found || json_is_number(found) || FAIL(why, "%s is not a number", key);
}

static bool is_slight(const json_t *value) {
    return !value || json_is_false(value) ||
           (json_is_number(value) && fabs(json_number_value(value)) < LEAST_DISTORTION);
}

// Returns the first of the keys that has an effect, or null.
static const char *find_effect(key_scope scope, const char *const *keys) {
    for (; *keys; keys++) {
        const json_t *value = find_key(scope, *keys);
        bool is_idle = json_is_array(value) || is_slight(value);
        for (size_t i = 0; i < json_array_size(value); i++)
            is_idle &= is_slight(json_array_get(value, i));
        if (!is_idle)
            break;
    }
    return *keys;
}

static bool read_projection(key_scope scope, gnr_camera *camera, failure *why) {
    static const char *const pinholes[] = {"PINHOLE", "SIMPLE_PINHOLE", "OPENCV",      "FULL_OPENCV",
                                           "RADIAL",  "SIMPLE_RADIAL",  "PERSPECTIVE", NULL};
    static const char *const projections[] = {"is_fisheye", "latlong",      "equirectangular", "ftheta_p0",
                                              "ftheta_p1",  "orthographic", "rolling_shutter", NULL};
    static const char *const distortions[] = {
        "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "distortion_params", NULL};
    const json_t *named = find_key(scope, "camera_model");
    const char *model = named ? json_string_value(named) : pinholes[0];
    if (!model)
        return FAIL(why, "camera_model is not a name");
    bool is_known = camera->orthographic = strcasecmp(model, "ORTHOPHOTO") == 0;
    for (const char *const *pinhole = pinholes; *pinhole; pinhole++)
        is_known |= strcasecmp(model, *pinhole) == 0;
    if (!is_known)
        return FAIL(why, "camera_model is %.60s, but only pinhole cameras and ORTHOPHOTO can be drawn",
                    model);
    const char *key = find_effect(scope, projections);
    if (key)
        return FAIL(why, "%s is set, but such a camera cannot be drawn", key);
    key = find_effect(scope, distortions);
    return !key ||
           FAIL(why, "%s is not 0, but lens distortion cannot be drawn; use the undistorted cameras", key);
}

// A focal length in pixels, or the angle that the picture spans along the same axis. Each may be NAN.
typedef struct focus {
    double pixels, angle;
} focus;

static bool is_given(focus f) {
    return !isnan(f.pixels) || !isnan(f.angle);
}

static bool read_focus(const json_t *object, int axis, focus *f, failure *why) {
    static const char *const keys[2][3] = {{"fl_x", "camera_angle_x", "x_fov"},
                                           {"fl_y", "camera_angle_y", "y_fov"}};
    static const char *const ranges[] = {"above 0", "between 0 and pi radians", "between 0 and 180 degrees"};
    const double limits[] = {INFINITY, PI, 180};
    double values[] = {NAN, NAN, NAN};
    for (int i = 0; i < 3; i++) {
        if (!scope_read_number((key_scope){object, NULL}, keys[axis][i], &values[i], why))
            return false;
        if (values[i] <= 0 || values[i] >= limits[i])
            return FAIL(why, "%s is %g, but must be %s", keys[axis][i], values[i], ranges[i]);
    }
    *f = (focus){values[0], isnan(values[1]) ? radians(values[2]) : values[1]};
    return true;
}

// A frame that replaces one of the file's focal lengths replaces its whole lens.
static bool read_foci(key_scope scope, focus foci[2], failure *why) {
    focus shared[2];
    for (int i = 0; i < 2; i++)
        if (!read_focus(scope.frame, i, &foci[i], why) || !read_focus(scope.file, i, &shared[i], why))
            return false;
    bool replaces = (is_given(foci[0]) && is_given(shared[0])) || (is_given(foci[1]) && is_given(shared[1]));
    for (int i = 0; i < 2; i++)
        if (!replaces && !is_given(foci[i]))
            foci[i] = shared[i];
    return is_given(foci[0]) || is_given(foci[1]) || FAIL(why, "there is no fl_x or camera_angle_x");
}

static bool read_size(key_scope scope, double size[2], failure *why) {
    static const char *const keys[] = {"w", "h"};
    for (int i = 0; i < 2; i++) {
        size[i] = NAN;
        if (!scope_read_number(scope, keys[i], &size[i], why))
            return false;
        if (!isnan(size[i]) && (size[i] < 1 || size[i] > GNR_MAX_SIZE || size[i] != floor(size[i])))
            return FAIL(why, "%s is %g, but must be a whole number from 1 to %d", keys[i], size[i],
                        GNR_MAX_SIZE);
    }
    return isnan(size[0]) == isnan(size[1]) || FAIL(why, "there is only one of w and h");
}

static bool fall_back(fallback_size fallback, const focus foci[2], const double centre[2], double size[2],
                      failure *why) {
    bool has_pixels =
        !isnan(foci[0].pixels) || !isnan(foci[1].pixels) || !isnan(centre[0]) || !isnan(centre[1]);
    if (fallback.size[0] == 0 || (has_pixels && fallback.is_default))
        return FAIL(why, "there is no w or h; give the pictures' size with --size");
    size[0] = fallback.size[0];
    size[1] = fallback.size[1];
    if (fallback.is_default && is_given(foci[0]) && is_given(foci[1]))
        size[1] =
            fmin(fmax(round(size[0] * tan(foci[1].angle / 2) / tan(foci[0].angle / 2)), 1), GNR_MAX_SIZE);
    return true;
}

bool lens_read(key_scope scope, fallback_size fallback, gnr_camera *camera, failure *why) {
    focus foci[2];
    double size[2], centre[] = {NAN, NAN}, focal[2];
    if (!read_projection(scope, camera, why) || !read_foci(scope, foci, why) ||
        !read_size(scope, size, why) || !scope_read_number(scope, "cx", &centre[0], why) ||
        !scope_read_number(scope, "cy", &centre[1], why) ||
        (isnan(size[0]) && !fall_back(fallback, foci, centre, size, why)))
        return false;
    for (int i = 0; i < 2; i++)
        focal[i] = isnan(foci[i].pixels) ? size[i] / 2 / tan(foci[i].angle / 2) : foci[i].pixels;
    for (int i = 0; i < 2; i++) {
        camera->intrinsics[i] = isnan(focal[i]) ? focal[1 - i] : focal[i];
        camera->intrinsics[2 + i] = isnan(centre[i]) ? size[i] / 2 : centre[i];
        camera->intrinsics_size[i] = (uint32_t)size[i];
    }
    return true;
}
