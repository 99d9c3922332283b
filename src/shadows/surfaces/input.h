// What a host gives of its surfaces.
#ifndef GNOMON_SHADOWS_SURFACES_INPUT_H
#define GNOMON_SHADOWS_SURFACES_INPUT_H

#include "shadows/view.h"

typedef struct surface_input {
    gpu_shader shader;                   // that reads it
    gn_image images[GPU_SAMPLED_IMAGES]; // all null for a buffer
} surface_input;

// Checks a descriptor, and fills in what the frame says of its input.
gn_result gn_read_input(recording *r, const gn_camera *camera, const gn_shadow_desc *d, surface_input *input);

#endif
