#include "support/device.h"

#include "render/vulkan/vulkan.h"
#include "support/unit.h"

render_device *test_device;

int open_test_device(void **state) {
    (void)state;
    failure why;
    test_device = render_open_device(&(gnr_device_desc){.name = getenv("GNOMON_DEVICE")}, NULL, &why);
    if (!test_device)
        print_error("%s\n", why.message);
    return test_device ? 0 : -1;
}

int close_test_device(void **state) {
    (void)state;
    const char *message = test_device ? vulkan_validation_message(test_device->vulkan) : NULL;
    if (message) {
        // cmocka does not count a tear-down that fails.
        print_error("the validation layer said: %s\n", message);
        exit(1);
    }
    render_close_device(test_device);
    return 0;
}
