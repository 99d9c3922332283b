// Each frame is written as one line when its turn comes, so a long file takes little memory.
#include "cli/poses/rigid.h"
#include "cli/poses/transforms.h"
#include "output/atomic_file.h"

#include <math.h>
#include <string.h>

#define STYLE (JSON_ENSURE_ASCII | JSON_ENCODE_ANY) // Numbers get 17 digits, and so read back exactly.

// A number that is not finite has no key.
static bool set_number(json_t *object, const char *key, double value) {
    return !isfinite(value) || json_object_set_new(object, key, json_real(value)) == 0;
}

static bool set_model(json_t *object, const gnr_camera *c) {
    return json_object_set_new(object, "camera_model",
                               json_string(c->orthographic ? "ORTHOPHOTO" : "OPENCV")) == 0;
}

static bool set_lens(json_t *object, const gnr_camera *c) {
    const double *k = c->intrinsics;
    const uint32_t *size = c->intrinsics_size;
    json_t *lens = json_pack("{sf sf sf sf si si}", "fl_x", k[0], "fl_y", k[1], "cx", k[2], "cy", k[3], "w",
                             (int)size[0], "h", (int)size[1]);
    return json_object_update_new(object, lens) == 0 &&
           (c->orthographic || (set_number(object, "camera_angle_x", 2 * atan(size[0] / (2 * k[0]))) &&
                                set_number(object, "camera_angle_y", 2 * atan(size[1] / (2 * k[1])))));
}

static bool set_planes(json_t *own, const gnr_camera *c) {
    return set_number(own, "near", c->near_plane) && set_number(own, "far", c->far_plane);
}

typedef struct writer {
    const transforms *t;
    transforms_extras extras;
    // nerfstudio ignores a frame's key if the file has it too, so each stands in only one of the two places.
    // It reads the model from the file alone.
    bool shares_model, shares_lens, shares_planes;
    FILE *stream;
} writer;

static void find_shared(writer *w) {
    const gnr_camera *first = w->t->cameras;
    w->shares_model = w->shares_lens = w->shares_planes = true;
    for (const gnr_camera *c = first; c < first + w->t->count; c++) {
        w->shares_model &= c->orthographic == first->orthographic;
        for (int i = 0; i < 4; i++)
            w->shares_lens &= w->shares_model && c->intrinsics[i] == first->intrinsics[i] &&
                              c->intrinsics_size[i % 2] == first->intrinsics_size[i % 2];
        w->shares_planes &=
            c->far_plane == first->far_plane &&
            (c->near_plane == first->near_plane || (isnan(c->near_plane) && isnan(first->near_plane)));
    }
}

static json_t *matrix_of(gnr_camera camera) {
    rigid_straighten(&camera);
    json_t *rows[3];
    for (int i = 0; i < 3; i++) {
        const double *row = camera.world_from_camera[i];
        rows[i] = json_pack("[ffff]", row[0], row[1], row[2], row[3]);
    }
    return json_pack("[ooo[ffff]]", rows[0], rows[1], rows[2], 0.0, 0.0, 0.0, 1.0);
}

// A failure of the stream shows when the file is committed.
static bool print(const writer *w, const json_t *value) {
    return json_dumpf(value, w->stream, STYLE) == 0 || ferror(w->stream);
}

static bool write_frame(const writer *w, uint32_t index, failure *why) {
    const gnr_camera *camera = &w->t->cameras[index];
    const frame_state *state = w->t->states ? &w->t->states[index] : &(frame_state){NAN, NAN};
    json_t *frame = json_object(), *own = json_object();
    bool ok = !w->extras.name_files || w->extras.name_files(w->extras.user, index, frame, own, why);
    fputs(index > 0 ? ",\n    " : "\n    ", w->stream);
    ok = ok &&
         ((json_object_set_new(frame, "transform_matrix", matrix_of(*camera)) == 0 &&
           (w->shares_model || set_model(frame, camera)) && (w->shares_lens || set_lens(frame, camera)) &&
           (w->shares_planes || set_planes(own, camera)) && set_number(own, "time", state->time) &&
           set_number(own, "turn_model", state->turn_model) &&
           (json_object_size(own) == 0 || json_object_set(frame, OWN_KEY, own) == 0) && print(w, frame)) ||
          FAIL(why, "out of memory"));
    json_decref(frame);
    json_decref(own);
    return ok;
}

static bool describe_file(const writer *w, json_t *keys, json_t *own) {
    const transforms *t = w->t;
    return (!w->shares_model || set_model(keys, t->cameras)) &&
           (!w->shares_lens || set_lens(keys, t->cameras)) &&
           json_object_set_new(keys, "up", json_pack("[iii]", 0, 1, 0)) == 0 &&
           (!w->extras.keys || json_object_update(keys, w->extras.keys) == 0) &&
           (!w->shares_planes || set_planes(own, t->cameras)) &&
           (t->is_still || json_object_set_new(own, "first_frame", json_integer(t->first_frame)) == 0) &&
           (!t->staging || json_object_set(own, "staging", t->staging) == 0) &&
           (!w->extras.own_keys || json_object_update(own, w->extras.own_keys) == 0) &&
           json_object_set(keys, OWN_KEY, own) == 0;
}

static bool write_head(const writer *w, failure *why) {
    json_t *keys = json_object(), *own = json_object(), *value;
    bool ok = describe_file(w, keys, own);
    const char *key;
    fputs("{\n", w->stream);
    json_object_foreach(keys, key, value) {
        fprintf(w->stream, "  \"%s\": ", key);
        ok = ok && print(w, value);
        fputs(",\n", w->stream);
    }
    fputs("  \"frames\": [", w->stream);
    json_decref(keys);
    json_decref(own);
    return ok || FAIL(why, "out of memory");
}

bool transforms_write(const transforms *t, const char *path, transforms_extras extras, failure *why) {
    atomic_file file;
    if (!atomic_file_open(&file, path, why))
        return false;
    writer w = {t, extras, .stream = file.stream};
    find_shared(&w);
    bool ok = write_head(&w, why);
    for (uint32_t i = 0; ok && i < t->count; i++)
        ok = write_frame(&w, i, why);
    fputs("\n  ]\n}\n", file.stream);
    if (!ok)
        atomic_file_discard(&file);
    return ok && atomic_file_commit(&file, why);
}

// The loaders of NeRF's Blender scenes look for these names, and always add .png to a path. nerfstudio's own
// loader looks for transforms.json, and never does.
static bool is_blender_split(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strcmp(name, "transforms_train.json") == 0 || strcmp(name, "transforms_val.json") == 0 ||
           strcmp(name, "transforms_test.json") == 0;
}

bool transforms_name_picture(json_t *frame, const char *path, const char *picture, failure *why) {
    size_t length = strlen(picture), ending = strlen(".png");
    if (is_blender_split(path) && length > ending && strcmp(picture + length - ending, ".png") == 0)
        length -= ending;
    return json_object_set_new(frame, "file_path", json_stringn(picture, length)) == 0 ||
           FAIL(why, "cannot write %s: the name %s is not UTF-8", path, picture);
}
