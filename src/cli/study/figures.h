// The figures among a study's outputs, and what their legends say.
#ifndef GNOMON_CLI_STUDY_FIGURES_H
#define GNOMON_CLI_STUDY_FIGURES_H

#include "cli/study/job.h"

typedef struct figure_list {
    uint32_t count;
    struct listed_figure *figures;
    shot_settings settings;
} figure_list;

// The job's site must be loaded. Call figures_free whether or not this succeeds.
bool figures_create(figure_list *list, const study_job *j, failure *why);
void figures_free(figure_list *list);

void figures_take(const figure_list *list, const sensor_run *run);
bool figures_write(const figure_list *list, gnr_device *device, failure *why);

#endif
