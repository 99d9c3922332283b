#include "cli/commands/commands.h"

#include "cli/reports/json.h"
#include "cli/study/idle_flags.h"
#include "cli/study/part_files.h"
#include "cli/study/report.h"
#include "host/interrupts.h"
#include "host/terminal.h"

#include <unistd.h>

// --json prints one object, even if a signal comes as the study ends.
typedef struct printer {
    const options *options;
    bool has_printed; // The lock of standard output guards it.
} printer;

// It takes the report over.
static bool print_once(printer *p, json_t *report, failure *why) {
    flockfile(stdout);
    bool ok = p->has_printed || report_print_json(report, why);
    p->has_printed = ok;
    fflush(stdout);
    funlockfile(stdout);
    json_decref(report);
    return ok;
}

static void report_interruption(void *user) {
    printer *p = user;
    print_once(p, study_report_unfinished(p->options, NULL), &(failure){0});
}

static void report_failure(printer *p, const failure *why) {
    // A signal removes the unfinished table, and the failure that follows is no news.
    interrupts_hold();
    interrupts_release();
    terminal_complain("%s", why->message);
    if (p->options->json)
        print_once(p, study_report_unfinished(p->options, why->message), &(failure){0});
}

// The summary's file comes last, so that it marks a study that is complete.
static bool report(const study_job *j, printer *p, failure *why) {
    if (*j->doubt.message)
        terminal_complain("warning: %s", j->doubt.message);
    json_t *summary = NULL;
    bool ok = true;
    for (const study_output *o = j->outputs.outputs; ok && o < j->outputs.outputs + j->outputs.count; o++) {
        if (o->kind == OUTPUT_SUMMARY) {
            summary = summary ? summary : study_report_json(j);
            ok = report_write_json(summary, o->draft, why) && part_file_publish(o, why);
        }
    }
    if (ok && j->options->json)
        return print_once(p, summary ? summary : study_report_json(j), why);
    if (ok)
        study_report_print(j);
    json_decref(summary);
    return ok;
}

// Pipelines hear nothing of success; a person is told where the results went.
static void announce(const output_list *list, const char *verb) {
    for (uint32_t i = 0; isatty(STDERR_FILENO) && i < list->count; i++)
        terminal_complain("%s %s", verb, list->outputs[i].path);
}

static int run(study_job *j) {
    const options *o = j->options;
    failure why;
    printer p = {.options = o};
    if (o->json)
        interrupts_set_last_words(report_interruption, &p);
    idle_flags_note(o, &j->outputs);
    bool is_kept = o->skip_existing && outputs_exist(&j->outputs);
    bool ok =
        is_kept || (outputs_prepare(&j->outputs, o, &why) && study_job_run(j, &why) && report(j, &p, &why));
    if (ok)
        announce(&j->outputs, is_kept ? "kept" : "wrote");
    else
        report_failure(&p, &why);
    interrupts_drop_last_words();
    return ok ? EXIT_OK : EXIT_FAILED;
}

int command_study(const options *o) {
    failure why;
    study_job j;
    int status = EXIT_USAGE;
    if (study_job_create(&j, o, &why))
        status = run(&j);
    else
        terminal_complain("%s", why.message);
    study_job_free(&j);
    return status;
}
