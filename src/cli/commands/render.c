#include "cli/commands/commands.h"

#include "base/linear.h"
#include "cli/files/batch.h"
#include "cli/files/film.h"
#include "cli/files/folders.h"
#include "cli/files/naming.h"
#include "cli/files/read_ahead.h"
#include "cli/reports/progress.h"
#include "host/device.h"
#include "host/shot.h"
#include "host/terminal.h"

#include <pthread.h>
#include <unistd.h>

typedef struct job {
    const options *options;
    naming names;
    shot_settings settings; // Those of the take that is being drawn.
    gnr_device *device;     // It is opened for the first scene that has something to draw.
    failure no_device;      // Why it did not open, or empty.
    bool has_told_device;   // The user has heard of that failure, or of a GPU that goes unused.
    uint32_t threads;       // Those that draw and compress, or 0.
    read_ahead ahead;
    uint32_t ahead_index; // Of the first take of the load that `ahead` is for.
    uint32_t load_index;  // The same for the load whose takes are being drawn.
    shot loaded;
    gnr_renderer *renderer; // It holds `loaded`, and is null until a take needs that.
    batch batch;
    film *film; // It is null for pictures.
    progress bar;
} job;

// A turntable holds the pose, unless an animation is named.
static bool time_runs(const options *o) {
    return o->turntable ? o->shot.animation.word != NULL : o->frames.count > 0;
}

static const char *scene_of(const job *j, uint32_t index) {
    return j->options->scenes.words[j->names.takes.takes[index].scene];
}

static bool is_done(const options *o, const char *path) {
    return o->skip_existing && access(path, F_OK) == 0;
}

// Counts the frames still to draw, and makes sure that the first can be written.
static bool count_missing(const job *j, uint32_t index, uint32_t *missing, failure *why) {
    *missing = 0;
    for (uint32_t i = 0; i < j->names.frames.count; i++) {
        char path[PATH_MAX];
        if (!naming_path(&j->names, index, j->names.frames.first + i, path, why))
            return false;
        if (!is_done(j->options, path) && (*missing)++ == 0 && !folder_takes_file(path, why))
            return false;
    }
    return true;
}

// A frame reuses no culling, since its bytes must not depend on which process draws it.
static bool draw_frame(job *j, shot *s, gnr_renderer *r, uint32_t number, void *pixels, failure *why) {
    const options *o = j->options;
    double start = isnan(j->settings.time) ? 0 : j->settings.time;
    double time = start + (time_runs(o) ? number * o->fps.seconds / o->fps.frames : 0);
    gnr_frame_desc frame = shot_frame(s, &j->settings);
    frame.keeps_floats = j->batch.format == GNR_FORMAT_FLOAT;
    frame.progress = j->bar.is_watched ? progress_within_step : NULL;
    frame.user = &j->bar;
    double turn = o->turntable ? 2 * PI * number / o->turntable : 0;
    frame.turn_model = o->turns_model ? turn : 0;
    gnr_camera camera;
    return shot_pose(s, &j->settings, time, &camera, why) &&
           (!o->turntable || o->turns_model || gnr_orbit_camera(s->scene, turn, &camera, why->message)) &&
           gnr_draw(r, &camera, &frame, why->message) &&
           gnr_read(r, j->settings.output, j->batch.format, pixels, j->batch.bytes, why->message);
}

static bool draw_frames(job *j, uint32_t index, uint32_t missing, failure *why) {
    const options *o = j->options;
    j->bar = progress_begin(missing);
    bool ok = true;
    for (uint32_t number = j->names.frames.first;
         ok && number - j->names.frames.first < j->names.frames.count; number++) {
        char path[PATH_MAX];
        ok = naming_path(&j->names, index, number, path, why);
        if (!ok || is_done(o, path))
            continue;
        void *pixels = batch_begin_picture(&j->batch);
        ok = (draw_frame(j, &j->loaded, j->renderer, number, pixels, why) ||
              FAIL(why, "%s: %s", scene_of(j, index), why->message)) &&
             (j->film ? film_add(j->film, pixels, why) : batch_add(&j->batch, path, why));
        progress_step(&j->bar);
    }
    // The frames before a failure are kept.
    ok = batch_flush(&j->batch, ok ? why : &(failure){0}) && ok;
    progress_end(&j->bar);
    return ok;
}

static shot_motion motion_of(const options *o) {
    return (shot_motion){.is_animated = time_runs(o) || !isnan(o->shot.time),
                         .is_turntable = o->turntable > 0};
}

static bool reads_ahead(const options *o) {
    return o->scenes.count > 1 && o->shot.threads != 1;
}

// Starts on the first scene after `index` that has something to draw.
static void read_next_ahead(job *j, uint32_t index) {
    const options *o = j->options;
    // A scene that was passed over has come to need drawing after all.
    if (j->ahead_index > index)
        return;
    const take_list *takes = &j->names.takes;
    for (j->ahead_index = takes_next_load(takes, index); j->ahead_index < takes->count;
         j->ahead_index = takes_next_load(takes, j->ahead_index)) {
        uint32_t missing;
        shot_settings settings = takes_settings(takes, j->ahead_index);
        if (count_missing(j, j->ahead_index, &missing, &(failure){0}) && missing > 0) {
            read_ahead_start(&j->ahead, scene_of(j, j->ahead_index), &settings, motion_of(o));
            return;
        }
    }
}

static void open_device(job *j) {
    options drawing = *j->options;
    drawing.shot.threads = j->threads;
    if (!j->device && !j->no_device.message[0])
        j->device = command_open_device(&drawing, &j->no_device);
}

static bool require_device(job *j, failure *why) {
    open_device(j);
    if (j->device && !j->has_told_device) {
        gnr_device_info info = device_info_of(j->device);
        device_note_unused_gpu(&info);
    }
    j->has_told_device = true;
    return j->device || FAIL(why, "%s", j->no_device.message);
}

