// The commands. Each reports its own failures, and returns the exit code.
#ifndef GNOMON_CLI_COMMANDS_COMMANDS_H
#define GNOMON_CLI_COMMANDS_COMMANDS_H

#include "cli/flags/options.h"

enum {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE,
};

// It loads the sky itself, so that its report covers that too.
int command_render(options *o);

int command_study(const options *o);
int command_view(const options *o);
int command_sun(const options *o);
int command_bench(const options *o);
int command_info(const options *o);
int command_devices(const options *o);

// Opens the device that --device names, or the best that can serve the flags. It prints nothing.
gnr_device *command_open_device(const options *o, failure *why);

#endif
