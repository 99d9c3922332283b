// Reads what a host gives of its surfaces: a visibility buffer, a G-buffer or a list of points.
#ifndef GNOMON_SHADOWS_SURFACES_INPUT_H
#define GNOMON_SHADOWS_SURFACES_INPUT_H

#include "shadows/view.h"

typedef struct surface_input {
    gpu_shader shader;                   // finds the surfaces and lists their lights
    gn_image images[GPU_SAMPLED_IMAGES]; // all null for a buffer
} surface_input;

// Sets what the kernels must know of one of gn_record_shadows's inputs, and returns its shader.
gpu_shader gn_choose_input(recording *r, gn_feature input);

static inline bool has_traits(const gn_shadow_desc *d) {
    return d->input != GN_INPUT_VISIBILITY && (d->thin.view || d->gap_scales.view || d->gap_per_distance > 0);
}

// Both check a descriptor, and fill in what the frame says of its input.
gn_result gn_read_input(recording *r, const gn_camera *camera, const gn_shadow_desc *d, surface_input *input);
gn_result gn_read_points(recording *r, const gn_points_desc *d, surface_input *input);

#endif
