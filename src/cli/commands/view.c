#include "cli/commands/commands.h"

#include "cli/files/naming.h"
#include "cli/flags/recite.h"
#include "host/interrupts.h"
#include "host/terminal.h"
#include "viewer/launch.h"

static options options_for(const options *given, const char **scene_name, const shot_settings *settings) {
    options o = *given;
    o.scenes = (word_list){1, scene_name};
    options_set_combination(&o, settings);
    return o;
}

static char *write_command(const void *given, const char *scene_name, const shot_settings *settings) {
    options o = options_for(given, &scene_name, settings);
    time_text when = moment_text(settings->when);
    o.shot.at = (word_list){settings->times.count > 0, (const char *[]){when.text}};
    return recite_render_command(&o);
}

static bool name_screenshot(const void *given, const char *scene_name, const shot_settings *settings,
                            char path[PATH_MAX], failure *why) {
    options o = options_for(given, &scene_name, settings);
    return naming_screenshot(&o, path, why);
}

int command_view(const options *o) {
    failure why;
    shot_settings settings = options_combination(o, 0);
    if (viewer_launch(o->scenes.words[0], o->device, &settings,
                      (viewer_hooks){write_command, name_screenshot, o, interrupts_hold, interrupts_release},
                      &why))
        return EXIT_OK;
    terminal_complain("%s", why.message);
    return EXIT_FAILED;
}
