#include "cli/files/read_ahead.h"

#include "base/integers.h"

#include <stdlib.h>

uint32_t read_ahead_loading_threads(uint32_t wanted) {
    return wanted ? max_u32(1, wanted / 4) : 0;
}

uint32_t read_ahead_drawing_threads(uint32_t wanted) {
    return wanted ? wanted + 1 - read_ahead_loading_threads(wanted) : 0;
}

static void *load(void *argument) {
    read_ahead *ahead = argument;
    size_t size;
    FILE *messages = open_memstream(&ahead->messages, &size);
    if (!messages)
        return NULL;
    shot_load_telling(messages, &ahead->loaded, ahead->name, &ahead->settings, ahead->motion, &(failure){0});
    bool is_told = !ferror(messages);
    if (fclose(messages) != 0 || !is_told) {
        gnr_destroy_scene(ahead->loaded.scene);
        ahead->loaded.scene = NULL;
    }
    return NULL;
}

void read_ahead_start(read_ahead *ahead, const char *name, const shot_settings *settings,
                      shot_motion motion) {
    *ahead = (read_ahead){name, *settings, motion, .is_started = false};
    ahead->settings.threads = read_ahead_loading_threads(settings->threads);
    ahead->is_started = pthread_create(&ahead->thread, NULL, load, ahead) == 0;
}

static void wait_for(read_ahead *ahead) {
    if (ahead->is_started)
        pthread_join(ahead->thread, NULL);
    ahead->is_started = false;
}

bool read_ahead_take(read_ahead *ahead, shot *s) {
    wait_for(ahead);
    *s = ahead->loaded;
    ahead->loaded.scene = NULL;
    if (s->scene && ahead->messages)
        fputs(ahead->messages, stderr);
    read_ahead_drop(ahead);
    return s->scene != NULL;
}

void read_ahead_drop(read_ahead *ahead) {
    wait_for(ahead);
    gnr_destroy_scene(ahead->loaded.scene);
    free(ahead->messages);
    *ahead = (read_ahead){0};
}
