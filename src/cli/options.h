// A command line, parsed.
#ifndef GNOMON_CLI_OPTIONS_H
#define GNOMON_CLI_OPTIONS_H

#include "render/renderer.h"
#include "stage/stage.h"

#define OPTION_MAX_CHOICES 4

typedef enum command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_VIEW,
    COMMAND_BENCH,
    COMMAND_INFO,
    COMMAND_DEVICES,
    COMMAND_MANUAL,
    COMMAND_COMPLETION,
    COMMAND_COUNT,
} command;

// The words chosen for a flag, each as its place in the flag's list, which follows the matching enum. Only
// `bench` takes more than one.
typedef struct choices {
    uint32_t count;
    uint32_t values[OPTION_MAX_CHOICES];
} choices;

// The places in "on|off", and in "on|off|cascades".
enum {
    CHOICE_ON,
    CHOICE_OFF,
    CHOICE_CASCADES,
};

typedef struct backdrop {
    render_background kind;
    uint8_t color[3]; // sRGB
} backdrop;

// The flags that `bench` varies.
typedef enum axis {
    AXIS_TRACER,
    AXIS_VISIBILITY,
    AXIS_SHADOWS,
    AXIS_SAMPLES,
    AXIS_LIGHT_LISTS,
    AXIS_CULLING,
    AXIS_COUNT,
} axis;

// As a fraction, since that of NTSC has no exact decimal.
typedef struct frame_rate {
    double frames, seconds;
} frame_rate;

typedef struct word_list {
    uint32_t count;
    const char **words;
} word_list;

typedef struct lamp_list {
    uint32_t count;
    stage_lamp *lamps;
} lamp_list;

// In the units that they are typed in. A flag that has no default and was not given is null, NAN, or a count
// of 0. Strings point into the arguments, or are static.
typedef struct options {
    command command;
    word_list scenes;
    bool help, version, json;

    const char *output;
    uint32_t size[2];
    double exposure, key, ambient;
    choices tonemap, show;
    const char *show_light;
    backdrop background;

    const char *camera;
    double eye[3], target[3], fov;

    double sun[2], turn_sun[2], sun_angle, light_radius;
    uint32_t penumbra_rays;
    lamp_list lamps;
    word_list no_shadow;
    choices ground;

    const char *animation;
    double time;
    frame_rate fps;
    struct frame_range {
        uint32_t first, count;
    } frames;
    uint32_t turntable;
    bool skip_existing;

    const char *asset_root, *models;
    bool strict;
    choices town_scale;
    double shift[3];

    const char *device;
    choices axes[AXIS_COUNT];

    uint32_t bench_frames, warmup;
    const char *compare;
} options;

// `arguments` leaves out the program's name. Any failure is wrong usage. Needs options_free either way.
bool options_parse(options *o, int count, const char *const *arguments, failure *why);
void options_free(options *o);

bool options_ask_for_sequence(const options *o);

#endif
