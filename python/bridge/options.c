// The command's flags, and what they ask for.
#include "private/objects.h"

#include "cli/flags/flags.h"
#include "cli/flags/sequence.h"
#include "cli/poses/camera_file.h"
#include "host/device.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

bool gnp_get_flag(const char *command_name, uint32_t index, gnp_flag *info) {
    int c = COMMAND_COUNT - 1;
    while (c > COMMAND_NONE && strcmp(command_texts[c].name, command_name) != 0)
        c--;
    for (const flag *f = flags; f->name; f++) {
        if (!flag_applies(f, (command)c) || index-- > 0)
            continue;
        *info = (gnp_flag){.name = f->name,
                           .value = flag_value_text(f),
                           .words = f->choice ? f->choice->words : NULL,
                           .is_switch = f->kind == FLAG_SWITCH || f->kind == FLAG_SIZED,
                           .repeats = f->kind == FLAG_WORDS || f->kind == FLAG_FILES};
        return true;
    }
    return false;
}

uint32_t gnp_find_output(const char *word) {
    int place = choice_find(&output_choice, word, strlen(word));
    return place < 0 ? 0 : output_choice.values[place];
}

// The parser reads numbers as the C locale does, and a Python program may have chosen another.
static bool parse_in_c_locale(options *o, const char *const *words, uint32_t count, zone_rules *rules,
                              failure *why) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return FAIL(why, "out of memory");
    locale_t previous = uselocale(plain);
    bool ok = options_parse_by(rules, o, (int)count, words, why) && (o->help || camera_file_adopt(o, why));
    uselocale(previous);
    freelocale(plain);
    return ok;
}

gnp_options *gnp_parse(const char *const *words, uint32_t count, zone_rules *zone_offset, char *error) {
    failure *why = (failure *)error;
    gnp_options *parsed = calloc(1, sizeof *parsed);
    if (!(parsed || FAIL(why, "out of memory")) ||
        !parse_in_c_locale(&parsed->o, words, count, zone_offset, why)) {
        gnp_destroy_options(parsed);
        return NULL;
    }
    parsed->settings = options_combination(&parsed->o, 0);
    return parsed;
}

void gnp_destroy_options(gnp_options *parsed) {
    if (parsed)
        options_free(&parsed->o);
    free(parsed);
}

void gnp_get_plan(const gnp_options *parsed, gnp_plan *plan) {
    const options *o = &parsed->o;
    const shot_settings *settings = &parsed->settings;
    struct frame_range frames = options_frames(o);
    *plan = (gnp_plan){.device = device_describe_need(o->device, settings),
                       .renderer = shot_renderer(settings),
                       .sky = shot_sky_source(settings),
                       .view_count = settings->views.count > 0 ? settings->views.count : 1,
                       .first_frame = frames.first,
                       .frame_count = frames.count,
                       .time_count = settings->times.count,
                       .is_sequence = options_ask_for_sequence(o),
                       .moves_only_camera = sequence_moves_only_camera(o)};
}

void gnp_get_times(const gnp_options *parsed, double *times, int32_t *offsets) {
    const time_list *list = &parsed->settings.times;
    for (uint32_t i = 0; i < list->count; i++) {
        times[i] = list->moments[i].time;
        offsets[i] = list->moments[i].offset;
    }
}

bool gnp_check_device(const gnp_options *parsed, const gnr_device *device, char *error) {
    return device_check(device, &parsed->settings, (failure *)error);
}
