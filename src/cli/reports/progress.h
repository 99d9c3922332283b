// A progress bar on standard error, shown only on a terminal, or lines for a log.
#ifndef GNOMON_CLI_REPORTS_PROGRESS_H
#define GNOMON_CLI_REPORTS_PROGRESS_H

#include "base/failure.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    uint32_t done, total;
    double start, drawn; // In seconds.
    bool is_watched;     // Standard error is a terminal that is free for the bar. It may become so later.
    bool is_shown;
    double logged; // The share that the last line of a log gave.
} progress;

// One step alone gets no bar unless it is slow.
progress progress_begin(uint32_t total, bool is_watched);
void progress_step(progress *p);

// Shows the share of the current step that is done.
void progress_within_step(progress *p, double share);

// For a log, such as a cluster's, which cannot show a bar. It gives a line if a minute has passed and another
// twentieth of the whole is done.
bool progress_log_line(progress *p, double share, double now, failure *line);

// Clears the bar's line.
void progress_end(const progress *p);

#endif
