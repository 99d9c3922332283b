// The object that `render --json` prints. docs/cli.md promises its keys.
#ifndef GNOMON_CLI_JOB_JOB_REPORT_H
#define GNOMON_CLI_JOB_JOB_REPORT_H

#include "cli/job/journal.h"

// Each is null or false only if memory runs out.
json_t *job_report_create(word_list scenes);
bool job_report_add_message(json_t *report, uint32_t scene, message_kind kind, const char *message);
bool job_report_set_device(json_t *report, const char *name);

// Adds the outputs and each file's status to the journal's report, and prints it.
bool job_report_print(journal *j, bool is_interrupted);

#endif
