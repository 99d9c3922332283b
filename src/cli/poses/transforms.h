// Reads and writes NeRF's transforms.json. docs/cli.md describes its keys.
#ifndef GNOMON_CLI_POSES_TRANSFORMS_H
#define GNOMON_CLI_POSES_TRANSFORMS_H

#include "base/failure.h"

#include <gnomon/render.h>

#include <jansson.h>

#define OWN_KEY "gnomon" // In the file and in a frame, it holds what other programs do not read.
#define LONGEST_SEQUENCE 10000000

// How the scene stands in one frame. Each is NAN if the frame does not say.
typedef struct frame_state {
    double time, turn_model;
} frame_state;

typedef struct transforms {
    uint32_t count;
    gnr_camera *cameras;       // Each has intrinsics.
    frame_state *states;       // It may be null in a file that is to be written.
    bool has_times, has_turns; // A frame that was read says so.
    bool is_still;             // Each view has one frame, which has no number.
    uint32_t first_frame;
    json_t *staging; // The flags that the scene was staged by, or null if the file is not of a render.
} transforms;

// Makes room for `count` frames that say nothing of the scene.
bool transforms_create(transforms *t, uint32_t count, failure *why);
void transforms_free(transforms *t);

// Whether `old` has frame `index` of `now` too, by its view and its number, but with another camera or state.
bool transforms_contradict(const transforms *old, const transforms *now, uint32_t index);

// The size of the pictures of a file that has none.
typedef struct fallback_size {
    uint32_t size[2]; // It may be 0, and such a file is then refused.
    bool is_default;  // It serves only for a lens that is given by its angles.
} fallback_size;

// Call transforms_free whether or not this succeeds.
bool transforms_read(transforms *t, const char *path, fallback_size fallback, failure *why);

// What a file says beside its cameras. Any field may be null.
typedef struct transforms_extras {
    json_t *keys, *own_keys;
    // Adds the paths of a frame's files to it, and to its part under OWN_KEY.
    bool (*name_files)(void *user, uint32_t index, json_t *frame, json_t *own, failure *why);
    void *user;
} transforms_extras;

// The file appears whole or not at all.
bool transforms_write(const transforms *t, const char *path, transforms_extras extras, failure *why);

// Sets the `file_path` of a frame of the file at `path`, in the form that the readers of such a file expect.
bool transforms_name_picture(json_t *frame, const char *path, const char *picture, failure *why);

#endif
