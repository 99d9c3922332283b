gnomon_test(faults SOURCES ../cli/sandbox.c LIBRARIES render_test_support)
