// The command line of the programs that measure scenes.
#ifndef GNOMON_BENCH_REQUEST_H
#define GNOMON_BENCH_REQUEST_H

#include <gnomon/render.h>

#define MAX_WORDS 32

typedef struct name_list {
    uint32_t count;
    const char *words[MAX_WORDS];
} name_list;

typedef struct request {
    const char *models, *device, *pictures; // Each may be null.
    name_list scenes;
    name_list variants, cases; // Each is empty unless its flag is given.
    gnr_renderer_desc setup;
    uint32_t threads, frames;
    char default_scenes[128];
} request;

// Prints what is wrong, and the usage, when it fails. The request points into itself and into `arguments`.
bool request_parse(int count, char **arguments, request *r);

// Describes a scene by one of the names that --scenes takes.
gnr_load_desc request_source(const request *r, const char *name);

// Reads a size such as 640x360.
bool read_size(const char *text, gnr_renderer_desc *setup);

// Cuts `text` at each `separator`, in place. False if that gives no word, or too many.
bool split_words(char *text, const char *separator, name_list *list);

#endif
