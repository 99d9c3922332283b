// Writes a sequence's pictures on all cores, since a GPU draws one far faster than a core compresses it.
#ifndef GNOMON_CLI_FILES_BATCH_H
#define GNOMON_CLI_FILES_BATCH_H

#include "base/failure.h"

#include <gnomon/render.h>

#include <limits.h>

typedef struct batch {
    uint32_t width, height;
    gnr_format format;
    size_t bytes; // Of one picture.
    uint32_t count, capacity, threads;
    double start; // When the first of these was begun.
    struct batch_picture {
        void *pixels;
        char path[PATH_MAX];
        uint32_t take, frame;
        bool is_written;
        failure why;
    } * pictures;
    // It hears of each picture that is written, before a signal can end the process. It may be null.
    void (*note_written)(void *user, uint32_t take, uint32_t frame);
    void *user;
} batch;

// Call batch_free whether or not this succeeds. A `threads` of 0 uses one per core.
bool batch_create(batch *b, uint32_t width, uint32_t height, gnr_format format, uint32_t frame_count,
                  uint32_t threads, failure *why);
void batch_free(batch *b);

// The bytes that such a batch holds.
double batch_measure(uint32_t width, uint32_t height, gnr_format format, uint32_t frame_count,
                     uint32_t threads);

// Where the next picture's pixels go. A full batch is written first, and gives null if that fails.
void *batch_begin_picture(batch *b, failure *why);

// Takes that picture, and writes all that are held if they have waited long.
bool batch_add(batch *b, const char *path, uint32_t take, uint32_t frame, failure *why);
bool batch_flush(batch *b, failure *why);

#endif
