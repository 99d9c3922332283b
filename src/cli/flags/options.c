#include "cli/flags/options.h"

#include "base/integers.h"
#include "base/path.h"
#include "cli/flags/values.h"
#include "host/device.h"
#include "host/names.h"
#include "host/shot.h"
#include "host/suggestion.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

// Until the command is known, every flag is set. Then the command's own are set again, since commands may
// give one field different defaults.
static bool set_defaults(options *o, failure *why) {
    for (const flag *f = flags; f->name; f++) {
        if (o->command != COMMAND_NONE && !flag_applies(f, o->command))
            continue;
        memcpy((char *)o + f->offset, (double[]){NAN, NAN, NAN},
               (size_t)flag_number_count(f) * sizeof(double));
        if (f->preset && !value_parse(f, f->preset, o, why))
            return false;
    }
    return true;
}

static bool parse_command(options *o, const char *word, failure *why) {
    if (strcasecmp(word, "help") == 0) {
        o->help = true;
        return true;
    }
    suggestion meant = {.typed = word};
    for (int c = COMMAND_RENDER; c < COMMAND_COUNT; c++) {
        if (strcasecmp(word, command_texts[c].name) == 0) {
            o->command = (command)c;
            return set_defaults(o, why);
        }
        suggestion_consider(&meant, command_texts[c].name);
    }
    if (meant.best)
        return FAIL(why, "unknown command '%s'; did you mean '%s'?", word, meant.best);
    if (strchr(word, '.'))
        return FAIL(why, "unknown command '%s'; to draw a file, put 'render' before it", word);
    return FAIL(why, "unknown command '%s'; see 'gnomon --help'", word);
}

// `word` is as typed, up to any value: "--size" or "-o".
static const flag *find_flag(command c, const char *word, failure *why) {
    bool is_long = word[1] == '-', elsewhere = false;
    suggestion meant = {.typed = word + 1 + is_long};
    for (const flag *f = flags; f->name; f++) {
        bool named =
            is_long ? strcasecmp(meant.typed, f->name) == 0 : word[1] == f->letter && word[2] == '\0';
        if (named && flag_applies(f, c))
            return f;
        elsewhere |= named;
        if (flag_applies(f, c))
            suggestion_consider(&meant, f->name);
    }
    if (elsewhere && c == COMMAND_NONE)
        failure_set(why, "%s comes after a command; see 'gnomon --help'", word);
    else if (elsewhere)
        failure_set(why, "'%s' does not take %s", command_texts[c].name, word);
    else if (meant.best)
        failure_set(why, "unknown flag %s; did you mean --%s?", word, meant.best);
    else
        failure_set(why, "unknown flag %s; see 'gnomon %s%s--help'", word, command_texts[c].name,
                    c ? " " : "");
    return NULL;
}

// Moves `at` past a value that is a word of its own.
static bool parse_flag(options *o, int count, const char *const *arguments, int *at, failure *why) {
    const char *argument = arguments[*at];
    int length = (int)strcspn(argument, "=");
    char word[64] = "";
    snprintf(word, sizeof word, "%.*s", length, argument);
    const flag *f = find_flag(o->command, word, why);
    if (!f)
        return false;
    const char *value = argument[length] ? argument + length + 1 : NULL;
    if (!value && f->kind == FLAG_SIZED) {
        if (*at + 1 < count && value_is_number(f, arguments[*at + 1]))
            value = arguments[++*at];
    } else if (!value && f->kind != FLAG_SWITCH) {
        if (*at + 1 == count || strncmp(arguments[*at + 1], "--", 2) == 0)
            return FAIL(why, "%s needs a value: %s", word, flag_value_text(f));
        value = arguments[++*at];
    }
    return value_parse(f, value, o, why) && word_list_add(&o->typed_flags, f->name, why);
}

// A reference scene goes by its name in any letter case, unless a file is spelt so.
static const char *scene_named(const char *word) {
    const char *reference = shot_find_reference(word);
    struct stat status;
    return reference && (stat(word, &status) != 0 || S_ISDIR(status.st_mode)) ? reference : word;
}

