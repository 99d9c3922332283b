gnomon_test(trees LIBRARIES gnomon_static)
