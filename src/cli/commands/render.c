#include "cli/commands/commands.h"

#include "base/threads.h"
#include "cli/files/batch.h"
#include "cli/files/folders.h"
#include "cli/job/load.h"
#include "cli/poses/camera_file.h"
#include "host/interrupts.h"
#include "host/names.h"
#include "host/shot.h"
#include "host/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A scene's memory is not known until it is loaded, so it is guessed from its files. Textures grow the most.
#define BYTES_PER_FILE_BYTE 64
#define BYTES_PER_REFERENCE_SCENE 2e8
#define BUDGET_PER_THREAD 2.5e8
#define SPARE_BYTES 1.25e8 // A scene that outgrows its guess by more is put off until it is alone.

typedef struct load_list {
    job *job;
    thread_plan plan;
    uint32_t count;
    struct listed_load {
        uint32_t first;  // Its first take.
        double weight;   // The bytes that it is expected to take, or 0.
        bool is_put_off; // It lacked memory, which the other loads may have held.
    } * loads;
} load_list;

static bool add_file_weight(void *total, const char *path, const char *referrer) {
    (void)referrer;
    struct stat status;
    if (stat(path, &status) == 0)
        *(double *)total += BYTES_PER_FILE_BYTE * (double)status.st_size;
    return true;
}

static double weigh_load(void *user, uint32_t index) {
    const load_list *list = user;
    const options *o = list->job->options;
    const naming *names = &list->job->names;
    if (list->plan.workers <= 2)
        return 0;
    uint32_t first = list->loads[index].first, takes = takes_next_load(&names->takes, first) - first;
    gnr_load_desc source = shot_source(o->scenes.words[names->takes.takes[first].scene], &o->shot);
    double bytes =
        batch_measure((batch_desc){o->shot.size[0], o->shot.size[1], &names->files,
                                   .frame_count = takes > names->frames.count ? takes : names->frames.count,
                                   .threads = list->plan.worker_threads});
    gnr_list_files(&source, add_file_weight, &bytes, NULL);
    list->loads[index].weight = bytes + (source.reference ? BYTES_PER_REFERENCE_SCENE : 0);
    return list->loads[index].weight;
}

// Loads that all read on every core would crowd out the driver as it starts. A heavy one has few others
// beside it, so it gets the threads of the memory that it takes.
static uint32_t count_reading_threads(const load_list *list, const struct listed_load *listed) {
    if (list->plan.worker_threads > 0 || list->plan.workers == 1)
        return list->plan.worker_threads;
    double cores = gn_thread_count(0),
           share = fmax(2 * cores / list->count, listed->weight / BUDGET_PER_THREAD);
    return (uint32_t)fmin(fmax(ceil(share), 2), cores);
}

static bool conclude(job *j, uint32_t first, load_outcome outcome, const failure *why) {
    if (outcome != LOAD_DONE)
        journal_tell(&j->journal, first, outcome == LOAD_FAILED ? MESSAGE_FAILURE : MESSAGE_JOB_FAILURE,
                     why->message);
    journal_finish_load(&j->journal, first);
    return outcome != LOAD_LACKS_DEVICE;
}

static bool run_load(void *user, uint32_t index) {
    const load_list *list = user;
    struct listed_load *listed = &list->loads[index];
    uint64_t limit = listed->weight > 0 ? (uint64_t)(listed->weight + SPARE_BYTES) : 0;
    failure why;
    load_outcome outcome = load_render(
        list->job, listed->first,
        (load_threads){count_reading_threads(list, listed), list->plan.worker_threads}, limit, &why);
    listed->is_put_off = outcome == LOAD_FAILED && list->plan.workers > 1 && strstr(why.message, " memory");
    return listed->is_put_off || conclude(list->job, listed->first, outcome, &why);
}

static void run_loads_alone(const load_list *list) {
    job *j = list->job;
    for (const struct listed_load *listed = list->loads; listed < list->loads + list->count; listed++) {
        if (!listed->is_put_off)
            continue;
        failure why;
        load_threads all = {j->options->shot.threads, j->options->shot.threads};
        device_pool_shrink(&j->devices);
        conclude(j, listed->first, load_render(j, listed->first, all, 0, &why), &why);
    }
}

static bool needs_device(const load_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        if (load_has_work(list->job, list->loads[i].first))
            return true;
    return false;
}

// Starting Vulkan takes long even where it finds no GPU, so the first scenes load meanwhile. This thread then
// joins the workers, but a lone load still gets one of its own, unless --threads limits them.
static void run_loads(load_list *list) {
    job *j = list->job;
    uint32_t threads = j->options->shot.threads;
    uint32_t helpers = list->plan.workers - (threads > 0 || list->plan.workers < list->count);
    schedule_desc desc = {list->count, BUDGET_PER_THREAD * gn_thread_count(threads), weigh_load, run_load,
                          list};
    schedule s;
    device_pool_create(&j->devices, j->options, list->plan);
    schedule_start(&s, desc, helpers > 0 && needs_device(list) ? helpers : 0);
    if (s.thread_count > 0)
        device_pool_open(&j->devices, &(failure){0});
    schedule_finish(&s);
    run_loads_alone(list);
    device_pool_free(&j->devices);
}

static bool render_job(job *j, failure *why) {
    const take_list *takes = &j->names.takes;
    load_list list = {.job = j, .loads = calloc(takes->count, sizeof *list.loads)};
    if (!list.loads)
        return FAIL(why, "out of memory");
    for (uint32_t first = 0; first < takes->count; first = takes_next_load(takes, first))
        list.loads[list.count++].first = first;
    // Only one film is open at a time.
    list.plan = thread_plan_for(j->options->shot.threads, j->names.is_film ? 1 : list.count);
    run_loads(&list);
    free(list.loads);
    return true;
}

static bool prepare(job *j, options *o, failure *why) {
    return names_share_among(o->scenes, &o->shot, why) && shot_load_sky(&o->shot, why) &&
           (!o->output || !j->names.folder || folder_make(o->output, why)) &&
           (!o->poses || folder_make_for(o->poses, why)) && naming_spare_inputs(&j->names, why) &&
           journal_add_takes(&j->journal, &j->names, why);
}

static void report_interruption(void *user) {
    journal_close(user, true);
}

int command_render(options *o) {
    failure why;
    job j = {.options = o, .has_terminal = isatty(STDERR_FILENO)};
    journal_create(&j.journal, o);
    if (o->json)
        interrupts_set_last_words(report_interruption, &j.journal);
    int status = EXIT_USAGE;
    if (!camera_file_adopt(o, &why)) {
        journal_tell(&j.journal, 0, MESSAGE_JOB_FAILURE, why.message);
        status = journal_close(&j.journal, false) ? EXIT_OK : EXIT_FAILED;
    } else if (naming_create(&j.names, o, &why)) {
        if (!prepare(&j, o, &why) || !render_job(&j, &why))
            journal_tell(&j.journal, 0, MESSAGE_JOB_FAILURE, why.message);
        status = journal_close(&j.journal, false) ? EXIT_OK : EXIT_FAILED;
    } else {
        terminal_complain("%s", why.message);
    }
    interrupts_drop_last_words();
    journal_free(&j.journal);
    naming_free(&j.names);
    gnr_destroy_sky(o->shot.sky);
    return status;
}
