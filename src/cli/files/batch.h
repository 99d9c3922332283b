// Writes a sequence's files on all cores, since a GPU draws a frame far faster than a core compresses it.
#ifndef GNOMON_CLI_FILES_BATCH_H
#define GNOMON_CLI_FILES_BATCH_H

#include "cli/files/formats.h"

#include <limits.h>

typedef struct batch_desc {
    uint32_t width, height;
    const file_list *files; // Those of each frame. It must outlive the batch.
    double depth_scale;
    uint32_t frame_count;
    uint32_t threads; // 0 uses one per core.
    // It hears of each file that is written, before a signal can end the process. It may be null.
    void (*note_written)(void *user, uint32_t take, uint32_t frame, uint32_t file);
    void *user;
} batch_desc;

typedef struct batch_file {
    void *pixels;
    size_t bytes;
    char path[PATH_MAX]; // It is empty for a file that is not to be written.
    bool is_written;
    failure why;
} batch_file;

typedef struct batch {
    batch_desc desc;
    uint32_t count, capacity;
    double start; // When the first of these was begun.
    struct batch_frame {
        uint32_t take, number;
        batch_file *files;
    } * frames;
} batch;

// Call batch_free whether or not this succeeds.
bool batch_create(batch *b, batch_desc desc, failure *why);
void batch_free(batch *b);

// The bytes that such a batch holds.
double batch_measure(batch_desc desc);

// The next frame's files, whose pixels and paths are the caller's to fill. A full batch is written first, and
// gives null if that fails.
batch_file *batch_begin_frame(batch *b, failure *why);

// Takes that frame, and writes all that are held if they have waited long.
bool batch_add(batch *b, uint32_t take, uint32_t number, failure *why);
bool batch_flush(batch *b, failure *why);

#endif
