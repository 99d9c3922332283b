gnomon_test(geometry SOURCES baked.c crowds.c imports.c LIBRARIES shadows_test_support)
