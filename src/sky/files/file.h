// Opens a sky map's file.
#ifndef GNOMON_SKY_FILES_FILE_H
#define GNOMON_SKY_FILES_FILE_H

#include "sky/source.h"

// The path must outlive the source, which the caller closes. A message goes after the path, as in "is not a
// regular file".
bool sky_open_file(const char *path, sky_source *source, failure *why);

#endif
