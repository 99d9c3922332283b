// Writes the file of --poses: the cameras of one load, with the names of its pictures. `first` is the
// load's first take.
#ifndef GNOMON_CLI_FILES_POSE_FILE_H
#define GNOMON_CLI_FILES_POSE_FILE_H

#include "cli/files/naming.h"
#include "host/shot.h"

// Whether --skip-existing leaves the file alone, in a load that has nothing to draw.
bool pose_file_is_done(const naming *names, uint32_t first);

// Fails if --skip-existing would keep a picture that the earlier file gives another camera.
bool pose_file_check_kept(const naming *names, uint32_t first, shot *s, failure *why);

// Whether the file can be written ahead of its pictures, so that a job that was killed can be checked too.
bool pose_file_comes_first(const naming *names);

// It lists the whole sequence, so that every part of a split job writes the same file. An animation has no
// whole, so its parts each add their frames to those that the file has.
bool pose_file_write(const naming *names, uint32_t first, shot *s, failure *why);

#endif
