// The formats that sky_open_file chooses between.
#ifndef GNOMON_SKY_FILES_FORMATS_H
#define GNOMON_SKY_FILES_FORMATS_H

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "sky/source.h"

bool sky_open_hdr(FILE *stream, uint64_t bytes, sky_source *source, failure *why);
bool sky_open_exr(const char *path, sky_source *source, failure *why);

#ifdef __cplusplus
}
#endif

#endif
