# These link the shared library alone, as any host does.
add_library(api_test_support STATIC yard.c)
target_include_directories(api_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(api_test_support PUBLIC gnomon::render PkgConfig::CMOCKA m)

gnomon_test(api_errors LIBRARIES api_test_support)
gnomon_test(api_frames LIBRARIES api_test_support)
gnomon_test(api_devices LIBRARIES api_test_support)
gnomon_test(api_edits LIBRARIES api_test_support gltf_test_support BOTH_DEVICES)
gnomon_test(api_views LIBRARIES api_test_support BOTH_DEVICES QUICK_ON_VULKAN LONG "so_do_*")
