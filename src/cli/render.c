#include "cli/commands.h"

#include "cli/batch.h"
#include "cli/film.h"
#include "cli/image.h"
#include "cli/naming.h"
#include "cli/progress.h"
#include "cli/shot.h"
#include "cli/text.h"

#include <unistd.h>

typedef struct job {
    const options *options;
    naming names;
    render_device *device; // opened once the first scene has loaded
    bool no_device;
    batch batch;
    film *film; // or null, for pictures
} job;

// A turntable holds the pose, unless an animation is named.
static bool time_runs(const options *o) {
    return o->turntable ? o->animation != NULL : o->frames.count > 0;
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
        if (!is_done(j->options, path) && (*missing)++ == 0 && !output_check(path, why))
            return false;
    }
    return true;
}

static bool draw_frame(const job *j, shot *s, renderer *r, uint32_t number, void *pixels, failure *why) {
    const options *o = j->options;
    double time =
        (isnan(o->time) ? 0 : o->time) + (time_runs(o) ? number * o->fps.seconds / o->fps.frames : 0);
    render_frame frame = shot_frame(s, o, variant_at(o, 0), time);
    if (o->turntable)
        frame.world_from_camera =
            stage_orbit(&frame.world_from_camera, s->view.pivot, 2 * PI * number / o->turntable);
    // A frame's bytes must not depend on which process draws it.
    frame.forgets_culling = true;
    frame.keeps_linear = j->batch.is_linear;
    return render_draw(r, &frame, why) &&
           (frame.keeps_linear ? render_read_linear(r, pixels, why) : render_read(r, pixels, why));
}

static bool draw_frames(job *j, uint32_t index, shot *s, uint32_t missing, failure *why) {
    const options *o = j->options;
    render_setup setup = variant_setup(o, variant_at(o, 0));
    renderer *r = render_create(j->device, &s->scene, &setup, why);
    if (!r)
        return FAIL(why, "%s: %s", o->scenes.words[index], why->message);
    progress bar = progress_begin(missing);
    bool ok = true;
    for (uint32_t number = j->names.frames.first;
         ok && number - j->names.frames.first < j->names.frames.count; number++) {
        char path[PATH_MAX];
        ok = naming_path(&j->names, index, number, path, why);
        if (!ok || is_done(o, path))
            continue;
        scene_image picture = {o->size[0], o->size[1], batch_begin_picture(&j->batch)};
        ok = (draw_frame(j, s, r, number, picture.pixels, why) ||
              FAIL(why, "%s: %s", o->scenes.words[index], why->message)) &&
             (j->film ? film_add(j->film, &picture, why) : batch_add(&j->batch, path, why));
        progress_step(&bar);
    }
    // The frames before a failure are kept.
    ok = batch_flush(&j->batch, ok ? why : &(failure){0}) && ok;
    progress_end(&bar);
    render_destroy(r);
    return ok;
}

static bool load_and_draw(job *j, uint32_t index, uint32_t missing, failure *why) {
    const options *o = j->options;
    shot s;
    if (!shot_load(&s, o->scenes.words[index], o, time_runs(o) || !isnan(o->time), why))
        return false;
    if (!j->device)
        j->device = render_open_device(o->device, why);
    j->no_device = !j->device;
    bool ok = j->device && draw_frames(j, index, &s, missing, why);
    scene_free(&s.scene);
    return ok;
}

static bool draw_film(job *j, failure *why) {
    const options *o = j->options;
    film f;
    if (!film_open(&f, o->output, o->size[0], o->size[1], o->fps, why))
        return false;
    j->film = &f;
    bool ok = load_and_draw(j, 0, j->names.frames.count, why);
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
        text_complain("kept %s%s", path,
                      j->names.frames.count > 1 && !j->names.is_film ? " and the rest" : "");
    else if (j->names.frames.count == 1 || j->names.is_film)
        text_complain("wrote %s", path);
    else
        text_complain("wrote %u frames of the sequence that starts with %s", drawn, path);
}

static bool render_scene(job *j, uint32_t index, failure *why) {
    uint32_t missing;
    if (!count_missing(j, index, &missing, why))
        return false;
    if (missing && !(j->names.is_film ? draw_film(j, why) : load_and_draw(j, index, missing, why)))
        return false;
    announce(j, index, missing);
    return true;
}

static bool prepare(job *j, failure *why) {
    const options *o = j->options;
    if (o->output && j->names.folder && !output_make_folder(o->output, why))
        return false;
    return naming_spare_inputs(&j->names, why) &&
           batch_create(&j->batch, o->size[0], o->size[1], o->output && image_holds_linear(o->output),
                        j->names.is_film ? 1 : j->names.frames.count, why);
}

int command_render(const options *o) {
    failure why;
    job j = {.options = o};
    bool usable = naming_create(&j.names, o, &why);
    if (!usable || !prepare(&j, &why)) {
        text_complain("%s", why.message);
        batch_free(&j.batch);
        naming_free(&j.names);
        return usable ? EXIT_FAILED : EXIT_USAGE;
    }
    int status = EXIT_OK;
    for (uint32_t i = 0; i < o->scenes.count && !j.no_device; i++) {
        if (!render_scene(&j, i, &why)) {
            text_complain("%s", why.message);
            status = EXIT_FAILED;
        }
    }
    if (j.device)
        render_close_device(j.device);
    batch_free(&j.batch);
    naming_free(&j.names);
    return status;
}
