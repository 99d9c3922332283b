// Writes the file of --poses: the cameras of a job, with the names of its pictures.
#ifndef GNOMON_CLI_FILES_POSE_FILE_H
#define GNOMON_CLI_FILES_POSE_FILE_H

#include "cli/files/naming.h"
#include "host/shot.h"

// Whether --skip-existing leaves the file alone, in a job that has nothing to draw.
bool pose_file_is_done(const options *o);

// It lists the whole sequence, so that every part of a split job writes the same file. An animation has no
// whole, so its parts each add their frames to those that the file has.
bool pose_file_write(const naming *names, shot *s, failure *why);

#endif
