#include "studies.h"

#include "private/objects.h"

#include "cli/study/doubts.h"
#include "cli/study/period.h"
#include "cli/study/run.h"
#include "cli/study/site.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct gnp_study {
    const options *o;
    column_list columns;
    period period;
    site_loader loader;
    failure doubt;
};

gnp_study *gnp_create_study(const gnp_options *parsed, char *error) {
    failure *why = (failure *)error;
    const options *o = &parsed->o;
    gnp_study *s = calloc(1, sizeof *s);
    if ((s || FAIL(why, "out of memory")) && site_check_flags(&o->study, why) &&
        columns_choose(&s->columns, &o->study, why) && period_read(&s->period, o, why)) {
        s->o = o;
        return s;
    }
    free(s);
    return NULL;
}

void gnp_destroy_study(gnp_study *planned) {
    if (planned)
        period_free(&planned->period);
    free(planned);
}

const char *gnp_get_column(const gnp_study *planned, uint32_t index) {
    return index < planned->columns.count ? planned->columns.columns[index].name : NULL;
}

bool gnp_start_study(gnp_study *planned, void (*hear)(void *user, bool is_warning, const char *message),
                     char *error) {
    failure *why = (failure *)error;
    shot_listener listener = {hear, NULL};
    return period_settle(&planned->period, planned->o, listener, why) &&
           site_start_loader(&planned->loader, planned->o, listener, why);
}

gnr_scene *gnp_load_study_file(const gnp_study *planned, const char *path, char *error) {
    return site_load_file(&planned->loader, path, false, (failure *)error);
}

gnr_sensors *gnp_open_sensors(const gnp_study *planned, gnr_scene *scene, char *error) {
    return site_open_sensors(planned->o, scene, (failure *)error);
}

static bool find_doubt(gnp_study *planned, gnr_scene *const *scenes, uint32_t scene_count,
                       const sensor_run *results, uint32_t direction_count, failure *why) {
    const study_options *o = &planned->o->study;
    uint32_t count = results->sensors.count;
    tally tallies[sizeof planned->columns.columns / sizeof *planned->columns.columns] = {0};
    for (uint32_t c = 0; c < planned->columns.count; c++) {
        const float *values = run_column(results, &planned->columns.columns[c]);
        for (uint32_t i = 0; i < count; i++)
            tallies[c].most = fmaxf(tallies[c].most, values[i]);
    }
    doubts d;
    if (!doubts_start(&d, scenes, o->points ? scene_count : 0, o->is_z_up, why))
        return false;
    doubts_add(&d, &results->sensors);
    summary all = {.columns = &planned->columns, .overall = {.sensor_count = count, .tallies = tallies}};
    doubts_explain(&d, &all, o, direction_count, &planned->doubt);
    return true;
}

const char *gnp_get_doubt(const gnp_study *planned) {
    return planned->doubt.message;
}

bool gnp_run_study(gnp_study *planned, gnr_device *device, gnr_scene *const *scenes, const gnr_run_desc *run,
                   float *const *arrays, char *error) {
    sensor_run results = {.sensors = {.count = run->count, .positions = (double *)run->positions}};
    gnr_study_info tracing = gnr_default_study_info();
    for (uint32_t i = 0; i < planned->columns.count; i++)
        results.values[planned->columns.columns[i].comparison][planned->columns.columns[i].quantity] =
            arrays[i];
    uint32_t design_count = planned->o->study.against ? 2 : 1;
    gnr_study_desc desc = period_describe_study(&planned->period, planned->o);
    desc.contexts = scenes + design_count;
    desc.context_count = planned->o->study.contexts.count;
    for (uint32_t design = 0; design < design_count; design++) {
        gnr_run_desc own = run_describe(&results, (comparison)design);
        own.positions = run->positions;
        own.normals = run->normals;
        own.progress = run->progress;
        own.user = run->user;
        gnr_study *study = gnr_create_study(device, scenes[design], &desc, error);
        bool ok = study && gnr_run_study(study, &own, error) && gnr_get_study_info(study, &tracing, error);
        gnr_destroy_study(study);
        if (!ok)
            return false;
    }
    run_derive(&results, planned->period.day_count);
    return run->count == 0 || find_doubt(planned, scenes, design_count + desc.context_count, &results,
                                         tracing.direction_count, (failure *)error);
}

bool gnp_find_suns(const gnp_options *parsed, double *angles, char *error) {
    const shot_settings *settings = &parsed->settings;
    gnr_sun_info sun = gnr_default_sun_info();
    for (size_t i = 0; i < settings->times.count; i++) {
        if (!gnr_find_sun(settings->place, settings->times.moments[i].time, &sun, error))
            return false;
        memcpy(angles + 3 * i, (double[]){sun.azimuth, sun.elevation, sun.true_elevation}, sizeof(double[3]));
    }
    return true;
}

double gnp_get_north(const gnp_options *parsed) {
    return parsed->settings.north;
}
