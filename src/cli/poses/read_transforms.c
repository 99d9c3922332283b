#include "cli/poses/lenses.h"
#include "cli/poses/rigid.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static bool read_rows(const json_t *matrix, double rows[16]) {
    size_t count = json_array_size(matrix);
    bool ok = count == 3 || count == 4;
    for (size_t y = 0; ok && y < count; y++) {
        const json_t *row = json_array_get(matrix, y);
        ok = json_array_size(row) == 4;
        for (size_t x = 0; ok && x < 4; x++) {
            ok = json_is_number(json_array_get(row, x));
            rows[4 * y + x] = json_number_value(json_array_get(row, x));
        }
    }
    return ok;
}

static bool read_pose(const json_t *matrix, gnr_camera *camera, failure *why) {
    double rows[16] = {[15] = 1};
    if (!matrix)
        return FAIL(why, "there is no transform_matrix");
    if (!read_rows(matrix, rows))
        return FAIL(why, "transform_matrix is not 3 or 4 rows of 4 numbers");
    return rigid_place(camera, rows, "transform_matrix", why);
}

// The library checks the camera as it is calibrated for its own size, which changes nothing.
static bool read_frame(key_scope scope, fallback_size fallback, gnr_camera *camera, frame_state *state,
                       failure *why) {
    key_scope own = {json_object_get(scope.frame, OWN_KEY), json_object_get(scope.file, OWN_KEY)};
    *camera = gnr_default_camera();
    camera->near_plane = NAN;
    return read_pose(json_object_get(scope.frame, "transform_matrix"), camera, why) &&
           lens_read(scope, fallback, camera, why) &&
           scope_read_number(own, "near", &camera->near_plane, why) &&
           scope_read_number(own, "far", &camera->far_plane, why) &&
           scope_read_number(own, "time", &state->time, why) &&
           scope_read_number(own, "turn_model", &state->turn_model, why) &&
           gnr_calibrate_camera(camera, camera->intrinsics_size[0], camera->intrinsics_size[1], why->message);
}

static bool read_sequence(transforms *t, const json_t *own, failure *why) {
    double first = 0;
    if (!scope_read_number((key_scope){own, NULL}, "first_frame", &first, why))
        return false;
    if (first < 0 || first > LONGEST_SEQUENCE || first != floor(first))
        return FAIL(why, "first_frame is %g, but must be a whole number from 0 to %d", first,
                    LONGEST_SEQUENCE);
    t->first_frame = (uint32_t)first;
    t->staging = json_incref(json_object_get(own, "staging"));
    t->is_still = t->staging && !json_object_get(own, "first_frame");
    return !t->staging || json_is_object(t->staging) || FAIL(why, "staging is not an object");
}

static bool read_document(transforms *t, const json_t *root, fallback_size fallback, failure *why) {
    const json_t *frames = json_object_get(root, "frames");
    size_t count = json_array_size(frames);
    if (count == 0)
        return FAIL(why, "it has no frames, as a transforms.json lists under the key \"frames\"");
    if (count > LONGEST_SEQUENCE)
        return FAIL(why, "it has over %d frames", LONGEST_SEQUENCE);
    if (!transforms_create(t, (uint32_t)count, why))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (!read_frame((key_scope){json_array_get(frames, i), root}, fallback, &t->cameras[i], &t->states[i],
                        why))
            return FAIL(why, "frames[%zu]: %s", i, why->message);
        t->has_times |= !isnan(t->states[i].time);
        t->has_turns |= !isnan(t->states[i].turn_model);
    }
    return read_sequence(t, json_object_get(root, OWN_KEY), why);
}

// No JSON starts as a byte order mark does, so this needs no seeking, and a pipe can be read.
static json_t *parse(FILE *file, failure *why) {
    int first = getc(file);
    if (first == 0xff || first == 0xfe) {
        failure_set(why, "it is UTF-16; save it as UTF-8");
        return NULL;
    }
    if (first != 0xef || getc(file) != 0xbb || getc(file) != 0xbf)
        ungetc(first, file);
    json_error_t error;
    json_t *root = json_loadf(file, JSON_DECODE_INT_AS_REAL, &error);
    if (!root && ferror(file))
        failure_set(why, "%s", strerror(errno));
    else if (!root)
        failure_set(why, "it is not JSON: line %d: %s", error.line, error.text);
    return root;
}

bool transforms_read(transforms *t, const char *path, fallback_size fallback, failure *why) {
    *t = (transforms){0};
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(why, "%s: %s", path, strerror(errno));
    json_t *root = parse(file, why);
    fclose(file);
    bool ok = root && read_document(t, root, fallback, why);
    json_decref(root);
    return ok || FAIL(why, "%s: %s", path, why->message);
}
