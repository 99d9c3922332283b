#include "cli/files/pose_file.h"

#include "base/integers.h"
#include "base/path.h"
#include "cli/poses/camera_file.h"
#include "cli/reports/ids.h"
#include "host/interrupts.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

typedef struct pose_file {
    const naming *names;
    uint32_t first; // The first take of its load.
    char path[PATH_MAX];
    struct frame_range frames;
    char folder[PATH_MAX]; // The file's own, resolved.
    char last_folder[PATH_MAX],
        way[PATH_MAX]; // The folder of the last picture, and the way there from `folder`.
} pose_file;

// Both folders are resolved. The way is empty, or ends with a slash.
static bool find_way(const char *from, const char *to, char way[PATH_MAX]) {
    size_t step;
    while (from += *from == '/', to += *to == '/',
           (step = strcspn(from, "/")) > 0 && step == strcspn(to, "/") && strncmp(from, to, step) == 0) {
        from += step;
        to += step;
    }
    int length = 0;
    for (; *from && length < PATH_MAX - 4; from += *from == '/') {
        length += snprintf(way + length, 4, "../");
        from += strcspn(from, "/");
    }
    return !*from &&
           length + snprintf(way + length, (size_t)(PATH_MAX - length), "%s%s", to, *to ? "/" : "") <
               PATH_MAX;
}

static bool relate(pose_file *p, const char *path, char relative[PATH_MAX], failure *why) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    char folder[PATH_MAX], resolved[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    bool ok = strcmp(folder, p->last_folder) == 0 ||
              (path_resolve_folder(path, resolved) && find_way(p->folder, resolved, p->way));
    memcpy(p->last_folder, folder, strlen(folder) + 1);
    return (ok && snprintf(relative, PATH_MAX, "%s%s", p->way, name) < PATH_MAX) ||
           FAIL(why, "cannot find the way from %s to %s", p->path, path);
}

// nerfstudio reads depth_file_path, as a PNG or an array, and instant-ngp reads depth_path, as a PNG.
static bool name_file(const pose_file *p, const output_file *file, const char *relative, json_t *frame,
                      json_t *files, failure *why) {
    const char *poses = p->path;
    char key[64];
    snprintf(key, sizeof key, "%s%s", choice_name(&output_choice, file->output).text, file->extension);
    if (json_object_set_new(files, key, json_string(relative)) != 0)
        return FAIL(why, "cannot write %s: the name %s is not UTF-8", poses, relative);
    if (file->output == GNR_OUTPUT_PICTURE && file->kind != FILE_NPY && !json_object_get(frame, "file_path"))
        return transforms_name_picture(frame, poses, relative, why);
    bool is_depth =
        formats_is_scaled_depth(file) || (file->output == GNR_OUTPUT_DEPTH && file->kind == FILE_NPY &&
                                          !json_object_get(frame, "depth_file_path"));
    json_t *name = json_object_get(files, key);
    return ((!is_depth || json_object_set(frame, "depth_file_path", name) == 0) &&
            (!formats_is_scaled_depth(file) || json_object_set(frame, "depth_path", name) == 0)) ||
           FAIL(why, "out of memory");
}

// `index` is the frame's place in the file.
static bool path_of_frame(const pose_file *p, uint32_t index, uint32_t file, char path[PATH_MAX],
                          failure *why) {
    return naming_path(p->names, p->first + index / p->frames.count, file,
                       p->frames.first + index % p->frames.count, path, why);
}

static bool name_files(void *user, uint32_t index, json_t *frame, json_t *own, failure *why) {
    pose_file *p = user;
    json_t *files = json_object();
    bool ok = json_object_set_new(own, "files", files) == 0 || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < p->names->files.count; i++) {
        char path[PATH_MAX], relative[PATH_MAX];
        ok = path_of_frame(p, index, i, path, why) && relate(p, path, relative, why) &&
             name_file(p, &p->names->files.files[i], relative, frame, files, why);
    }
    return ok;
}

// instant-ngp fits `aabb` into the cube that it trains in.
static bool describe_scene(const naming *names, const shot *s, json_t *keys, json_t *own) {
    const double *low = s->staging.low, *high = s->staging.high;
    const options *o = names->options;
    gnr_scene_info info = gnr_default_scene_info();
    bool ok =
        json_object_set_new(
            keys, "aabb", json_pack("[[fff][fff]]", low[0], low[1], low[2], high[0], high[1], high[2])) == 0;
    for (uint32_t i = 0; ok && i < names->files.count; i++)
        if (formats_is_scaled_depth(&names->files.files[i]))
            ok = json_object_set_new(keys, "integer_depth_scale", json_real(1 / o->depth_scale)) == 0;
    return ok && (!(shown_outputs(&o->shot.shown) & ID_OUTPUTS) ||
                  (gnr_get_scene_info(s->scene, &info, NULL) &&
                   json_object_set_new(own, "ids", ids_describe(s->scene, &info)) == 0));
}

