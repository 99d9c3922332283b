// The command line of the programs that measure scenes.
#ifndef GNOMON_BENCH_REQUEST_H
#define GNOMON_BENCH_REQUEST_H

#include "render/renderer.h"

#define MAX_WORDS 32

typedef struct word_list {
    uint32_t count;
    const char *words[MAX_WORDS];
} word_list;

typedef struct request {
    const char *models, *device, *pictures; // each may be null
    word_list scenes;
    word_list variants; // empty unless given
    render_setup setup;
    uint32_t frames;
    char default_scenes[128];
} request;

// Prints what is wrong, and the usage, when it fails. The request points into itself and into `arguments`.
bool request_parse(int count, char **arguments, request *r);

// Cuts `text` at each `separator`, in place. False if that gives no word, or too many.
bool split_words(char *text, const char *separator, word_list *list);

#endif
