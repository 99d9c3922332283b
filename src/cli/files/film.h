// An MP4 file, encoded by ffmpeg from frames in a pipe. Like a picture, it appears whole or not at all.
#ifndef GNOMON_CLI_FILES_FILM_H
#define GNOMON_CLI_FILES_FILM_H

#include "cli/flags/options.h"
#include "output/atomic_file.h"

#include <sys/types.h>

typedef struct film {
    atomic_file file;
    FILE *frames, *log; // ffmpeg's standard input and standard error.
    pid_t encoder;
    uint32_t width, height, threads, frame_count;
} film;

// The width and height must be even. Only one film is open at a time, and it must not move.
bool film_open(film *f, const char *path, uint32_t width, uint32_t height, frame_rate fps, uint32_t threads,
               failure *why);

// The pixels are in GNR_FORMAT_SRGB8.
bool film_add(film *f, const void *pixels, failure *why);

// One of these ends a film that was opened.
bool film_commit(film *f, failure *why);
void film_discard(film *f);

#endif
