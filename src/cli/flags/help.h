// The table of flags, written out for a terminal, for man and for bash.
#ifndef GNOMON_CLI_FLAGS_HELP_H
#define GNOMON_CLI_FLAGS_HELP_H

#include "cli/flags/options.h"

#include <stdio.h>

// COMMAND_NONE gives the overview.
void help_print(FILE *stream, command c);

void help_print_manual(FILE *stream);
void help_print_completion(FILE *stream);

#endif
