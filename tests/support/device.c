#include "support/device.h"

#include "render/vulkan/vulkan.h"
#include "support/unit.h"

render_device *test_device;

gnr_device_desc test_device_desc(void) {
    return (gnr_device_desc){
        .size = sizeof(gnr_device_desc), .name = getenv("GNOMON_DEVICE"), .needs_vulkan = !is_cpu_chosen()};
}

bool is_cpu_chosen(void) {
    const char *name = getenv("GNOMON_DEVICE");
    return name && strcmp(name, "cpu") == 0;
}

bool is_lavapipe(void) {
    const gnr_device_info *device = render_describe_device(test_device);
    return !device->is_native && strcmp(device->kind, "CPU") == 0;
}

static int open_device(gnr_device_desc desc) {
    failure why;
    test_device = render_open_device(&desc, NULL, &why);
    if (!test_device)
        print_error("%s\n", why.message);
    return test_device ? 0 : -1;
}

int open_test_device(void **state) {
    (void)state;
    return open_device(test_device_desc());
}

int open_vulkan_device(void **state) {
    (void)state;
    return open_device(is_cpu_chosen() ? (gnr_device_desc){.needs_vulkan = true} : test_device_desc());
}

void reopen_cpu_device(uint32_t threads) {
    close_test_device(NULL);
    assert_int_equal(open_device((gnr_device_desc){.name = "cpu", .threads = threads}), 0);
    assert_int_equal(render_describe_device(test_device)->threads, threads);
}

int close_test_device(void **state) {
    (void)state;
    if (!test_device)
        return 0;
    failure why;
    if (!vulkan_close_validated(test_device->vulkan, &why)) {
        // cmocka does not count a tear-down that fails.
        print_error("%s\n", why.message);
        exit(1);
    }
    test_device->vulkan = NULL;
    render_close_device(test_device);
    test_device = NULL;
    return 0;
}
