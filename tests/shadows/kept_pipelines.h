// Lets contexts that come and go share their pipelines, which take lavapipe far longer to make than to run.
#ifndef GNOMON_TESTS_KEPT_PIPELINES_H
#define GNOMON_TESTS_KEPT_PIPELINES_H

#include "host.h"

// From now on the context borrows its shader modules and pipelines, and each is made only once. Only one
// thread may compile.
void borrow_pipelines(gn_context *context);

// Counts the modules and pipelines that contexts have created and not destroyed.
long count_borrowed_pipelines(void);

// This is a cmocka group's tear-down, in place of close_test_host.
int close_lending_host(void **state);

#endif
