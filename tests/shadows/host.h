// The smallest engine that can host the library: a context on the test device, and frames in flight.
#ifndef GNOMON_TESTS_HOST_H
#define GNOMON_TESTS_HOST_H

#include "support/device.h"
#include "support/scenes.h"

// The library's plumbing has one of its own.
#undef COUNT_OF
#include "gpu/pipeline.h"

#define FRAMES_IN_FLIGHT 3

typedef struct host {
    gn_context *context; // a test may put another in its place
    gpu own;             // for the host's buffers and kernels; it shares nothing with the context
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    uint32_t slot;
} host;

// This is the last message of any context on this thread.
extern _Thread_local char last_message[512];

#define assert_ok(call)                                     \
    do {                                                    \
        if ((call) != GN_SUCCESS)                           \
            fail_msg("%s failed: %s", #call, last_message); \
    } while (0)

#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)

// These are a cmocka group's set-up and tear-down. They open and close the test device and this host on it.
extern host test_host;
int open_test_host(void **state);
int close_test_host(void **state);

gn_context_desc host_context_desc(void);
void host_open(host *h);
void host_close(host *h);

// Begins a frame, and waits only for the one that last used its command buffer.
VkCommandBuffer host_begin(host *h);
void host_submit(host *h);
void host_finish(host *h);

// The buffer is mapped. Give it up with gn_gpu_release on `own`.
gpu_range *host_buffer(host *h, VkDeviceSize size);

// Lists the tracers that the device offers, with the beam first, and returns how many there are.
uint32_t offered_tracers(gn_tracer tracers[3]);
void for_each_tracer(void (*test)(gn_tracer));
const char *tracer_name(gn_tracer tracer);

#endif
