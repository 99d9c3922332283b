// Prepares the places that outputs go to, so that a job fails before it has drawn anything.
#ifndef GNOMON_CLI_FILES_FOLDERS_H
#define GNOMON_CLI_FILES_FOLDERS_H

#include "base/failure.h"

// Makes a folder with its parents.
bool folder_make(const char *path, failure *why);

// Makes the folder that the path is in, or that it names by a slash at its end.
bool folder_make_for(const char *path, failure *why);

// Checks that a file could be written at this path, and leaves nothing behind.
bool folder_takes_file(const char *path, failure *why);

#endif
