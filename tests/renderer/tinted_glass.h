// The cases of test_glass about coloured shadows and volumes.
#ifndef GNOMON_TESTS_TINTED_GLASS_H
#define GNOMON_TESTS_TINTED_GLASS_H

// Returns how many failed.
int run_tinted_glass_tests(void);

#endif
