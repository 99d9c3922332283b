// A progress bar on standard error, shown only on a terminal.
#ifndef GNOMON_CLI_REPORTS_PROGRESS_H
#define GNOMON_CLI_REPORTS_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct progress {
    uint32_t done, total;
    double start, drawn; // In seconds.
    bool shown;
} progress;

// One step alone gets no bar.
progress progress_begin(uint32_t total);
void progress_step(progress *p);

// Clears the bar's line.
void progress_end(const progress *p);

#endif
