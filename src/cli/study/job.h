// Sees one study through: loads its site, measures its sensors a run at a time, and writes its table and its
// figures.
#ifndef GNOMON_CLI_STUDY_JOB_H
#define GNOMON_CLI_STUDY_JOB_H

#include "cli/study/doubts.h"
#include "cli/study/outputs.h"
#include "cli/study/period.h"

typedef struct study_job {
    // What is asked for.
    const options *options;
    column_list columns;
    period period;
    output_list outputs;

    // What came of it.
    site site;
    uint32_t first_sensor; // Of the part.
    summary summary;
    failure doubt; // A warning, or an empty string.
    gnr_device_info device;
    gnr_study_info tracing; // Its rays are those of both designs.
    double loading_seconds, measuring_seconds, writing_seconds;
} study_job;

// Checks the flags, and touches no file. Any failure is wrong usage. Needs study_job_free either way.
bool study_job_create(study_job *j, const options *o, failure *why);
void study_job_free(study_job *j);

bool study_job_run(study_job *j, failure *why);

#endif
