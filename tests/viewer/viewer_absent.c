// Stands in for the viewer's tests in a build without it, so that they are counted as skipped.
#include "support/unit.h"

TEST(the_viewer_is_not_built) {
    skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_viewer_is_not_built)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