typedef struct loading {
    const options *options;
    const shot_settings *settings;
    const char *name;
    shot *loaded;
    failure *why;
    bool ok;
} loading;

static void *load(void *argument) {
    loading *l = argument;
    l->ok = shot_load(l->loaded, l->name, l->settings, motion_of(l->options), l->why);
    return NULL;
}

// Starting Vulkan takes long even where it finds no GPU, so the first scene loads meanwhile, unless --threads
// limits the threads. Vulkan stays on this thread, since a thread that outlives an unloaded driver can crash
// as it ends.
static bool load_while_opening(job *j, uint32_t index, shot *s, failure *why) {
    shot_settings settings = takes_settings(&j->names.takes, index);
    loading l = {j->options, &settings, scene_of(j, index), s, why, false};
    pthread_t thread;
    if (!j->device && j->settings.threads == 0 && pthread_create(&thread, NULL, load, &l) == 0) {
        open_device(j);
        pthread_join(thread, NULL);
    } else {
        load(&l);
    }
    return l.ok;
}

static bool upload(job *j, failure *why) {
    const options *o = j->options;
    uint32_t index = j->load_index;
    // A device that cannot serve the flags is refused before a scene is read.
    if (o->device && device_is_constrained(&j->settings) && !require_device(j, why))
        return false;
    if (!(j->ahead_index == index && read_ahead_take(&j->ahead, &j->loaded)) &&
        !load_while_opening(j, index, &j->loaded, why))
        return false;
    if (!require_device(j, why))
        return false;
    if (reads_ahead(o))
        read_next_ahead(j, index);
    gnr_renderer_desc desc = shot_renderer(&j->settings);
    j->renderer = gnr_create_renderer(j->device, j->loaded.scene, &desc, why->message);
    return j->renderer || FAIL(why, "%s: %s", scene_of(j, index), why->message);
}

static bool load_and_draw(job *j, uint32_t index, uint32_t missing, failure *why) {
    return (j->renderer || upload(j, why)) && draw_frames(j, index, missing, why);
}

static bool draw_film(job *j, uint32_t index, failure *why) {
    const options *o = j->options;
    film f;
    char path[PATH_MAX];
    if (!naming_path(&j->names, index, 0, path, why) ||
        !film_open(&f, path, o->shot.size[0], o->shot.size[1], o->fps, j->threads, why))
        return false;
    j->film = &f;
    bool ok = load_and_draw(j, index, j->names.frames.count, why);
    j->film = NULL;
    if (!ok)
        film_discard(&f);
    return ok && film_commit(&f, why);
}

// Pipelines hear nothing of success; a person is told where the picture went.
static void announce(const job *j, uint32_t index, uint32_t drawn) {
    char path[PATH_MAX];
    if (!isatty(STDERR_FILENO) || !naming_path(&j->names, index, j->names.frames.first, path, &(failure){0}))
        return;
    if (drawn == 0)
        terminal_complain("kept %s%s", path,
                          j->names.frames.count > 1 && !j->names.is_film ? " and the rest" : "");
    else if (j->names.frames.count == 1 || j->names.is_film)
        terminal_complain("wrote %s", path);
    else
        terminal_complain("wrote %u frames of the sequence that starts with %s", drawn, path);
}

static bool render_take(job *j, uint32_t index, failure *why) {
    j->settings = takes_settings(&j->names.takes, index);
    uint32_t missing;
    if (!count_missing(j, index, &missing, why))
        return false;
    if (missing && !(j->names.is_film ? draw_film(j, index, why) : load_and_draw(j, index, missing, why)))
        return false;
    announce(j, index, missing);
    return true;
}

// Draws the takes that share the load that starts at `first`, up to the first failure.
static bool render_load(job *j, uint32_t first, failure *why) {
    j->load_index = first;
    bool ok = true;
    for (uint32_t i = first, end = takes_next_load(&j->names.takes, first); ok && i < end; i++)
        ok = render_take(j, i, why);
    gnr_destroy_renderer(j->renderer);
    gnr_destroy_scene(j->loaded.scene);
    j->renderer = NULL;
    j->loaded.scene = NULL;
    return ok;
}

static bool prepare(job *j, failure *why) {
    const options *o = j->options;
    if (o->output && j->names.folder && !folder_make(o->output, why))
        return false;
    return naming_spare_inputs(&j->names, why) &&
           batch_create(&j->batch, o->shot.size[0], o->shot.size[1], j->names.format,
                        j->names.is_film ? 1 : j->names.frames.count, j->threads, why);
}

int command_render(const options *o) {
    failure why;
    job j = {.options = o, .settings = options_variant(o, 0)};
    j.threads = reads_ahead(o) ? read_ahead_drawing_threads(o->shot.threads) : o->shot.threads;
    bool usable = naming_create(&j.names, o, &why);
    if (!usable || !prepare(&j, &why)) {
        terminal_complain("%s", why.message);
        batch_free(&j.batch);
        naming_free(&j.names);
        return usable ? EXIT_FAILED : EXIT_USAGE;
    }
    int status = EXIT_OK;
    for (uint32_t i = 0; i < j.names.takes.count && (j.device || !j.has_told_device);
         i = takes_next_load(&j.names.takes, i)) {
        if (!render_load(&j, i, &why)) {
            terminal_complain("%s", why.message);
            status = EXIT_FAILED;
        }
        // Its outputs may have appeared meanwhile, or have turned out not to be writable.
        if (j.ahead_index == i)
            read_ahead_drop(&j.ahead);
    }
    gnr_close_device(j.device);
    batch_free(&j.batch);
    naming_free(&j.names);
    return status;
}
