// The place of a frame's number in an output's name, written as for printf: %d, %4d or %04d.
#ifndef GNOMON_CLI_FILES_PATTERN_H
#define GNOMON_CLI_FILES_PATTERN_H

#include "base/failure.h"

#include <limits.h>
#include <stdint.h>

// Fails for what looks like a pattern but would not act as one. `is_numbered` is whether the name is that of
// a sequence of pictures.
bool pattern_check(const char *name, bool is_numbered, failure *why);

bool pattern_is_in(const char *name);

// Numbers a frame, with zeros in front. A name with no pattern gets _0000 before its extension. Returns what
// snprintf does.
int pattern_fill(const char *name, uint32_t frame, char path[PATH_MAX]);

#endif
