// Where `render` puts each picture.
#ifndef GNOMON_CLI_FILES_NAMING_H
#define GNOMON_CLI_FILES_NAMING_H

#include "cli/files/formats.h"
#include "cli/files/stamps.h"
#include "cli/files/takes.h"

#include <jansson.h>
#include <limits.h>

typedef struct naming {
    const options *options;
    take_list takes;
    struct frame_range frames;
    bool is_film, is_numbered;
    bool is_stamped; // A frame goes by its time, in place of its number.
    stamp_form stamps;
    file_list files; // Those of each frame.

    // Where the output is a folder, or is not given, each take's pictures go by a name of ours.
    const char *folder; // It is empty for the current one, and null where the user names the file.
    // For each file of each take, that name without its number and extension, or what is added to the user's.
    json_t *stems;
    json_t *owners;     // Each of those is a key.
    json_t *pose_stems; // Where --poses is a folder, the name of each take's file in it.
} naming;

// Writes no file. Any failure is wrong usage, such as an unknown extension, or two scenes that would share a
// file. Call naming_free either way.
bool naming_create(naming *n, const options *o, failure *why);
void naming_free(naming *n);

// Keeps every output off the job's inputs. A name of ours gives way to another, with a line on standard
// error; the user's own is a failure. The output's folder must exist.
bool naming_spare_inputs(naming *n, failure *why);

// The path of one of `files` for take number `index`. `frame` is read only in a sequence of pictures.
bool naming_path(const naming *n, uint32_t index, uint32_t file, uint32_t frame, char path[PATH_MAX],
                 failure *why);

// The path of the poses of take number `index`, which all the takes of its load share.
bool naming_poses(const naming *n, uint32_t index, char path[PATH_MAX], failure *why);

// The first numbered name in the current folder that is free, and that the scene does not refer to.
bool naming_screenshot(const options *o, char path[PATH_MAX], failure *why);

#endif
