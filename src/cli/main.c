#include "cli/commands/commands.h"
#include "cli/flags/help.h"
#include "host/interrupts.h"
#include "host/names.h"
#include "host/process.h"
#include "host/shot.h"
#include "host/terminal.h"

#include <errno.h>
#include <string.h>

static int run(const options *o) {
    if (o->help)
        help_print(stdout, o->command);
    else if (o->version)
        puts("gnomon " GNOMON_VERSION);
    else if (o->command == COMMAND_VIEW)
        return command_view(o);
    else if (o->command == COMMAND_SUN)
        return command_sun(o);
    else if (o->command == COMMAND_STUDY)
        return command_study(o);
    else if (o->command == COMMAND_BENCH)
        return command_bench(o);
    else if (o->command == COMMAND_INFO)
        return command_info(o);
    else if (o->command == COMMAND_DEVICES)
        return command_devices(o);
    else if (o->command == COMMAND_MANUAL)
        help_print_manual(stdout);
    else
        help_print_completion(stdout);
    return EXIT_OK;
}

// All the scenes of a command share one sky, and the names of their parts.
static int run_under_sky(options *o) {
    failure why;
    if (!o->help && !o->version &&
        !(names_share_among(o->scenes, &o->shot, &why) && shot_load_sky(&o->shot, &why))) {
        terminal_complain("%s", why.message);
        return EXIT_FAILED;
    }
    int status = run(o);
    gnr_destroy_sky(o->shot.sky);
    return status;
}

int main(int count, char **arguments) {
    if (!process_reserve_descriptors()) {
        terminal_complain("cannot open /dev/null: %s", strerror(errno));
        return EXIT_FAILED;
    }
    // A message is then one write, and those of parallel jobs do not mix.
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    interrupts_catch();
    process_quieten_drivers();

    options o;
    failure why;
    int status = EXIT_USAGE;
    if (options_parse(&o, count - 1, (const char *const *)arguments + 1, &why))
        status =
            o.command == COMMAND_RENDER && !o.help && !o.version ? command_render(&o) : run_under_sky(&o);
    else
        terminal_complain("%s", why.message);
    options_free(&o);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        terminal_complain("cannot write to standard output: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return status;
}
