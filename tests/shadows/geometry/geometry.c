#include "suite.h"

gn_world *open_world(gn_tracer tracer) {
    gn_world_desc desc = gn_default_world();
    desc.tracer = tracer;
    gn_world *world;
    assert_ok(gn_create_world(test_host.context, &desc, &world));
    return world;
}

void record_world(gn_world *world, uint64_t upload_budget) {
    gn_update_desc update = gn_default_update();
    update.upload_budget = upload_budget;
    assert_ok(gn_record_world(world, host_begin(&test_host), &update));
    host_submit(&test_host);
    host_finish(&test_host);
}

static int release_arrays(void **state) {
    (void)state;
    release_device_arrays();
    return 0;
}

#define ENTRY(name) cmocka_unit_test_teardown(name, release_arrays),

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {GEOMETRY_TESTS(ENTRY)};
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
