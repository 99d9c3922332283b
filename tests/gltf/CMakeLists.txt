pkg_check_modules(GLTF_TEST_LIBRARIES REQUIRED IMPORTED_TARGET jansson spng libturbojpeg libwebp)

add_library(gltf_test_support STATIC document.c expect.c mutate.c promises.c samples.c)
target_include_directories(gltf_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(gltf_test_support PUBLIC gnomon_gltf PkgConfig::GLTF_TEST_LIBRARIES PkgConfig::CMOCKA)
if(GNOMON_WITH_MESHOPT)
    find_package(meshoptimizer CONFIG REQUIRED)
    target_link_libraries(gltf_test_support PUBLIC meshoptimizer::meshoptimizer)
endif()

foreach(topic animation broken choices files images ktx2 materials meshes models nodes solids)
    gnomon_test(gltf_${topic} LIBRARIES gltf_test_support)
endforeach()
