// Keeps gnomon's own BVHs up to date. A mesh from CPU memory brings its BLAS with it, from built/blas.c.
#include "world/builder.h"

const builder gn_bvh_builder = {.build_device_blases = gn_build_hilbert_bvhs,
                                .refit_blases = gn_refit_bvhs,
                                .copy_blas = gn_copy_bvh,
                                .update_tlas = gn_send_tlas};