static bool check_operands(const options *o, failure *why) {
    const command_text *text = &command_texts[o->command];
    if (o->command == COMMAND_NONE)
        return FAIL(why, "no command given; try 'gnomon render SCENE', or see 'gnomon --help'");
    if (!*text->operands)
        return o->scenes.count == 0 || FAIL(why, "'%s' does not take '%s'", text->name, o->scenes.words[0]);
    if (o->scenes.count == 0)
        return FAIL(why, "'%s' needs a scene: a .gltf or .glb file, or a reference scene's name", text->name);
    if (o->scenes.count > 1 && !strstr(text->operands, "..."))
        return FAIL(why, "'%s' takes one scene, not %u", text->name, o->scenes.count);
    return true;
}

// A command draws on one device.
static bool check_one_device(const options *o, failure *why) {
    const char *vulkan_flag = NULL;
    bool needs_cpu = false;
    for (uint32_t i = 0; i < options_count_combinations(o); i++) {
        shot_settings settings = options_combination(o, i);
        vulkan_flag = vulkan_flag ? vulkan_flag : device_vulkan_flag(&settings);
        needs_cpu |= settings.tracer == GNR_TRACER_EMBREE;
    }
    return !(needs_cpu && vulkan_flag) ||
           FAIL(why, "--tracer embree cannot go with %s, which needs a Vulkan device", vulkan_flag);
}

bool options_check_camera(const options *o, failure *why) {
    const shot_settings *s = &o->shot;
    bool has_eye = !isnan(s->eye[0]);
    if (shot_names_camera(s) && (has_eye || !isnan(s->target[0])))
        return FAIL(why, "--camera cannot go with --eye or --target");
    if (shot_names_camera(s) && (s->views.count > 0 || !isnan(s->margin) || s->ortho.is_on))
        return FAIL(why, "--camera cannot go with --view, --margin or --ortho, which make a new one");
    if (has_eye && s->views.count > 0)
        return FAIL(why, "--view cannot go with --eye");
    if (has_eye && !isnan(s->margin) && !s->ortho.is_on)
        return FAIL(why, "--margin cannot go with --eye, which fixes the view");
    if (!isnan(s->ortho.size) && !isnan(s->margin))
        return FAIL(why, "--margin cannot go with a height for --ortho, which fixes the scale");
    if (s->ortho.is_on && !isnan(s->fov))
        return FAIL(why, "--ortho cannot go with --fov");
    if (s->views.count > 1 && o->command != COMMAND_RENDER)
        return FAIL(why, "'%s' takes one view, not %u", command_texts[o->command].name, s->views.count);
    if (s->eye[0] == s->target[0] && s->eye[1] == s->target[1] && s->eye[2] == s->target[2])
        return FAIL(why, "--eye and --target are the same point");
    return true;
}

// `others` ends with null.
static bool check_alone(const options *o, const char *name, const char *const *others, failure *why) {
    for (; options_have_flag(o, name) && *others; others++)
        if (options_have_flag(o, *others))
            return FAIL(why, "--%s cannot go with --%s", name, *others);
    return true;
}

static bool check_many_views(const options *o, failure *why) {
    static const char *const placing[] = {"views",  "fov",  "margin", "ortho",     "target",
                                          "camera", "view", "eye",    "turntable", NULL};
    uint32_t count = o->shot.sphere_views;
    if (!check_alone(o, "cameras", placing, why) ||
        !check_alone(o, "views", (const char *const[]){"camera", "view", "eye", "turntable", NULL}, why))
        return false;
    if (o->has_z_up_cameras && !o->cameras)
        return FAIL(why, "--up goes with --cameras");
    bool names_file = o->poses && !options_ask_for_pose_folder(o);
    if (names_file && !path_has_extension(o->poses, ".json"))
        return FAIL(why, "--poses %s: its name must end in .json, or in / for a folder", o->poses);
    if (names_file && (o->scenes.count > 1 || names_ask_all_variants(&o->shot)))
        return FAIL(
            why, "--poses %s holds one scene in one variant; name a folder, ending in /, for a file of each",
            o->poses);
    if (count && options_ask_for_times(o) && o->shot.times.count != count)
        return FAIL(why, "--views has %u frames, but --at has %u times", count, o->shot.times.count);
    return !count || o->frames.first + o->frames.count <= count ||
           FAIL(why, "--frames runs past the last of --views, which is frame %u", count - 1);
}

