// Loads and stages a batch's next scene while the current one is drawn.
#ifndef GNOMON_CLI_FILES_READ_AHEAD_H
#define GNOMON_CLI_FILES_READ_AHEAD_H

#include "host/shot.h"

#include <pthread.h>

// Zeroed, it holds no scene.
typedef struct read_ahead {
    const char *name;
    shot_settings settings;
    shot_motion motion;
    shot loaded;
    char *messages; // The warnings and notes, which wait for the scene's turn.
    pthread_t thread;
    bool is_started;
} read_ahead;

// The threads that load ahead and those that draw, out of a --threads of `wanted`, which may be 0. Together
// they are one more than a number that was given, so that no more than that number are started.
uint32_t read_ahead_loading_threads(uint32_t wanted);
uint32_t read_ahead_drawing_threads(uint32_t wanted);

// Starts to load a scene. `ahead` must hold none, and must not move until it is taken or dropped.
void read_ahead_start(read_ahead *ahead, const char *name, const shot_settings *settings, shot_motion motion);

// Waits for the scene, prints its messages and hands it over. It is false, and prints nothing, if none was
// started or the load failed. The caller then loads the scene itself, since it may only have lacked the
// memory that the last one held.
bool read_ahead_take(read_ahead *ahead, shot *s);

void read_ahead_drop(read_ahead *ahead);

#endif
