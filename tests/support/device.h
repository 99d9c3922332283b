// The one device that a test program shares among its cases.
#ifndef GNOMON_TESTS_DEVICE_H
#define GNOMON_TESTS_DEVICE_H

#include "render/device.h"

extern render_device *test_device;

// These are a cmocka group's set-up and tear-down. GNOMON_DEVICE chooses the device, as `--device` does.
int open_test_device(void **state);
int close_test_device(void **state);

#endif