static bool check_times(const options *o, failure *why) {
    const shot_settings *s = &o->shot;
    uint32_t count = s->times.count;
    bool has_place = !isnan(s->place[0]);
    if (o->command == COMMAND_SUN && (!has_place || count == 0))
        return FAIL(why, "'sun' needs --place LAT,LON and --at TIME");
    if (count == 0)
        return o->command == COMMAND_STUDY || (!has_place && !s->zone_name) ||
               FAIL(why, "%s goes with --at TIME", has_place ? "--place" : "--zone");
    if (!has_place)
        return FAIL(why, "--at goes with --place LAT,LON");
    if (!isnan(s->sun[0]) || !isnan(s->turn_sun[0]))
        return FAIL(why,
                    "--at cannot go with --sun or --turn-sun, since the place and the time give the sun");
    if (count > 1 && o->command == COMMAND_BENCH)
        return FAIL(why, "'bench' takes one time, not %u", count);
    if (count > 1 && o->turntable && o->turntable != count)
        return FAIL(why, "--turntable has %u frames, but --at has %u times", o->turntable, count);
    if (count > 1 && o->frames.first + o->frames.count > count)
        return FAIL(why, "--frames runs past the last time of --at, which is frame %u", count - 1);
    return true;
}

static bool check_shown(const options *o, failure *why) {
    const shown_list *list = &o->shot.shown;
    if (list->count > 1 && o->command == COMMAND_VIEW)
        return FAIL(why, "'view' shows one output, not %u", list->count);
    for (uint32_t i = 0; i < list->count && o->command != COMMAND_RENDER; i++)
        if (list->items[i].file != FILE_UNSAID)
            return FAIL(why, "only 'render' takes a format in --show, such as .%s",
                        choice_name(&file_choice, list->items[i].file).text);
    return !o->shot.shown_light.word || (shown_outputs(list) & GNR_OUTPUT_LIGHT) ||
           FAIL(why, "--show-light goes with --show light");
}

static bool check_agreement(const options *o, failure *why) {
    const shot_settings *s = &o->shot;
    if (!options_check_camera(o, why) || !check_many_views(o, why) || !check_times(o, why) ||
        !check_shown(o, why))
        return false;
    if (o->turns_model && !o->turntable)
        return FAIL(why, "--turn-model goes with --turntable");
    if (names_ask_all_variants(s) && o->command != COMMAND_RENDER)
        return FAIL(why, "'%s' takes one variant; only 'render' takes --variant all",
                    command_texts[o->command].name);
    if (o->turntable && o->frames.first + o->frames.count > o->turntable)
        return FAIL(why, "--frames runs past the turntable's last frame, %u", o->turntable - 1);
    return check_one_device(o, why);
}

// --zone may come after --at, so the times are read last.
static bool read_times(shot_settings *s, zone_rules *rules, failure *why) {
    if (s->zone_name && !zone_open_by(rules, s->zone_name, &s->zone, why))
        return false;
    for (uint32_t i = 0; i < s->at.count; i++)
        if (!times_parse(&s->times, s->at.words[i], s->zone, why))
            return FAIL(why, "--at '%.200s': %s", s->at.words[i], why->message);
    if (s->times.count > 0)
        s->when = s->times.moments[0];
    return true;
}

bool options_parse(options *o, int count, const char *const *arguments, failure *why) {
    return options_parse_by(NULL, o, count, arguments, why);
}

