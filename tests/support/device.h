// The one device that a test program shares among its cases.
#ifndef GNOMON_TESTS_DEVICE_H
#define GNOMON_TESTS_DEVICE_H

#include "render/device.h"

extern render_device *test_device;

// GNOMON_DEVICE chooses the device, as `--device` does. Without it, the tests take the best Vulkan device.
gnr_device_desc test_device_desc(void);

// Says whether that is the CPU device. It need not be open yet.
bool is_cpu_chosen(void);

// lavapipe takes many seconds to compile each variant of a kernel, so some tests give it fewer than a GPU.
bool is_lavapipe(void);

// These are a cmocka group's set-ups and its tear-down. The second is for what only Vulkan can do, so it
// takes the best Vulkan device in place of the CPU device.
int open_test_device(void **state);
int open_vulkan_device(void **state);
int close_test_device(void **state);

// Makes the CPU device with this many threads the test device, in place of any that is open.
void reopen_cpu_device(uint32_t threads);

// Runs a group of cases that only Vulkan can serve, unless the CPU device is chosen. They are left out rather
// than skipped, since the program's run on Vulkan has them.
#define run_unless_cpu(tests, set_up, tear_down) \
    (is_cpu_chosen() ? 0 : cmocka_run_group_tests(tests, set_up, tear_down))

#endif
