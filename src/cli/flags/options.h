// A command line, parsed.
#ifndef GNOMON_CLI_FLAGS_OPTIONS_H
#define GNOMON_CLI_FLAGS_OPTIONS_H

#include "base/failure.h"
#include "cli/poses/transforms.h"
#include "host/choices.h"
#include "host/settings.h"

typedef enum command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_VIEW,
    COMMAND_STUDY,
    COMMAND_SUN,
    COMMAND_BENCH,
    COMMAND_INFO,
    COMMAND_DEVICES,
    COMMAND_MANUAL,
    COMMAND_COMPLETION,
    COMMAND_COUNT,
} command;

// The values that `bench` is to try for one flag. Other commands take only one.
typedef struct axis_values {
    uint32_t count;
    uint32_t values[MOST_CHOICES];
} axis_values;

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

// One of the equal shares of a study's sensors.
typedef struct study_part {
    uint32_t number, count; // The number runs from 1.
} study_part;

// What only `study` takes.
typedef struct study_options {
    axis_values measures; // Each is a gnr_measure, in the order that they were typed.
    word_list outputs, thresholds;
    word_list shown; // The columns of the figures.
    double range[2];
    const char *unit; // Of length.
    study_part part;

    const char *from, *to, *weather;
    double step, albedo; // The step is in minutes.

    const char *points;
    uint32_t is_z_up;
    double spacing, plane;
    word_list surfaces;

    word_list contexts;
    const char *against;
} study_options;

// A flag that has no default and was not given is null, NAN or 0. Strings point into the arguments, or are
// static.
typedef struct options {
    command command;
    word_list scenes;
    bool help, version, json;
    const char *device;
    word_list typed_flags; // The name of each flag that was given.

    shot_settings shot; // Those that `axes` cover are set only in the result of options_combination.
    axis_values axes[AXIS_COUNT];

    const char *output;
    double depth_scale;
    frame_rate fps;
    struct frame_range {
        uint32_t first, count;
    } frames;
    uint32_t turntable;
    bool turns_model;
    bool skip_existing;

    const char *cameras, *poses;
    uint32_t has_z_up_cameras;
    transforms views; // Those of `cameras`, once camera_file_adopt has read them.

    uint32_t bench_frames, warmup;
    const char *compare;

    study_options study;
} options;

// `arguments` leaves out the program's name. Any failure is wrong usage. Needs options_free either way.
bool options_parse(options *o, int count, const char *const *arguments, failure *why);
void options_free(options *o);

// Parses likewise, with `rules` as in zone_open_by.
bool options_parse_by(zone_rules *rules, options *o, int count, const char *const *arguments, failure *why);

// Whether a flag was given, even with its default value.
bool options_have_flag(const options *o, const char *name);

// Fails if the flags that place the camera contradict each other.
bool options_check_camera(const options *o, failure *why);

bool options_ask_for_sequence(const options *o);
bool options_ask_for_pose_folder(const options *o);

// Whether each frame of the sequence has a time of its own, from --at.
bool options_ask_for_times(const options *o);

// All the frames of each view, of which --frames may pick some. An animation has no end, and so a count of 0.
struct frame_range options_whole_sequence(const options *o);

// The frames to draw, which are number 0 alone for a still.
struct frame_range options_frames(const options *o);

// A combination takes one value from each axis. Only `bench` has more than number 0.
uint32_t options_count_combinations(const options *o);
shot_settings options_combination(const options *o, uint32_t index);

// The combination that decides the device: the first that some device cannot serve, or else number 0.
shot_settings options_demanding_combination(const options *o);

// The reverse of options_combination: makes these settings the one combination.
void options_set_combination(options *o, const shot_settings *settings);

#endif
