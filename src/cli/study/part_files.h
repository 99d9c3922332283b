// Keeps the parts of a study from overwriting each other when all are given one name for an output.
#ifndef GNOMON_CLI_STUDY_PART_FILES_H
#define GNOMON_CLI_STUDY_PART_FILES_H

#include "cli/study/outputs.h"

// Gives an output its name, once it is complete at its `draft`. A file that had the name is kept as NAME.~1~
// or the like, with a warning, unless it holds the same part.
bool part_file_publish(const study_output *output, failure *why);

#endif
