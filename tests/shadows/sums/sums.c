#include "suite.h"

#define ENTRY(name) cmocka_unit_test(name),

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {SUM_TESTS(ENTRY)};
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
