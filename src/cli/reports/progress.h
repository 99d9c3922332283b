// A progress bar on standard error, shown only on a terminal.
#ifndef GNOMON_CLI_REPORTS_PROGRESS_H
#define GNOMON_CLI_REPORTS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    uint32_t done, total;
    double start, drawn; // In seconds.
    bool is_watched;     // Standard error is a terminal.
    bool is_shown;
} progress;

// One step alone gets no bar unless it is slow.
progress progress_begin(uint32_t total);
void progress_step(progress *p);

// Shows the share of the current step that is done. It serves as gnr_frame_desc's `progress`.
bool progress_within_step(void *bar, double share);

// Clears the bar's line.
void progress_end(const progress *p);

#endif
