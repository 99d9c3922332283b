#include "cli/job/load.h"

#include "base/integers.h"
#include "cli/files/batch.h"
#include "cli/files/depth_range.h"
#include "cli/files/film.h"
#include "cli/files/folders.h"
#include "cli/files/kept.h"
#include "cli/files/pose_file.h"
#include "cli/flags/sequence.h"
#include "cli/reports/progress.h"
#include "host/device.h"
#include "host/shot.h"
#include "host/sunlight.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct load {
    job *job;
    uint32_t first, end; // Its takes.
    const char *scene;
    load_threads threads;
    uint64_t memory_limit;
    shot shot;
    gnr_device *device;     // It is borrowed.
    gnr_renderer *renderer; // It is null until a take has something to draw.
    bool lacks_device, has_written_poses;
    shot_settings settings; // Those of the take that is being drawn.
    batch batch;
    progress bar;
} load;

// Gives a bit for each of a frame's files that is to be written.
static bool find_missing(const job *j, uint32_t index, uint32_t number, uint32_t *missing, failure *why) {
    _Static_assert(MOST_SHOWN <= 32, "each file has a bit");
    *missing = 0;
    for (uint32_t file = 0; file < j->names.files.count; file++) {
        char path[PATH_MAX];
        if (!naming_path(&j->names, index, file, number, path, why))
            return false;
        if (!j->options->skip_existing || access(path, F_OK) != 0)
            *missing |= 1u << file;
    }
    return true;
}

static bool check_kept(const job *j, uint32_t index, uint32_t number, uint32_t missing, failure *why) {
    char path[PATH_MAX];
    for (uint32_t file = 0; file < j->names.files.count; file++)
        if (!(missing >> file & 1) &&
            !(naming_path(&j->names, index, file, number, path, why) &&
              kept_check(path, &j->names.files.files[file], j->options->depth_scale, why)))
            return false;
    return true;
}

static bool check_writable(const job *j, uint32_t index, uint32_t number, uint32_t files, failure *why) {
    char path[PATH_MAX];
    for (uint32_t file = 0; file < j->names.files.count; file++)
        if ((files >> file & 1) &&
            !(naming_path(&j->names, index, file, number, path, why) && folder_takes_file(path, why)))
            return false;
    return true;
}

// Counts the frames still to draw, and makes sure that the first can be written.
static bool count_missing(const job *j, uint32_t index, uint32_t *missing, failure *why) {
    *missing = 0;
    for (uint32_t i = 0; i < j->names.frames.count; i++) {
        uint32_t number = j->names.frames.first + i, files;
        if (!find_missing(j, index, number, &files, why) || !check_kept(j, index, number, files, why) ||
            (files && (*missing)++ == 0 && !check_writable(j, index, number, files, why)))
            return false;
    }
    return true;
}

static bool owns_terminal(const load *l) {
    return l->job->has_terminal && journal_has_turn(&l->job->journal, l->first);
}

static bool show_progress(void *user, double share) {
    load *l = user;
    l->bar.is_watched = owns_terminal(l);
    progress_within_step(&l->bar, share);
    return true;
}

// A model that is turned has the depths that it has at rest from a camera that is carried around it.
static bool fit_depths(const load *l, gnr_camera camera, double turn_model, float *depths, failure *why) {
    return (turn_model == 0 || gnr_orbit_camera(l->shot.scene, turn_model, &camera, why->message)) &&
           depth_range_fit(depths, l->job->options, &l->shot.staging, &camera, why);
}

static bool read_files(const load *l, const gnr_camera *camera, double turn_model, batch_file *files,
                       failure *why) {
    const file_list *list = &l->job->names.files;
    for (uint32_t i = 0; i < list->count; i++) {
        const output_file *file = &list->files[i];
        bool is_scaled = formats_is_scaled_depth(file);
        if (*files[i].path && (!gnr_read(l->renderer, file->output, file->format, files[i].pixels,
                                         files[i].bytes, why->message) ||
                               (is_scaled && !fit_depths(l, *camera, turn_model, files[i].pixels, why))))
            return false;
    }
    return true;
}

static bool draw_frame(load *l, uint32_t number, batch_file *files, failure *why) {
    gnr_camera camera;
    gnr_frame_desc frame;
    if (!sequence_pose(l->job->options, &l->shot, &l->settings, number, &camera, &frame, why))
        return false;
    frame.keeps_floats = formats_need_floats(&l->job->names.files);
    frame.progress = l->job->has_terminal ? show_progress : NULL;
    frame.user = l;
    return gnr_draw(l->renderer, &camera, &frame, why->message) &&
           read_files(l, &camera, frame.turn_model, files, why);
}

