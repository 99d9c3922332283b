gnomon_test(sums SOURCES frames.c oracle.c sensors.c sky.c LIBRARIES shadows_test_support LONG slow_*)
