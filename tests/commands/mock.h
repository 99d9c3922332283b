// A Vulkan device that runs nothing, and watches what the library asks of it. It passes for a GPU with every
// tracer, so those are tested on any machine, and compiling costs nothing.
#ifndef GNOMON_TESTS_MOCK_H
#define GNOMON_TESTS_MOCK_H

#include "hazards.h"

#include <gnomon/gnomon.h>
#include <stdatomic.h>

// What a call's commands may depend on.
typedef enum call_kind {
    CALL_WORLD,     // Its commands follow the earlier calls, but many are independent of each other.
    CALL_DEFORMING, // It also reads the host's buffers, which are free once it ends.
    CALL_VIEW,      // Each of its kernels follows all the library's work before it.
    CALL_MASK,      // It also overwrites what the host reads.
} call_kind;

typedef struct mock_device {
    // A test sets these before it creates a context.
    bool is_lavapipe, lacks_rays, lacks_debug_utils;
    VkDeviceSize largest_buffer;
    uint32_t enabled_tracers; // as in gn_context_desc, but without GN_TRACER_AUTO

    atomic_long countdown; // This many allocations and calls succeed before one fails, if it is not negative.
    atomic_long alive;     // objects and allocations
    atomic_long unnamed;   // objects that are alive, apart from shader modules
    atomic_uint pipelines;
    uint64_t bound_kernels; // a hash of the bound pipelines' constants

    call_kind call;
    hazards hazards;
    uint32_t barriers_from_all, barriers_to_all, full_barriers;
    VkPipelineStageFlags stages; // those of all the barriers
    int label_depth;
    char labels[1024]; // each in brackets, around those inside it
    char last_name[192];
    char fault[256];   // the first thing that the library did wrong
    char message[512]; // the last that it logged
} mock_device;

extern mock_device mock;

// Resets the device, and describes a context on it, but not what is enabled.
gn_context_desc mock_open(void);

// These bracket a gn_record_* call, which must leave its labels closed and its results visible.
void mock_begin_call(call_kind call);
gn_result mock_end_call(gn_result result);

#define MOCK_HANDLE(type) ((type)(void *)&mock)

#endif
