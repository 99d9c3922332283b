// Finishes the tasks that lavapipe's limit on loops has cut off, which relay.glsl explains. On other drivers
// these functions do nothing.
#ifndef GNOMON_SHADOWS_JOBS_RELAY_H
#define GNOMON_SHADOWS_JOBS_RELAY_H

#include "shadows/view.h"

// Return the sizes of the view's VIEW_RELAY, and of its VIEW_RELAYED_TASKS for one plan.
VkDeviceSize gn_relay_size(const gpu *g);
VkDeviceSize gn_relayed_tasks_size(const gpu *g, const job_plan *plan);

// Makes room for the relay's record and journals, and points the frame at them.
gn_result gn_reserve_relay(recording *r);

// These come before and after a kernel's first run.
gn_result gn_start_relay(const recording *r, const job_plan *plan);
gn_result gn_run_relay(const recording *r, const gpu_kernel *kernel, const job_plan *plan, frame_push push);

#endif