static void note_written(void *user, uint32_t take, uint32_t frame, uint32_t file) {
    journal_add_output(user, take, (journal_output){frame, file, false});
}

static void hear(void *user, bool is_warning, const char *message) {
    const load *l = user;
    journal_tell(&l->job->journal, l->first, is_warning ? MESSAGE_WARNING : MESSAGE_NOTE, message);
}

static bool require_device(load *l, failure *why) {
    const gnr_device_info *info = device_pool_open(&l->job->devices, why);
    failure note;
    l->lacks_device = !info;
    if (!info)
        return false;
    journal_set_device(&l->job->journal, info->name);
    if (device_describe_unused_gpu(info, &note))
        journal_tell(&l->job->journal, l->first, MESSAGE_JOB_NOTE, note.message);
    return true;
}

static shot_settings settings_of_load(const load *l) {
    shot_settings settings = takes_settings(&l->job->names.takes, l->first);
    settings.threads = l->threads.reading;
    settings.memory_limit = l->memory_limit;
    // All the times share one exposure, whichever of them this process draws.
    settings.when = sunlight_highest(&settings);
    return settings;
}

static bool read_scene(load *l, failure *why) {
    shot_settings settings = settings_of_load(l);
    return shot_load_telling((shot_listener){hear, l}, &l->shot, l->scene, &settings,
                             sequence_motion(l->job->options), why);
}

static bool upload(load *l, failure *why) {
    job *j = l->job;
    const options *o = j->options;
    shot_settings settings = settings_of_load(l);
    // A device that cannot serve the flags is refused before a scene is read.
    if (o->device && device_is_constrained(&settings) && !require_device(l, why))
        return false;
    uint32_t pictures = j->names.is_film ? 1 : max_u32(j->names.frames.count, l->end - l->first);
    uint32_t writing =
        device_pool_lends_threads(&j->devices) ? j->devices.plan.device_threads : l->threads.writing;
    batch_desc files = {o->shot.size[0], o->shot.size[1], &j->names.files, o->depth_scale,
                        pictures,        writing,         note_written,    &j->journal};
    if (!batch_create(&l->batch, files, why) || !read_scene(l, why) ||
        (o->poses && !pose_file_check_kept(&j->names, l->first, &l->shot, why)) || !require_device(l, why))
        return false;
    l->device = device_pool_borrow(&j->devices, l->first);
    gnr_renderer_desc desc = shot_renderer(&settings);
    l->renderer = gnr_create_renderer(l->device, l->shot.scene, &desc, why->message);
    return l->renderer || FAIL(why, "%s: %s", l->scene, why->message);
}

static void leave_device(load *l) {
    gnr_destroy_renderer(l->renderer);
    if (l->device)
        device_pool_return(&l->job->devices, l->device);
    gnr_destroy_scene(l->shot.scene);
}

static bool check_poses_writable(const load *l, failure *why) {
    const naming *names = &l->job->names;
    char path[PATH_MAX];
    return !names->options->poses || pose_file_is_done(names, l->first) ||
           (naming_poses(names, l->first, path, why) && folder_takes_file(path, why));
}

// It needs no device if the pictures were all there.
static bool write_poses(load *l, failure *why) {
    const naming *names = &l->job->names;
    if (!names->options->poses || l->has_written_poses ||
        (!l->shot.scene && pose_file_is_done(names, l->first)))
        return true;
    l->has_written_poses = true;
    return (l->shot.scene || (read_scene(l, why) && pose_file_check_kept(names, l->first, &l->shot, why))) &&
           pose_file_write(names, l->first, &l->shot, why);
}

// `missing` has a bit for each file to write. `f` is the film that takes the frame, or null.
static bool add_frame(load *l, uint32_t index, uint32_t number, uint32_t missing, film *f, failure *why) {
    const naming *names = &l->job->names;
    batch_file *files = batch_begin_frame(&l->batch, why);
    if (!files)
        return false;
    for (uint32_t i = 0; i < names->files.count; i++) {
        files[i].path[0] = '\0';
        if ((missing >> i & 1) && !naming_path(names, index, i, number, files[i].path, why))
            return false;
    }
    bool ok = (draw_frame(l, number, files, why) || FAIL(why, "%s: %s", l->scene, why->message)) &&
              (!pose_file_comes_first(names) || write_poses(l, why)) &&
              (f ? film_add(f, files[0].pixels, why) : batch_add(&l->batch, index, number, why));
    l->bar.is_watched = owns_terminal(l);
    progress_step(&l->bar);
    return ok;
}

