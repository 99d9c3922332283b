// Gathers the results into Markdown tables, which are printed together at the end.
#ifndef GNOMON_BENCH_REPORT_H
#define GNOMON_BENCH_REPORT_H

#include "ledger.h"

#include <stdio.h>

typedef enum section {
    SECTION_TIMES,
    SECTION_COUNTS,
    SECTION_TREES,
    SECTION_SLOWEST,
    SECTION_COUNT,
} section;

typedef struct report {
    uint32_t slowest; // How many of each row's frames to split by call.
    FILE *streams[SECTION_COUNT];
    char *texts[SECTION_COUNT];
    size_t sizes[SECTION_COUNT];
    page *pages; // The frames of the row that is being measured.
    uint32_t page_count;
} report;

// These allocate zeroed or resized memory, or exit.
void *must_allocate(size_t count, size_t size);
void *must_resize(void *memory, size_t size);

// Returns the stream that takes the section's next line.
FILE *report_line(report *r, section s);

// Adds what the ledger has booked since it was last turned, as one frame of the row.
void report_frame(report *r);

// Ends the row, and gives its median and worst frame a line.
void report_row(report *r, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Prints the tables, and frees them.
void report_print(report *r);

#endif
