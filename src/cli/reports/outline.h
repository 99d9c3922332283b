// Prints a JSON object for a person, so that a command's two forms cannot drift apart.
#ifndef GNOMON_CLI_REPORTS_OUTLINE_H
#define GNOMON_CLI_REPORTS_OUTLINE_H

#include "base/failure.h"

#include <jansson.h>

// A line on standard output for each member, and for each member or numbered item of those. Nulls are left
// out. A null object stands for one that memory ran out for.
bool outline_print(json_t *object, failure *why);

#endif
