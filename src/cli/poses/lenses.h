// Reads the lens of one frame of a transforms.json, by the rules of instant-ngp and nerfstudio.
#ifndef GNOMON_CLI_POSES_LENSES_H
#define GNOMON_CLI_POSES_LENSES_H

#include "cli/poses/transforms.h"

// A frame's keys take the place of those of its file. Either may be null.
typedef struct key_scope {
    const json_t *frame, *file;
} key_scope;

// A key that is missing or null leaves `*value` as it is.
bool scope_read_number(key_scope scope, const char *key, double *value, failure *why);

// Sets the camera's projection and intrinsics.
bool lens_read(key_scope scope, fallback_size fallback, gnr_camera *camera, failure *why);

#endif
