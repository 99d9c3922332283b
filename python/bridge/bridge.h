// What the Python package needs beside render.h: the command's flags, and the way from them to a frame.
// Errors and threads are as in render.h, but `error` is never null. Nothing here prints, handles a signal,
// changes the environment or keeps global state.
#ifndef GNOMON_PYTHON_BRIDGE_H
#define GNOMON_PYTHON_BRIDGE_H

#include <gnomon/study.h>

#define GNP_API __attribute__((visibility("default")))

typedef struct gnp_options gnp_options;
typedef struct gnp_shot gnp_shot;

// ---- Flags ----

typedef struct gnp_flag {
    const char *name;
    const char *value; // How help shows it, or null.
    const char *words; // Those that it chooses from, with | between them, or null.
    bool is_switch;    // It may come with no value.
    bool repeats;      // It takes one name or file each time that it is given.
} gnp_flag;

// Gives each flag of a command in turn, and is false past the last.
GNP_API bool gnp_get_flag(const char *command_name, uint32_t index, gnp_flag *info);

// The gnr_output that a word of --show stands for, or 0.
GNP_API uint32_t gnp_find_output(const char *word);

// Parses a command line that lacks the program's name. The words must outlive the result. `zone_offset` gives
// the seconds by which a zone of tzdata is ahead of UTC.
GNP_API gnp_options *gnp_parse(const char *const *words, uint32_t count,
                               int32_t (*zone_offset)(const char *name, double time), char *error);
GNP_API void gnp_destroy_options(gnp_options *parsed);

// What the flags ask for. There is a picture for each frame of each view.
typedef struct gnp_plan {
    gnr_device_desc device;
    gnr_renderer_desc renderer;
    gnr_sky_desc sky; // It has no path and no built-in name if none is to be loaded.
    uint32_t view_count, first_frame, frame_count, time_count;
    bool is_sequence;
    bool moves_only_camera; // So all the frames of a view can go to one gnr_draw_views.
} gnp_plan;

GNP_API void gnp_get_plan(const gnp_options *parsed, gnp_plan *plan);

// Fills gnp_plan.time_count of each: the times of --at, and the seconds by which their clocks are ahead.
GNP_API void gnp_get_times(const gnp_options *parsed, double *times, int32_t *offsets);

// Fails, naming the flag, if the device cannot draw what the flags ask for.
GNP_API bool gnp_check_device(const gnp_options *parsed, const gnr_device *device, char *error);

// ---- Scenes ----

// Describes the scene's file, for gnr_list_names.
GNP_API void gnp_get_source(const gnp_options *parsed, gnr_load_desc *desc);

// The flags must name a sky.
GNP_API gnr_sky *gnp_load_sky(const gnp_options *parsed, char *error);

// `variant` is for --variant all, where GNR_NONE takes the file's own materials.
GNP_API gnr_scene *gnp_load(const gnp_options *parsed, uint32_t variant,
                            void (*hear)(void *user, bool is_warning, const char *message), char *error);

// Stages a scene, which must outlive the result. `sky` may be null. If there are `cameras`, the light is
// metered through them. If it `lasts`, other flags may follow these.
GNP_API gnp_shot *gnp_stage(const gnp_options *parsed, gnr_scene *scene, gnr_sky *sky,
                            const gnr_camera *cameras, uint32_t camera_count, bool lasts,
                            void (*hear)(void *user, bool is_warning, const char *message), char *error);
GNP_API void gnp_destroy_shot(gnp_shot *staged);

// Gives the cameras of `count` frames of one view, from the frame numbered `first`. The scene is left in the
// pose of the last, which `frame` describes. The flags may differ from those that the scene was staged with.
// `count` is 1, or more where gnp_plan has `moves_only_camera`. A caller that `has_cameras` will draw with
// its own.
GNP_API bool gnp_pose(gnp_shot *staged, const gnp_options *parsed, bool has_cameras, uint32_t view,
                      uint32_t first, uint32_t count, gnr_camera *cameras, gnr_frame_desc *frame,
                      char *error);

// Writes the cameras of all the frames that the flags ask for, as --poses does, but names no files.
GNP_API bool gnp_write_poses(gnp_shot *staged, const gnp_options *parsed, const char *path, char *error);

// A `progress` for the descriptors of render.h. `stop` points to an int, which another thread may set.
GNP_API bool gnp_progress(void *stop, double done);

#endif