static bool draw_frames(load *l, uint32_t index, uint32_t missing, film *f, failure *why) {
    job *j = l->job;
    if (missing > 0 && !l->renderer && !upload(l, why))
        return false;
    l->settings = takes_settings(&j->names.takes, index);
    l->settings.threads = l->threads.reading;
    l->bar = progress_begin(missing, missing > 0 && owns_terminal(l));
    bool ok = true;
    for (uint32_t i = 0; ok && i < j->names.frames.count; i++) {
        uint32_t number = j->names.frames.first + i, files = f ? 1 : 0;
        ok = f || missing == 0 || find_missing(j, index, number, &files, why);
        for (uint32_t file = 0; ok && file < j->names.files.count; file++)
            if (!(files >> file & 1))
                journal_add_output(&j->journal, index,
                                   (journal_output){j->names.is_film ? 0 : number, file, true});
        ok = ok && (files == 0 || add_frame(l, index, number, files, f, why));
    }
    progress_end(&l->bar);
    return ok;
}

static bool draw_film(load *l, uint32_t index, failure *why) {
    job *j = l->job;
    const options *o = j->options;
    film f;
    char path[PATH_MAX];
    if (!naming_path(&j->names, index, 0, 0, path, why) ||
        !film_open(&f, path, o->shot.size[0], o->shot.size[1], o->fps, l->threads.writing, why))
        return false;
    if (!draw_frames(l, index, j->names.frames.count, &f, why)) {
        film_discard(&f);
        return false;
    }
    if (!film_commit(&f, why))
        return false;
    note_written(&j->journal, index, 0, 0);
    return true;
}

// Pipelines hear nothing of success; a person is told where the picture went.
static void announce(const load *l, uint32_t index, uint32_t drawn) {
    const naming *names = &l->job->names;
    char path[PATH_MAX];
    if (!l->job->has_terminal || !naming_path(names, index, 0, names->frames.first, path, &(failure){0}))
        return;
    bool is_one_frame = names->frames.count == 1 || names->is_film;
    const char *rest = is_one_frame && names->files.count == 1 ? "" : " and the rest";
    failure line;
    if (drawn == 0)
        failure_set(&line, "kept %s%s", path, rest);
    else if (is_one_frame)
        failure_set(&line, "wrote %s%s", path, rest);
    else
        failure_set(&line, "wrote %u frames of the sequence that starts with %s", drawn, path);
    journal_tell(&l->job->journal, l->first, MESSAGE_SUCCESS, line.message);
}

// Draws the takes up to the first failure. The last pictures are compressed once the device is free for
// another load, unless that takes the device's threads.
static bool draw_takes(load *l, failure *why) {
    uint32_t count = l->end - l->first, *missing = calloc(count, sizeof *missing);
    bool ok = (missing || FAIL(why, "out of memory")) && check_poses_writable(l, why);
    for (uint32_t i = 0; ok && i < count; i++)
        ok = count_missing(l->job, l->first + i, &missing[i], why) &&
             (l->job->names.is_film && missing[i] ? draw_film(l, l->first + i, why)
                                                  : draw_frames(l, l->first + i, missing[i], NULL, why));
    bool keeps_device = device_pool_lends_threads(&l->job->devices) || l->job->options->poses;
    if (!keeps_device)
        leave_device(l);
    // The frames before a failure are kept.
    ok = batch_flush(&l->batch, ok ? why : &(failure){0}) && ok;
    ok = ok && write_poses(l, why);
    if (keeps_device)
        leave_device(l);
    batch_free(&l->batch);
    for (uint32_t i = 0; ok && i < count; i++)
        announce(l, l->first + i, missing[i]);
    free(missing);
    return ok;
}

load_outcome load_render(job *j, uint32_t first, load_threads threads, uint64_t memory_limit, failure *why) {
    const take_list *takes = &j->names.takes;
    load l = {.job = j,
              .first = first,
              .end = takes_next_load(takes, first),
              .scene = j->options->scenes.words[takes->takes[first].scene],
              .threads = threads,
              .memory_limit = memory_limit};
    return draw_takes(&l, why) ? LOAD_DONE : l.lacks_device ? LOAD_LACKS_DEVICE : LOAD_FAILED;
}

bool load_has_work(const job *j, uint32_t first) {
    uint32_t missing = 0, end = takes_next_load(&j->names.takes, first);
    for (uint32_t i = first; missing == 0 && i < end; i++)
        if (!count_missing(j, i, &missing, &(failure){0}))
            return false;
    return missing > 0;
}
