// The reverse of parsing: the `gnomon render` command that gives these options.
#ifndef GNOMON_CLI_FLAGS_RECITE_H
#define GNOMON_CLI_FLAGS_RECITE_H

#include "cli/flags/options.h"

// One line for a shell, with only the flags that differ from their defaults. Null when memory runs out. Free
// it.
char *recite_render_command(const options *o);

#endif