bool options_parse_by(zone_rules *rules, options *o, int count, const char *const *arguments, failure *why) {
    *o = (options){0};
    bool ok = set_defaults(o, why), flags_ended = false;
    for (int i = 0; ok && i < count; i++) {
        const char *word = arguments[i];
        if (!flags_ended && strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!flags_ended && word[0] == '-' && word[1])
            ok = parse_flag(o, count, arguments, &i, why);
        else if (o->command == COMMAND_NONE)
            ok = parse_command(o, word, why);
        else
            ok = word_list_add(&o->scenes, scene_named(word), why);
    }
    return ok && (o->help || o->version ||
                  (check_operands(o, why) && read_times(&o->shot, rules, why) && check_agreement(o, why)));
}

void options_free(options *o) {
    free(o->scenes.words);
    free(o->typed_flags.words);
    free(o->shot.no_shadow.words);
    free(o->shot.hidden.words);
    free(o->shot.glass.words);
    free(o->shot.at.words);
    free(o->shot.times.moments);
    free(o->shot.lamps.lamps);
    free(o->shot.views.views);
    transforms_free(&o->views);
    free(o->study.outputs.words);
    free(o->study.thresholds.words);
    free(o->study.shown.words);
    free(o->study.surfaces.words);
    free(o->study.contexts.words);
    *o = (options){0};
}

bool options_have_flag(const options *o, const char *name) {
    for (uint32_t i = 0; i < o->typed_flags.count; i++)
        if (strcmp(o->typed_flags.words[i], name) == 0)
            return true;
    return false;
}

bool options_ask_for_sequence(const options *o) {
    return o->frames.count || options_ask_for_times(o) ||
           (o->cameras ? !o->views.is_still : o->turntable || o->shot.sphere_views);
}

bool options_ask_for_pose_folder(const options *o) {
    return o->poses && *o->poses && o->poses[strlen(o->poses) - 1] == '/';
}

bool options_ask_for_times(const options *o) {
    return o->shot.times.count > 1;
}

struct frame_range options_whole_sequence(const options *o) {
    if (o->cameras)
        return (struct frame_range){o->views.first_frame, o->views.count / max_u32(o->shot.views.count, 1)};
    if (o->turntable || o->shot.sphere_views)
        return (struct frame_range){0, max_u32(o->turntable, o->shot.sphere_views)};
    return (struct frame_range){0, options_ask_for_times(o) ? o->shot.times.count : o->frames.count == 0};
}

struct frame_range options_frames(const options *o) {
    return o->frames.count ? o->frames : options_whole_sequence(o);
}

uint32_t options_count_combinations(const options *o) {
    uint32_t count = 1;
    for (int a = 0; a < AXIS_COUNT; a++)
        count *= o->axes[a].count;
    return count;
}

shot_settings options_combination(const options *o, uint32_t index) {
    uint32_t values[AXIS_COUNT];
    for (int a = AXIS_COUNT - 1; a >= 0; a--) {
        values[a] = o->axes[a].values[index % o->axes[a].count];
        index /= o->axes[a].count;
    }
    shot_settings settings = o->shot;
    settings.tracer = (gnr_tracer)values[AXIS_TRACER];
    settings.visibility = (gnr_visibility)values[AXIS_VISIBILITY];
    settings.shadows = (gnr_shadows)values[AXIS_SHADOWS];
    settings.samples = values[AXIS_SAMPLES];
    settings.light_lists = values[AXIS_LIGHT_LISTS];
    settings.culling = values[AXIS_CULLING];
    return settings;
}

shot_settings options_demanding_combination(const options *o) {
    for (uint32_t i = 0; i < options_count_combinations(o); i++) {
        shot_settings settings = options_combination(o, i);
        if (device_is_constrained(&settings))
            return settings;
    }
    return options_combination(o, 0);
}

void options_set_combination(options *o, const shot_settings *settings) {
    const uint32_t values[AXIS_COUNT] = {
        [AXIS_TRACER] = settings->tracer,           [AXIS_VISIBILITY] = settings->visibility,
        [AXIS_SHADOWS] = settings->shadows,         [AXIS_SAMPLES] = settings->samples,
        [AXIS_LIGHT_LISTS] = settings->light_lists, [AXIS_CULLING] = settings->culling};
    o->shot = *settings;
    for (int a = 0; a < AXIS_COUNT; a++)
        o->axes[a] = (axis_values){1, {values[a]}};
}
