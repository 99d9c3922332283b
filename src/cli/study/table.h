// A study's results as CSV, written a run at a time. The file appears whole or not at all.
#ifndef GNOMON_CLI_STUDY_TABLE_H
#define GNOMON_CLI_STUDY_TABLE_H

#include "cli/study/run.h"

typedef struct table table;

// All that is pointed to must outlive the table.
typedef struct table_desc {
    const char *path;
    const column_list *columns;
    const gnr_sensors_info *sensors;
    bool is_z_up;
    uint32_t threads; // 0 uses one per core.
} table_desc;

// Until it is committed or destroyed, a signal removes the unfinished file.
table *table_create(const table_desc *desc, failure *why);

bool table_add(table *t, const sensor_run *run, failure *why);
bool table_commit(table *t, failure *why);

// Discards a table that was not committed. Null is ignored.
void table_destroy(table *t);

#endif
