#include "cli/study/job.h"

#include "base/clock.h"
#include "base/integers.h"
#include "cli/commands/commands.h"
#include "cli/reports/progress.h"
#include "cli/study/figures.h"
#include "cli/study/part_files.h"
#include "cli/study/table.h"
#include "host/device.h"
#include "host/terminal.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static bool check_flags(const options *o, failure *why) {
    if (!site_check_flags(&o->study, why))
        return false;
    if (o->skip_existing && o->json)
        return FAIL(
            why,
            "--skip-existing cannot go with --json, since a skipped study has no summary; add -o FILE.json");
    return true;
}

bool study_job_create(study_job *j, const options *o, failure *why) {
    *j = (study_job){.options = o};
    return check_flags(o, why) && columns_choose(&j->columns, &o->study, why) &&
           period_read(&j->period, o, why) && outputs_name(&j->outputs, o, &j->columns, why);
}

void study_job_free(study_job *j) {
    summary_free(&j->summary);
    site_free(&j->site);
    period_free(&j->period);
    free(j->outputs.outputs);
}

// Takes a measured run to the table, the summary and the figures, perhaps on a thread of its own.
typedef struct recorder {
    sensor_run run;
    pthread_t thread;
    bool has_thread, has_failed;
    failure why;
} recorder;

// What a job holds only while it runs.
typedef struct work {
    study_job *job;
    gnr_device *device;
    gnr_study *studies[MOST_DESIGNS];
    uint32_t sensor_count; // Of the part.
    sensor_run run;        // It is measured while the one before is recorded, if `overlaps`.
    bool overlaps;
    recorder recorder;
    doubts doubts;
    const study_output *table_output;
    table *table;
    figure_list figures;

    double clock; // When the current stage began.
    progress bar;
    double done; // The sensors that have been measured, counted once for each design.
} work;

static void end_stage(work *w, double *seconds) {
    double now = seconds_now();
    *seconds += now - w->clock;
    w->clock = now;
}

static bool open_device(work *w, failure *why) {
    w->device = command_open_device(w->job->options, why);
    if (!w->device)
        return false;
    w->job->device = device_info_of(w->device);
    device_note_unused_gpu(&w->job->device);
    return true;
}

static void choose_part(work *w) {
    study_part part = w->job->options->study.part;
    if (part.count == 0)
        part = (study_part){1, 1};
    uint64_t total = w->job->site.sensors_info.count;
    w->job->first_sensor = (uint32_t)(total * (part.number - 1) / part.count);
    w->sensor_count = (uint32_t)(total * part.number / part.count) - w->job->first_sensor;
}

static bool create_studies(work *w, failure *why) {
    const study_job *j = w->job;
    gnr_study_desc desc = period_describe_study(&j->period, j->options);
    for (uint32_t i = 0; i < j->site.design_count; i++) {
        w->studies[i] = gnr_create_study(w->device, j->site.designs[i], &desc, why->message);
        if (!w->studies[i])
            return false;
    }
    return true;
}

static bool create_table(work *w, failure *why) {
    const study_job *j = w->job;
    for (const study_output *o = j->outputs.outputs; o < j->outputs.outputs + j->outputs.count; o++) {
        if (o->kind != OUTPUT_TABLE)
            continue;
        w->table_output = o;
        w->table = table_create(&(table_desc){o->draft, &j->columns, &j->site.sensors_info,
                                              j->options->study.is_z_up, j->options->shot.threads},
                                why);
        return w->table != NULL;
    }
    return true;
}

static bool load(work *w, failure *why) {
    study_job *j = w->job;
    const options *o = j->options;
    if (!period_settle(&j->period, o, shot_printer, why) || !open_device(w, why) ||
        !site_load(&j->site, o, why))
        return false;
    choose_part(w);
    // Recording has threads of its own, which would pass the limit of --threads.
    w->overlaps = w->sensor_count > LONGEST_RUN && o->shot.threads == 0;
    uint32_t judged = j->site.sensors_info.has_areas ? 0 : j->site.design_count;
    return figures_create(&w->figures, j, why) &&
           doubts_start(&w->doubts, j->site.designs, judged, o->study.is_z_up, why) &&
           summary_create(&j->summary, &j->columns, j->site.sensors_info.surface_count, why) &&
           run_create(&w->run, &j->columns, min_u32(w->sensor_count + 1, LONGEST_RUN), why) &&
           (!w->overlaps || run_create(&w->recorder.run, &j->columns, LONGEST_RUN, why)) &&
           create_studies(w, why) && create_table(w, why);
}

