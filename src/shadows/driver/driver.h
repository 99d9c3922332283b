// The two tracers that use the driver's acceleration structures: ray queries, and a ray-tracing pipeline.
#ifndef GNOMON_SHADOWS_DRIVER_DRIVER_H
#define GNOMON_SHADOWS_DRIVER_DRIVER_H

#include "shadows/tracers/tracers.h"

team_shape gn_driver_shape(const gpu *g);
gpu_kernel gn_query_kernel(const recording *r, kernel_kind kind);
gpu_kernel gn_pipeline_kernel(const recording *r, kernel_kind kind);

#endif
