// Finds the flags that change nothing in a study. They are no error, since a script may give the same flags
// to every measure, but whoever typed one may believe that it counted.
#ifndef GNOMON_CLI_STUDY_IDLE_FLAGS_H
#define GNOMON_CLI_STUDY_IDLE_FLAGS_H

#include "cli/study/outputs.h"

// Prints a note for each group of them on standard error.
void idle_flags_note(const options *o, const output_list *outputs);

#endif