static bool has_picture(const pose_file *p, uint32_t frame) {
    char path[PATH_MAX];
    return naming_path(p->names, p->first, 0, frame, path, &(failure){0}) && access(path, F_OK) == 0;
}

// An earlier file is of the same job if it was staged alike, and the pictures at both its ends are there.
static struct frame_range join_earlier_frames(const pose_file *p) {
    const options *o = p->names->options;
    struct frame_range own = p->names->frames;
    transforms old;
    json_t *staging = NULL;
    failure why;
    if (transforms_read(&old, p->path, (fallback_size){0}, &why) && camera_file_staging(o, &staging, &why)) {
        uint32_t end = old.first_frame + old.count / max_u32(o->shot.views.count, 1);
        if (old.has_times && json_equal(old.staging, staging) &&
            memcmp(old.cameras->intrinsics_size, o->shot.size, sizeof o->shot.size) == 0 &&
            has_picture(p, old.first_frame) && has_picture(p, end - 1)) {
            end = max_u32(end, own.first + own.count);
            own.first = min_u32(own.first, old.first_frame);
            own.count = end - own.first;
        }
    }
    json_decref(staging);
    transforms_free(&old);
    return own;
}

static bool write_frames(pose_file *p, shot *s, failure *why) {
    const options *o = p->names->options;
    transforms t;
    transforms_extras extras = {json_object(), json_object(), p->names->is_film ? NULL : name_files, p};
    bool ok = camera_file_record(&t, o, s, p->frames, why) &&
              (describe_scene(p->names, s, extras.keys, extras.own_keys) || FAIL(why, "out of memory"));
    interrupts_hold();
    ok = ok && transforms_write(&t, p->path, extras, why);
    interrupts_release();
    json_decref(extras.keys);
    json_decref(extras.own_keys);
    transforms_free(&t);
    return ok;
}

static bool locate(pose_file *p, const naming *names, uint32_t first, failure *why) {
    *p = (pose_file){names, first,
                     .frames = pose_file_comes_first(names) ? options_whole_sequence(names->options)
                                                            : names->frames};
    return naming_poses(names, first, p->path, why) &&
           (path_resolve_folder(p->path, p->folder) ||
            FAIL(why, "cannot write %s: its folder cannot be found", p->path));
}

// Fails if the frame has a file already.
static bool check_undrawn(const pose_file *p, uint32_t index, failure *why) {
    char path[PATH_MAX];
    for (uint32_t file = 0; file < p->names->files.count; file++)
        if (path_of_frame(p, index, file, path, why) && access(path, F_OK) == 0)
            return FAIL(why,
                        "cannot keep %s: %s has another camera, size or time for it; give the flags that "
                        "drew it, or drop --skip-existing",
                        path, p->path);
    return true;
}

bool pose_file_check_kept(const naming *names, uint32_t first, shot *s, failure *why) {
    pose_file p;
    transforms old = {0}, now = {0};
    bool ok = locate(&p, names, first, why);
    if (ok && names->options->skip_existing && !names->is_film &&
        transforms_read(&old, p.path, (fallback_size){0}, &(failure){0}))
        ok = camera_file_record(&now, names->options, s, p.frames, why);
    for (uint32_t i = 0; ok && i < now.count; i++)
        ok = !transforms_contradict(&old, &now, i) || check_undrawn(&p, i, why);
    transforms_free(&old);
    transforms_free(&now);
    return ok;
}

bool pose_file_comes_first(const naming *names) {
    return !names->is_film && options_whole_sequence(names->options).count > 0;
}

bool pose_file_is_done(const naming *names, uint32_t first) {
    char path[PATH_MAX];
    return names->options->skip_existing && options_whole_sequence(names->options).count > 0 &&
           naming_poses(names, first, path, &(failure){0}) && access(path, F_OK) == 0;
}

bool pose_file_write(const naming *names, uint32_t first, shot *s, failure *why) {
    pose_file p;
    if (!locate(&p, names, first, why))
        return false;
    if (names->is_film || pose_file_comes_first(names))
        return write_frames(&p, s, why);
    // The parts take turns, where the file system has locks.
    int lock = open(p.folder, O_RDONLY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    p.frames = join_earlier_frames(&p);
    bool ok = write_frames(&p, s, why);
    if (lock >= 0)
        close(lock);
    return ok;
}