static bool show_progress(void *user, double share) {
    work *w = user;
    double total = (double)w->sensor_count * w->job->site.design_count;
    double done = (w->done + share * w->run.sensors.count) / total;
    progress_within_step(&w->bar, done);
    failure line;
    if (!w->bar.is_watched && progress_log_line(&w->bar, done, seconds_now(), &line))
        terminal_complain("%s", line.message);
    return true;
}

static bool measure_run(work *w, failure *why) {
    study_job *j = w->job;
    if (!gnr_read_sensors(j->site.sensors, &w->run.sensors, why->message))
        return false;
    doubts_add(&w->doubts, &w->run.sensors);
    end_stage(w, &j->loading_seconds);
    for (uint32_t design = 0; design < j->site.design_count; design++) {
        gnr_run_desc desc = run_describe(&w->run, (comparison)design);
        desc.progress = show_progress;
        desc.user = w;
        if (!gnr_run_study(w->studies[design], &desc, why->message))
            return false;
        w->done += desc.count;
    }
    end_stage(w, &j->measuring_seconds);
    return true;
}

static bool record(work *w, const sensor_run *run, failure *why) {
    run_derive(run, w->job->period.day_count);
    figures_take(&w->figures, run);
    return summary_add(&w->job->summary, run, why) && (!w->table || table_add(w->table, run, why));
}

static void *record_aside(void *user) {
    work *w = user;
    w->recorder.has_failed = !record(w, &w->recorder.run, &w->recorder.why);
    return NULL;
}

static bool await_recorder(recorder *r, failure *why) {
    if (r->has_thread)
        pthread_join(r->thread, NULL);
    r->has_thread = false;
    return !r->has_failed || FAIL(why, "%s", r->why.message);
}

static bool record_run(work *w, failure *why) {
    recorder *r = &w->recorder;
    if (!w->overlaps)
        return record(w, &w->run, why);
    if (!await_recorder(r, why))
        return false;
    sensor_run recorded = r->run;
    r->run = w->run;
    w->run = recorded;
    r->has_thread = pthread_create(&r->thread, NULL, record_aside, w) == 0;
    return r->has_thread || record(w, &r->run, why);
}

static bool measure(work *w, failure *why) {
    study_job *j = w->job;
    bool ok = true;
    w->bar = progress_begin(1, isatty(STDERR_FILENO));
    for (uint32_t done = 0; ok && done < w->sensor_count; done += LONGEST_RUN) {
        w->run.sensors.first = j->first_sensor + done;
        w->run.sensors.count = min_u32(w->sensor_count - done, LONGEST_RUN);
        ok = measure_run(w, why) && record_run(w, why);
        end_stage(w, &j->writing_seconds);
    }
    ok = await_recorder(&w->recorder, why) && ok;
    progress_end(&w->bar);
    summary_finish(&j->summary);
    j->tracing = gnr_default_study_info();
    for (uint32_t i = 0; ok && i < j->site.design_count; i++) {
        uint64_t earlier_rays = j->tracing.rays;
        ok = gnr_get_study_info(w->studies[i], &j->tracing, why->message);
        j->tracing.rays += earlier_rays;
    }
    doubts_explain(&w->doubts, &j->summary, &j->options->study, j->tracing.direction_count, &j->doubt);
    return ok;
}

bool study_job_run(study_job *j, failure *why) {
    work w = {.job = j, .clock = seconds_now()};
    bool ok = load(&w, why);
    end_stage(&w, &j->loading_seconds);
    ok = ok && measure(&w, why) &&
         (!w.table || (table_commit(w.table, why) && part_file_publish(w.table_output, why)));
    table_destroy(w.table);
    run_free(&w.run);
    run_free(&w.recorder.run);
    for (int i = 0; i < MOST_DESIGNS; i++)
        gnr_destroy_study(w.studies[i]);
    ok = ok && figures_write(&w.figures, w.device, why);
    end_stage(&w, &j->writing_seconds);
    figures_free(&w.figures);
    gnr_close_device(w.device);
    return ok;
}
