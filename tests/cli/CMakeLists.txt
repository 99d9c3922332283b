pkg_check_modules(SPNG REQUIRED IMPORTED_TARGET spng)

add_library(cli_test_support STATIC sandbox.c)
target_include_directories(cli_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(cli_test_support PUBLIC gnomon_cli PkgConfig::CMOCKA PRIVATE PkgConfig::SPNG)

foreach(name options bench_results image_files command_batch command_devices command_outputs command_poses command_render command_reports nothing_lost missing_libraries)
    gnomon_test(${name} LIBRARIES cli_test_support)
endforeach()
gnomon_test(command_study LIBRARIES cli_test_support LONG "a_study_of_several_runs*")
foreach(name command_batch command_devices command_outputs command_poses command_render command_reports command_study nothing_lost missing_libraries)
    add_dependencies(test_${name} gnomon_command)
    target_compile_definitions(test_${name} PRIVATE GNOMON_COMMAND="$<TARGET_FILE:gnomon_command>")
endforeach()
target_compile_definitions(test_command_render PRIVATE $<$<BOOL:${GNOMON_SANITIZE}>:GNOMON_SANITIZE>)
target_compile_definitions(test_missing_libraries PRIVATE GNOMON_BUILD_VIEWER=$<BOOL:${GNOMON_BUILD_VIEWER}>
    GNOMON_RENDER_LIBRARY="$<TARGET_SONAME_FILE:gnomon_render_shared>")

add_library(pretend_gpu MODULE pretend_gpu.c)
target_include_directories(pretend_gpu SYSTEM PRIVATE ${gnomon_vulkan_headers})
target_link_libraries(pretend_gpu PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(test_command_devices pretend_gpu)
target_compile_definitions(test_command_devices PRIVATE _GNU_SOURCE PRETEND_GPU="$<TARGET_FILE:pretend_gpu>")
target_link_libraries(test_command_devices PRIVATE ${CMAKE_DL_LIBS})

gnomon_test(device_choice LIBRARIES cli_test_support gnomon_render)
