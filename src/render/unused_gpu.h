// Finds a GPU that gnomon cannot draw on, and says what would let it.
#ifndef GNOMON_RENDER_UNUSED_GPU_H
#define GNOMON_RENDER_UNUSED_GPU_H

#include "render/device_list.h"

// Returns whether the machine has a GPU although `list` has none that can run gnomon, and then sets `advice`.
// `root` is the folder that holds Linux's dev/ and sys/, which is "" outside a test.
bool unused_gpu_explain(const device_list *list, const char *root, failure *advice);

#endif
