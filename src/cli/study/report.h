// A finished study's summary, for programs and for people.
#ifndef GNOMON_CLI_STUDY_REPORT_H
#define GNOMON_CLI_STUDY_REPORT_H

#include "cli/study/job.h"

#include <jansson.h>

// It is null if memory runs out.
json_t *study_report_json(const study_job *j);

// The same keys for a study that failed, or that a signal ended if `cause` is null. It reads only the flags,
// so the study may still be running.
json_t *study_report_unfinished(const options *o, const char *cause);

// Prints a few short tables on standard output.
void study_report_print(const study_job *j);

#endif
