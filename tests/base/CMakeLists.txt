gnomon_test(cores LIBRARIES cli_test_support)
