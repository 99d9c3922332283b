// The reverse of parsing: the `gnomon render` command that gives these options.
#ifndef GNOMON_CLI_FLAGS_RECITE_H
#define GNOMON_CLI_FLAGS_RECITE_H

#include "cli/flags/flags.h"

// One line for a shell, with only the flags that differ from their defaults. Null when memory runs out. Free
// it.
char *recite_render_command(const options *o);

#define LONGEST_VALUE 1024

// The value of a flag, or null if it has none. One that is repeated has a value at each `index`.
const char *recite_value(const flag *f, const options *o, uint32_t index, char text[LONGEST_VALUE]);

#endif
