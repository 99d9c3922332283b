enable_language(CXX)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR)

add_library(sky_test_support STATIC painting.c)
target_include_directories(sky_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sky_test_support PUBLIC gnomon_base PkgConfig::CMOCKA)

gnomon_test(sky_maps LIBRARIES sky_test_support gnomon_sky gnomon_shading gnomon_stage)
gnomon_test(sky_files SOURCES exr_kinds.cpp
    LIBRARIES sky_test_support cli_test_support gnomon_sky_files PkgConfig::OPENEXR)
set_target_properties(test_sky_files PROPERTIES CXX_STANDARD 17)
add_dependencies(test_sky_files gnomon_command)
target_compile_definitions(test_sky_files PRIVATE GNOMON_COMMAND="$<TARGET_FILE:gnomon_command>")
gnomon_test(sky_pictures LIBRARIES sky_test_support api_test_support)
