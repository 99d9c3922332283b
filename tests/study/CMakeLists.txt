add_library(study_test_support STATIC oracle.c site.c)
target_link_libraries(study_test_support PUBLIC gnomon::render test_support gltf_test_support)

gnomon_test(study_errors LIBRARIES study_test_support)
foreach(topic measures models scenes visibility)
    gnomon_test(study_${topic} LIBRARIES study_test_support BOTH_DEVICES)
endforeach()

gnomon_test(sensor_files LIBRARIES gnomon::render gltf_test_support)
gnomon_test(sensor_grids LIBRARIES gnomon_study gltf_test_support)

pkg_check_modules(ERFA REQUIRED IMPORTED_TARGET erfa)
gnomon_test(sun_position LIBRARIES gnomon_study PkgConfig::ERFA)
gnomon_test(sun_times LIBRARIES cli_test_support)
add_dependencies(test_sun_times gnomon_command)
target_compile_definitions(test_sun_times PRIVATE GNOMON_COMMAND="$<TARGET_FILE:gnomon_command>")

add_library(climate_test_support STATIC climate.c)
target_include_directories(climate_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(climate_test_support PUBLIC gnomon_study gnomon::render PkgConfig::CMOCKA)
gnomon_test(weather_files LIBRARIES climate_test_support)
gnomon_test(daylight LIBRARIES climate_test_support)

gnomon_test(study_figures LIBRARIES cli_test_support)
add_dependencies(test_study_figures gnomon_command)
target_compile_definitions(test_study_figures PRIVATE GNOMON_COMMAND="$<TARGET_FILE:gnomon_command>")
