// All that decides a picture, beside the scene. The command fills it from flags, and the viewer edits it.
#ifndef GNOMON_HOST_SETTINGS_H
#define GNOMON_HOST_SETTINGS_H

#include "host/times.h"

#include <gnomon/render.h>

#define WIDEST_EXPOSURE 100 // In EV100, either way from 0.
#define WIDEST_SUN_ANGLE 90
#define FARTHEST 1e10 // The largest coordinate or radius.

// Picks one of a scene's cameras, lights or animations. Zeroed, it leaves the choice open.
typedef struct selector {
    const char *word; // A number or a name, as it was typed.
    bool has_number;  // It counts where there is no word.
    uint32_t number;
} selector;

typedef struct backdrop {
    gnr_background kind;
    uint8_t color[3]; // In sRGB.
} backdrop;

typedef struct word_list {
    uint32_t count;
    const char **words;
} word_list;

// A point light.
typedef struct lamp {
    double position[3], candela;
    double range;     // It may be INFINITY.
    uint8_t color[3]; // In sRGB.
} lamp;

typedef struct lamp_list {
    uint32_t count;
    lamp *lamps;
} lamp_list;

typedef struct named_view {
    char name[64]; // A side's word, or the two numbers.
    double bearing[2];
    uint32_t number; // Its place in the list that was typed.
} named_view;

typedef struct view_list {
    uint32_t count;
    named_view *views;
} view_list;

// The cameras that will be drawn, where they do not come from staging.
typedef struct camera_list {
    uint32_t count;
    const gnr_camera *cameras;
    bool is_metered; // Staging meters through these, and not through its own view.
    bool seems_z_up;
} camera_list;

// A switch that may come with a number, which is otherwise NAN.
typedef struct sized_switch {
    double size;
    bool is_on;
} sized_switch;

// The kind of file that `render` writes an output to.
typedef enum file_kind {
    FILE_UNSAID, // It follows -o.
    FILE_PNG,
    FILE_PNG16,
    FILE_JPG,
    FILE_JPEG,
    FILE_WEBP,
    FILE_EXR,
    FILE_NPY,
} file_kind;

typedef struct shown_output {
    gnr_output output;
    file_kind file;
} shown_output;

#define MOST_SHOWN 32

// It is never empty, and is in the order that was typed. An output may come again, for another kind of file.
typedef struct shown_list {
    uint32_t count;
    shown_output items[MOST_SHOWN];
} shown_list;

// Angles are in degrees, so that a command line gives them exactly. A number that is not set is NAN. Strings
// and lists are borrowed.
typedef struct shot_settings {
    const char *asset_root, *models;
    bool strict;
    uint32_t town_scale;
    double shift[3];
    selector variant;
    word_list hidden, glass;
    bool skips_unknown_names;

    uint32_t size[2], samples;
    gnr_tracer tracer;
    gnr_visibility visibility;
    bool light_lists, culling;
    uint32_t memory;       // In MiB, or 0.
    uint32_t threads;      // 0 uses one per core.
    uint64_t memory_limit; // A batch sets it, as in gnr_load_desc.

    double exposure, brighten, key, ambient;
    gnr_tonemap tonemap;
    shown_list shown; // The viewer has only one.
    selector shown_light;
    bool counts_glass;
    backdrop background;

    selector camera;
    double eye[3], target[3], fov;
    view_list views; // A shot takes the first.
    double margin;
    sized_switch ortho; // Its size is the view's height.
    bool studio;
    uint32_t sphere_views; // The number of views on a sphere, or 0.
    camera_list listed;

    gnr_shadows shadows;
    double sun[2], turn_sun[2], sun_angle, light_radius;
    const char *sky_name; // A file, a built-in sky, or null.
    gnr_sky *sky;         // It is loaded once, by shot_load_sky, for all the scenes.
    double turn_sky;
    uint32_t penumbra_rays, sky_rays;
    lamp_list lamps;
    word_list no_shadow;
    gnr_ground ground;

    double place[2], north;
    const char *zone_name;
    word_list at;
    time_zone zone;  // As `zone_name` was opened.
    time_list times; // As `at` was read.
    moment when;     // That of this picture, if there are any.

    selector animation;
    double time;
} shot_settings;

static inline selector select_number(uint32_t number) {
    return (selector){.has_number = true, .number = number};
}

// All the outputs of a list, joined by |.
static inline uint32_t shown_outputs(const shown_list *list) {
    uint32_t outputs = 0;
    for (uint32_t i = 0; i < list->count; i++)
        outputs |= list->items[i].output;
    return outputs;
}

#endif
