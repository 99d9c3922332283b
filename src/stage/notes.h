// Tells the user, in one line each, where the stage overrules a file and how to overrule it back.
#ifndef GNOMON_STAGE_NOTES_H
#define GNOMON_STAGE_NOTES_H

#include "stage/guesses/guesses.h"

typedef struct stage_listener {
    // It may be null. Names in a message are as the file has them, and are not escaped.
    void (*note)(void *user, const char *message);
    void *user;
} stage_listener;

void note_say(stage_listener to, const char *message);

// Names the instances, and then says `what`. It says nothing if there are none.
void note_about(stage_listener to, const scene *s, suspects instances, const char *what);

#endif
