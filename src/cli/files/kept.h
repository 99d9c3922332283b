// Checks that a file which --skip-existing keeps holds its numbers as the new ones will.
#ifndef GNOMON_CLI_FILES_KEPT_H
#define GNOMON_CLI_FILES_KEPT_H

#include "cli/files/formats.h"

// A .png and a .png16 have one name, and so do depths of any scale. It fails only for a PNG that says it is
// of the other kind, or of another scale.
bool kept_check(const char *path, const output_file *file, double depth_scale, failure *why);

#endif
