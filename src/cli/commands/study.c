#include "cli/commands/commands.h"

#include "cli/reports/json.h"
#include "cli/study/report.h"
#include "host/terminal.h"

#include <unistd.h>

// The summary's file comes last, so that it marks a study that is complete.
static bool report(const study_job *j, failure *why) {
    if (*j->doubt.message)
        terminal_complain("warning: %s", j->doubt.message);
    json_t *summary = NULL;
    bool ok = true;
    for (const study_output *o = j->outputs.outputs; ok && o < j->outputs.outputs + j->outputs.count; o++) {
        if (o->kind == OUTPUT_SUMMARY) {
            summary = summary ? summary : study_report_json(j);
            ok = report_write_json(summary, o->path, why);
        }
    }
    if (ok && j->options->json) {
        summary = summary ? summary : study_report_json(j);
        ok = report_print_json(summary, why);
    } else if (ok) {
        study_report_print(j);
    }
    json_decref(summary);
    return ok;
}

// Pipelines hear nothing of success; a person is told where the results went.
static void announce(const output_list *list, const char *verb) {
    for (uint32_t i = 0; isatty(STDERR_FILENO) && i < list->count; i++)
        terminal_complain("%s %s", verb, list->outputs[i].path);
}

static bool run(study_job *j, failure *why) {
    bool is_kept = j->options->skip_existing && outputs_exist(&j->outputs);
    if (!is_kept &&
        !(outputs_prepare(&j->outputs, j->options, why) && study_job_run(j, why) && report(j, why)))
        return false;
    announce(&j->outputs, is_kept ? "kept" : "wrote");
    return true;
}

int command_study(const options *o) {
    failure why;
    study_job j;
    int status = !study_job_create(&j, o, &why) ? EXIT_USAGE : run(&j, &why) ? EXIT_OK : EXIT_FAILED;
    if (status != EXIT_OK)
        terminal_complain("%s", why.message);
    study_job_free(&j);
    return status;
}
