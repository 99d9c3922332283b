// An MP4 file, encoded by ffmpeg from frames in a pipe. Like a picture, it appears whole or not at all.
#ifndef GNOMON_CLI_FILM_H
#define GNOMON_CLI_FILM_H

#include "cli/options.h"
#include "cli/output.h"

#include <sys/types.h>

typedef struct film {
    output file;
    FILE *frames; // ffmpeg's standard input
    FILE *log;    // and its standard error
    pid_t encoder;
    uint32_t frame_count;
} film;

// The width and height must be even.
bool film_open(film *f, const char *path, uint32_t width, uint32_t height, frame_rate fps, failure *why);

bool film_add(film *f, const scene_image *frame, failure *why);

// One of these ends a film that was opened.
bool film_commit(film *f, failure *why);
void film_discard(film *f);

#endif
